# yaml-language-server: $schema=../node_modules/tickstate/dist/schemas/machine.json
id: coin
triggers: [{ touch: { other: 0 } }]
states:
  idle:
    transitions:
      - { on: touch, do: [{ send: { to: touch.other, trigger: earn, with: { gold: 1 } } }, despawn] }
