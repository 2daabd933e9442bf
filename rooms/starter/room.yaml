# yaml-language-server: $schema=../../dist/schemas/room.json

# Edit it in Tiled. An object whose class is a kind below, or player, spawns one.
map: map.tmj

# Each button with its keys. In the player's machine a button is a param while held, and a trigger when pressed.
buttons:
  jump: [Space]
  charge: [ControlLeft, KeyK]
  fire: [KeyJ, KeyF]

player:
  machine: player.yaml
  # How the page draws it. A state that is named after a pose needs no entry.
  shape: hero
  color: "#4cc2ff"
  poses: { charging: charge, skill1: slash, skill2: blast, firing: shoot, bleeding: bleed }

npcs:
  slime:
    machine: slime.yaml
    shape: blob
    color: "#7bd389"
    width: 30
    height: 24
    poses: { wander: walk, chase: alert, bite: attack }
