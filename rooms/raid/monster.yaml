# yaml-language-server: $schema=../../dist/schemas/machine.json
# What all monsters share. Each adds its own states to `alive`.
id: monster
params: { hp: 1 }
states:
  alive:
    any: [{ to: dead, when: hp <= 0 or in(match.victory) }]
  dead:
    enter: [stop]
    transitions: [{ after: 1s, do: [despawn] }]
