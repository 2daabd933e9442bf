# yaml-language-server: $schema=../../dist/schemas/machine.json
id: villager
params: { hp: 40, arrived: true, hunger: 0, distance: 9999 }
triggers: [hit]
tuning: { speed: 40, fleeSpeed: 150, appetite: 4, mealTime: 3s, panicTime: 2s, respawnTime: 5s }

# A need is pushed over whatever it interrupts, another need included, and pops back to it.
any:
  - { to: dead, when: hp <= 0 }
  - { push: panic, on: hit }
  - { push: meal, when: hunger >= appetite and in(routine) }
states:
  routine:
    states:
      choose:
        instant: true
        enter: [{ set: { hunger: hunger + 1 } }]
        transitions: [{ to: { stroll: 3, farm: 2, rest: 1 } }]
      stroll:
        enter: [{ patrol: speed }]
        transitions: [{ to: choose, when: arrived }]
      farm:
        enter: [stop]
        transitions: [{ to: choose, after: 3s..6s }]
      rest:
        enter: [stop]
        transitions: [{ to: choose, after: 2s..4s }]
  meal:
    enter: [stop]
    transitions: [{ pop: true, after: mealTime, do: [{ set: { hunger: 0 } }] }]
  panic:
    enter: [{ flee: fleeSpeed }]
    transitions: [{ pop: true, after: panicTime, when: distance > 100 }]
  dead:
    enter: [stop]
    transitions: [{ to: routine, after: respawnTime, do: [respawn] }]
