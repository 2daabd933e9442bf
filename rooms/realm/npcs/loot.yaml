# What a beast drops: a row of drops.csv that suits its level. The first to touch it has it.
id: loot
params: { level: 1, item: "" }
triggers: [{ touch: { other: 0 } }]
enter:
  - set:
      item: draw(filter(drops, d => drops[d].from <= level and level <= drops[d].to), d => drops[d].weight)
transitions:
  - on: touch
    do: [{ send: { to: touch.other, trigger: found, with: { item: item, gold: "random(3, 6) * level" } } }, despawn]
  - { after: 120s, do: [despawn] }
states:
  coins:
    transitions: [{ to: sack, when: item != 'coins' }]
  sack:
