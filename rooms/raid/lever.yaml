# yaml-language-server: $schema=../../dist/schemas/machine.json
id: lever
triggers: [{ touch: { other: 0 } }]
states:
  up:
    transitions: [{ to: pulled, on: touch }]
  pulled:
    enter:
      # By the name of one door in the map. `to: door` would open them all.
      - send: { to: portcullis, trigger: unbar }
      - send: { to: touch.other, trigger: reward, with: { points: 100 } }
