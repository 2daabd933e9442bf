# yaml-language-server: $schema=../node_modules/tickstate/dist/schemas/machine.json
id: door
params: { map: "", at: "" } # set by the properties of its object in Tiled
triggers: [{ touch: { other: 0 } }]
states:
  idle:
    transitions:
      - { on: touch, do: [{ send: { to: touch.other, trigger: enter, with: { map: map, at: at } } }] }
