# yaml-language-server: $schema=../../dist/schemas/machine.json
id: medkit
triggers: [{ touch: { other: 0 } }]
tuning: { amount: 50, refillTime: 10s }
states:
  # Of two who touch it in one tick, only the first is healed: the second finds it empty.
  full:
    transitions:
      - { to: empty, on: touch, do: [{ send: { to: touch.other, trigger: heal, with: { amount: amount } } }] }
  # `touch` comes only when two meet. A new medkit meets whoever stands here, where a refilled one would not.
  empty:
    transitions: [{ after: refillTime, do: [{ spawn: { kind: medkit } }, despawn] }]
