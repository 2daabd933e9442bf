# yaml-language-server: $schema=../../dist/schemas/machine.json
id: chest
triggers: [{ touch: { other: 0 } }]
states:
  shut:
    transitions: [{ to: open, on: touch }]
  open:
    enter: [{ send: { to: touch.other, trigger: reward, with: { points: 200 } } }]
