# yaml-language-server: $schema=../node_modules/tickstate/dist/schemas/machine.json
id: slime
params: { hp: 2, distance: 9999 } # the world keeps these up to date
tuning: { sight: 160, reach: 26, speed: 70 }
any: [{ to: dead, when: hp <= 0 }]
states:
  idle:
    enter: [stop]
    transitions: [{ to: chase, when: distance < sight }]
  chase:
    update: [{ follow: speed }]
    transitions:
      - { to: bite, when: distance <= reach }
      - { to: idle, when: distance > sight * 1.5 }
  bite:
    enter: [stop, faceTarget, { strike: { damage: 1, reach: reach } }]
    transitions: [{ to: chase, after: 1s }]
  dead:
    enter: [stop, { spawn: { kind: coin } }]
    transitions: [{ to: idle, after: 10s, do: [respawn] }]
