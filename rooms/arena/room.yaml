# yaml-language-server: $schema=../../dist/schemas/room.json
map: map.tmj
tickRate: 30
patchEvery: 2
maxPlayers: 256
rewind: 0ms # hits are judged in the server's present

# Some systems keep Ctrl+Space and Ctrl+arrows for themselves, so charging has a second key.
buttons:
  jump: [Space]
  charge: [ControlLeft, KeyK]
  fire: [KeyJ, KeyF]

about: Roam among guards, boars and villagers. Hold Charge and let go to slash, or hold it longer for a blast.
showStates: true # the NPCs' machines are what this demo is for
# What players read in place of these names.
labels:
  skill1: Slash
  skill2: Blast
  bleeding: Bleeding

player:
  machine: player.yaml
  shape: hero
  color: "#4cc2ff"
  poses: { charging: charge, skill1: slash, skill2: blast, firing: shoot, bleeding: bleed }

npcs:
  guard:
    machine: guard.yaml
    shape: knight
    color: "#ef6461"
    poses: &guardPoses { patrol: walk, return: walk, chase: alert, respond: alert }
  coward:
    machine: coward.yaml
    shape: knight
    color: "#f2cd5d"
    height: 38
    poses: *guardPoses
  boar:
    machine: boar.yaml
    shape: beast
    color: "#b5835a"
    width: 40
    height: 28
    range: 300
    poses: { patrol: walk, wait: idle, rush: alert, gore: attack }
  robot:
    machine: robot.yaml
    shape: robot
    color: "#9fb3c8"
    width: 28
    height: 38
    poses: { haul: walk, weld: work, dock: walk, plugged: spark }
  villager:
    machine: villager.yaml
    shape: person
    color: "#7bd389"
    height: 40
    range: 120
    poses: { stroll: walk, farm: work, rest: sleep, meal: eat, panic: flee }
