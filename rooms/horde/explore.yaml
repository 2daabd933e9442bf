# yaml-language-server: $schema=../../dist/schemas/explore.json
players: 1..3
always:
  there are five waves: wave <= waves and best <= waves
reach:
  a wave can be cleared: wave >= 2
  it can be lost: in(match.lost)
neverStuck:
  the next round comes: { from: in(match.over), to: in(match.play), steps: 20000 }
