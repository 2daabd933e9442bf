# yaml-language-server: $schema=../../dist/schemas/machine.json
id: slime

# Each slime has its own. The world keeps these three up to date, because it knows their names.
params: { hp: 40, distance: 9999, arrived: true }

# All slimes share these, and the inspector can change them while you play.
tuning: { sight: 180, reach: 32, speed: 50, damage: 5 }

# Tried first, whatever state it is in.
any: [{ to: dead, when: hp <= 0 }]

states:
  calm:
    # Both states in here inherit this.
    transitions: [{ to: chase, when: distance < sight }]
    states:
      idle:
        enter: [stop]
        transitions: [{ to: wander, after: 1s..2s }]
      wander:
        enter: [{ patrol: speed }]
        transitions: [{ to: idle, when: arrived }]
  chase:
    update: [{ chase: speed * 2 }]
    transitions:
      - { to: bite, when: distance <= reach }
      - { to: calm, when: distance > sight * 1.5 }
  bite:
    enter: [stop, faceTarget, { strike: { damage: damage, reach: reach } }]
    transitions: [{ to: chase, after: 1s }]
  dead:
    enter: [stop]
    transitions: [{ to: calm, after: 4s, do: [respawn] }]
