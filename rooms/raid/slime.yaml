# yaml-language-server: $schema=../../dist/schemas/machine.json
extends: ./monster.yaml
id: slime
params: { hp: 60, distance: 9999, targetY: 0, targetVisible: false, arrived: true }
tuning: { damage: 14 }
states:
  alive:
    states:
      calm:
        transitions: [{ to: chase, when: targetVisible and abs(targetY) < 80 }]
        states:
          idle:
            enter: [stop]
            transitions: [{ to: wander, after: 1s..2.5s }]
          wander:
            enter: [{ patrol: 45 }]
            transitions: [{ to: idle, when: arrived }]
      chase:
        update: [{ chase: 120 }]
        transitions:
          - { to: windup, when: distance < 64 }
          - { to: calm, when: not targetVisible or abs(targetY) >= 160 }
      # Every blow in this game is announced, so that it can be dodged.
      windup:
        enter: [stop, faceTarget]
        transitions: [{ to: bite, after: 0.35s }]
      bite:
        enter: [{ strike: { damage: damage, reach: 60 } }]
        transitions: [{ to: chase, after: 0.7s }]
