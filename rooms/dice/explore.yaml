# yaml-language-server: $schema=../../dist/schemas/explore.json
players: 1..4
always:
  nobody has too many dice: size(filter(table, p => p.dice < 0 or p.dice > 3)) == 0
  a bid can be met: bidDice <= diceInPlay and bidFace <= 6
  one winner at most: count(table, won) <= 1
  a bid is whole: bidDice % 1 == 0 and bidFace % 1 == 0
reach:
  a game is played to its end: in(match.over) and count(table, out) >= 2
neverStuck:
  a hand ends: { from: in(match.hand), to: in(match.verdict) or in(match.result), steps: 50000 }
