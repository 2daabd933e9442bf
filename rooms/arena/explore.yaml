# yaml-language-server: $schema=../../dist/schemas/explore.json
players: 1..3
always:
  hp stays within its bounds: size(filter(players, p => p.hp < 0 or p.hp > 100)) == 0
reach:
  a guard can be killed: count(guard, dead) > 0
