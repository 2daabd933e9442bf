# yaml-language-server: $schema=../../dist/schemas/explore.json
players: 1..3
always:
  nobody is healed past full: 'size(filter(players, p => p.hp > (p.kind == "knight" ? 140 : 100))) == 0'
  mana is not overspent: size(filter(players, p => p.mana < 0)) == 0
  one warden at most: count(warden) <= 1
reach:
  it can be won: in(match.victory)
neverStuck:
  the raid starts: { from: in(match.lobby), to: in(match.raid), steps: 50000 }
  the next round comes: { from: in(match.over), to: in(match.lobby), steps: 50000 }
