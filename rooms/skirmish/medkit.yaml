# yaml-language-server: $schema=../../dist/schemas/machine.json
id: medkit
triggers: [{ touch: { other: 0 } }]
tuning: { amount: 50, refillTime: 10s }
states:
  # Of two who touch it in one tick, only the first is healed: the second finds it empty.
  full:
    transitions:
      - { to: empty, on: touch, do: [{ send: { to: touch.other, trigger: heal, with: { amount: amount } } }] }
  empty:
    transitions: [{ to: full, after: refillTime }]
