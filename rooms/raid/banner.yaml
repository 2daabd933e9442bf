# yaml-language-server: $schema=../../dist/schemas/machine.json
# A checkpoint. Whoever has touched it comes back here, and so does a player who joins later.
id: banner
params: { ref: 0 }
triggers: [{ touch: { other: 0 } }]
states:
  furled:
    transitions:
      - to: raised
        on: touch
        do: [&rest { send: { to: touch.other, trigger: rest } }]
  raised:
    enter: [{ send: { to: match, trigger: reached, with: { flag: ref } } }]
    transitions: [{ on: touch, do: [*rest] }]
