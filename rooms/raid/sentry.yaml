# yaml-language-server: $schema=../../dist/schemas/machine.json
extends: ./monster.yaml
id: sentry
params: { hp: 80, targetY: 0, targetVisible: false }
tuning: { damage: 16 }
states:
  alive:
    states:
      watch:
        transitions: [{ to: aim, when: targetVisible and abs(targetY) < 48 }]
      aim:
        enter: [faceTarget]
        transitions: [{ to: volley, after: 0.5s }]
      volley:
        # Slow enough to jump over.
        enter: [{ shoot: { damage: damage, speed: 300, range: 440 } }]
        transitions: [{ to: watch, after: 1.2s }]
