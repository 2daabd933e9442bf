# yaml-language-server: $schema=../../dist/schemas/machine.json
extends: ./monster.yaml
id: bat
params: { hp: 30, distance: 9999, hasTarget: false, targetVisible: false }
tuning: { damage: 10 }
states:
  alive:
    states:
      hang:
        enter: [stop]
        transitions: [{ to: swoop, when: targetVisible }]
      swoop:
        update: [{ chase: 170 }]
        transitions:
          - { to: hang, when: not hasTarget }
          - { to: screech, when: distance < 44 }
      screech:
        enter: [stop, faceTarget]
        transitions: [{ to: bite, after: 0.3s }]
      bite:
        enter: [{ strike: { damage: damage, reach: 40, around: true } }]
        transitions: [{ to: climb, after: 0.2s }]
      climb:
        enter: [{ velocity: { angle: "random(215, 325)", speed: 190 } }]
        transitions: [{ to: swoop, after: 0.7s..1.2s }]
