# yaml-language-server: $schema=../node_modules/tickstate/dist/schemas/machine.json
id: hero
params: { hp: 5, gold: 0, moveX: 0, moveY: 0 }
saved: [gold] # kept from visit to visit, and from map to map
sync: { gold: owner } # sent to this player's client alone
tuning: { speed: 150 }
triggers:
  - attack
  - say: { text: { text: "", max: 120 } }
  - earn: { gold: 0 }
  - enter: { map: "", at: "" }
  - travelFailed

# These are heard in every state.
transitions:
  - { on: earn, do: [{ set: { gold: gold + earn.gold } }] }
  - on: say
    when: say.text != ''
    cooldown: 500ms
    do: [{ send: { to: match, trigger: said, with: { who: self.name, text: say.text } } }]

# The client plays the animation that has a state's name.
states:
  alive:
    transitions:
      - { to: fainted, when: hp <= 0 }
      - { to: leaving, on: enter, do: [{ travel: { map: enter.map, at: enter.at } }] }
    states:
      idle:
        physics: [{ move: speed }]
        transitions:
          - { to: spin, on: attack }
          - { to: walk, when: moveX != 0 || moveY != 0 }
      walk:
        physics: [{ move: speed }]
        transitions:
          - { to: spin, on: attack }
          - { to: idle, when: moveX == 0 && moveY == 0 }
      spin:
        enter: [{ strike: { damage: 1, reach: 36, around: true } }]
        physics: [{ move: speed / 2 }]
        transitions: [{ to: idle, after: 300ms }]
  leaving:
    enter: [stop]
    transitions: [{ to: alive, on: travelFailed }]
  fainted:
    enter: [stop]
    transitions: [{ to: alive, after: 2s, do: [respawn] }]
