# yaml-language-server: $schema=../node_modules/tickstate/dist/schemas/room.json
world: top
maps: { town: maps/town.tmj, cave: maps/cave.tmj } # a new player starts on the first
solid: [Walls]
match: chat.yaml
commands: [say]
buttons: { attack: [Space] }

players:
  hero: { machine: hero.yaml, width: 20, height: 20, look: { sheet: art/hero.json } }

# Each stands wherever a map has an object of its class.
npcs:
  elder: { machine: elder.yaml, team: neutral, width: 32, height: 32, look: { sheet: art/elder.json } }
  slime: { machine: slime.yaml, width: 24, height: 20, look: { sheet: art/slime.json } }
  coin: { machine: coin.yaml, team: neutral, width: 16, height: 24, look: { sheet: art/coin.json } }
  door: { machine: door.yaml, team: neutral, width: 24, height: 32, look: { sheet: art/door.json } }
