# yaml-language-server: $schema=../../dist/schemas/machine.json
id: potion
triggers: [{ touch: { other: 0 } }]
tuning: { amount: 50 }
states:
  full:
    # Of two who touch it in one tick, only the first drinks: despawning ends the firings.
    transitions:
      - { on: touch, do: [{ send: { to: touch.other, trigger: heal, with: { amount: amount } } }, despawn] }
