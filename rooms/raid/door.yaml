# yaml-language-server: $schema=../../dist/schemas/machine.json
id: door
# While `solid` is true its box is a wall, for predicting clients too.
params: { solid: true }
triggers: [unbar]
states:
  shut:
    transitions: [{ to: open, on: unbar }]
  open:
    enter: [{ set: { solid: false } }]
