# yaml-language-server: $schema=../../dist/schemas/explore.json
players: 1..3
always:
  nobody is in debt: size(filter(players, p => p.gold < 0 or p.gold % 1 != 0)) == 0
  no bag has less than nothing: size(filter(players, p => size(filter(p.bag, item => p.bag[item] < 0)) > 0)) == 0
reach:
  a quest can be taken: size(filter(players, p => p.onQuest)) > 0
neverStuck:
  a trade can be left: { from: "count(players, trading) > 0", to: "count(players, trading) == 0", steps: 50000 }
maps:
  town:
    always:
      # Each hero comes with 20 gold and three potions, and nothing is earned in town.
      no minting: "sum(players, p => p.gold + sum(p.bag, item => p.bag[item] * items[item].price)) <= visitors * 65"
  fields:
    reach:
      a hero can rise a level: size(filter(players, p => p.level > 1)) > 0
