# yaml-language-server: $schema=../../dist/schemas/machine.json
id: boar
params: { hp: 60, wallAhead: false, ledgeAhead: false, targetAhead: false, distance: 9999 }
tuning:
  { walkSpeed: 45, rushSpeed: 240, sight: 220, reach: 36, damage: 12, waitTime: 1s, goreTime: 1s, respawnTime: 5s }

any: [{ to: dead, when: hp <= 0 }]
states:
  patrol:
    enter: [{ walk: walkSpeed }]
    transitions:
      - { to: wait, when: wallAhead or ledgeAhead }
      - { to: rush, when: targetAhead and distance < sight }
  wait:
    enter: [stop]
    transitions: [{ to: patrol, after: waitTime, do: [turn] }]
  rush:
    enter: [{ walk: rushSpeed }]
    transitions:
      - { to: gore, when: targetAhead and distance <= reach }
      - { to: wait, when: wallAhead or ledgeAhead or not targetAhead }
  gore:
    # `effect` is a trigger fired on whoever is hit.
    enter: [stop, { strike: { damage: damage, reach: reach + 8, effect: bleed } }]
    transitions: [{ to: patrol, after: goreTime }]
  dead:
    enter: [stop]
    transitions: [{ to: patrol, after: respawnTime, do: [respawn] }]
