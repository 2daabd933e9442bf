# yaml-language-server: $schema=../../dist/schemas/room.json
# Read trooper.yaml first, then match.yaml. The game has no code: bot.ts is a client.
about: Red against blue, and the first team to ten kills wins. Move with the keys, aim with the mouse, and dash the way you aim. Medkits heal whoever gets there first. The hunters are after both teams.
world: top
aim: true
rewind: 500ms # a shot is judged against what its shooter saw, up to this long ago
map: map.tmj
solid: [walls] # seen from above, only what is named or marked blocks
view: { width: 2600, height: 1600 } # the whole map, from any corner
maxPlayers: 16
match: match.yaml
showScores: [redWins, blueWins] # even on a phone
teams: [red, blue] # each starts at the map's objects of that class

buttons:
  fire: [Mouse0, KeyJ]
  dash: [Space, Mouse2]

# What players read in place of these names. An empty text hides one.
labels:
  play: First to ten
  redWins: Red wins!
  blueWins: Blue wins!
  redScore: Red
  blueScore: Blue

player:
  machine: trooper.yaml
  shape: hero
  width: 24
  height: 24
  poses: { falling: dead, down: dead, dashing: slide, firing: shoot, shielded: charge }

npcs:
  hunter:
    machine: hunter.yaml
    shape: beast
    color: "#9a7bd3"
    width: 28
    height: 28
    range: 420
    poses: { prowl: walk, hunt: run, windup: alert, bite: attack }
  # Nobody targets or hits one that is neutral.
  medkit:
    machine: medkit.yaml
    team: neutral
    shape: potion
    color: "#7bd389"
    width: 20
    height: 20
    poses: { empty: dead }
