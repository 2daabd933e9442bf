# yaml-language-server: $schema=../../dist/schemas/explore.json
players: 2..4
always:
  no score passes the goal: redScore <= goal and blueScore <= goal
  nobody is healed past full: size(filter(players, p => p.hp > 100)) == 0
  medkits do not multiply: count(medkit) <= 3
reach:
  a team can win: in(match.over)
neverStuck:
  the fallen come back: { from: "count(players, dead) > 0", to: "count(players, dead) == 0", steps: 50000 }
