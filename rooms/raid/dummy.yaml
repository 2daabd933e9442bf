# yaml-language-server: $schema=../../dist/schemas/machine.json
# Something to try the buttons on while the party gathers.
id: dummy
params: { hp: 200 }
any: [{ when: in(match.raid), do: [despawn] }]
states:
  idle:
    transitions: [{ to: dead, when: hp <= 0 }]
  dead:
    transitions: [{ to: idle, after: 1s, do: [respawn] }]
