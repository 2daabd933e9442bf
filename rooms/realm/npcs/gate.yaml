# Each row of gates.csv says where one leads. The hero does the travelling.
id: gate
params: { map: "", at: "", private: false }
triggers: [{ touch: { other: 0 } }]
states:
  open:
    transitions:
      - { on: touch, do: [{ send: { to: touch.other, trigger: enter, with: { map: map, at: at, private: private } } }] }
