# yaml-language-server: $schema=../../dist/schemas/room.json
# Read ghoul.yaml first, then match.yaml. The game has no code.
about: Hold out against five waves, the last of 2,500. Move with the keys and aim with the mouse. The gun holds a doorway. The blast clears all around you, but walls stop it and it takes a moment to come back. The fallen rise when a wave is cleared.
world: top
aim: true
map: map.tmj
solid: [walls]
view: { width: 1400, height: 900 } # little more than a screen, since each ghoul in it costs bytes
patchEvery: 3 # ten patches a second, for the same reason
maxPlayers: 8
match: match.yaml
showScores: [won, lost]

buttons:
  fire: [Mouse0, KeyJ]
  blast: [Space, Mouse2]

labels:
  rest: Get ready
  pouring: Here they come
  clearing: Hold out
  won: You held out!
  lost: Overrun!
  left: Ghouls
  best: Best wave

player:
  machine: survivor.yaml
  shape: hero
  color: "#4cc2ff"
  width: 24
  height: 24
  spacing: 28 # ghouls press round a player, and not onto it
  poses: { down: dead, firing: shoot, spent: blast }

npcs:
  ghoul:
    machine: ghoul.yaml
    shape: blob
    color: "#8fbf5a"
    width: 14
    height: 14
    range: 3000 # the whole map
    spacing: 16
