# yaml-language-server: $schema=../../dist/schemas/room.json
# Read match.yaml first, then hero.yaml. Every other machine is short.
edition: 2
about: A raid for one player or a party. Ready up, pull the lever at the top of the tower, cross the chasm and kill the warden.
map: map.tmj
maxPlayers: 16
maxSpawned: 50 # the warden goes on summoning for as long as it lives
match: match.yaml
module: server.ts
shared: moves.ts
commands: [ready]

buttons:
  jump: [Space]
  attack: [KeyJ, KeyZ] # sword, or bolt
  special: [KeyK, KeyX] # lunge, or nova
  protect: [KeyL, KeyC] # shield, or mend

players:
  knight:
    machine: knight.yaml
    shape: knight
    color: "#4cc2ff"
    poses: { down: dead, out: dead, stagger: flee, recovering: bleed, swing: slash, lunge: slide, shielded: charge }
  mage:
    machine: mage.yaml
    shape: mage
    color: "#c792ea"
    poses: { down: dead, out: dead, stagger: flee, recovering: bleed, bolt: shoot, nova: blast, mending: charge }

npcs:
  slime:
    machine: slime.yaml
    shape: blob
    color: "#7bd389"
    width: 32
    height: 28
    range: 300
    poses: { windup: alert, bite: attack }
  bat:
    machine: bat.yaml
    gravity: 0 # so it chases through the air
    shape: bat
    color: "#9a7bd3"
    width: 32
    height: 28
    range: 380
    poses: { hang: sleep, screech: alert, bite: attack }
  sentry:
    machine: sentry.yaml
    shape: robot
    color: "#e0a458"
    height: 40
    poses: { aim: alert, volley: shoot }
  warden:
    machine: warden.yaml
    shape: knight
    color: "#ef6461"
    width: 52
    height: 92
    range: 640
    poses: { windup: alert, cleave: slash, crouch: charge, leap: jump, slam: blast, roar: charge, fury: spark }
  dummy: { machine: dummy.yaml, shape: person, color: "#b5835a" }

  # Things are NPCs too. Nobody targets or hits one that is neutral.
  door: { machine: door.yaml, team: neutral, shape: door, color: "#b5835a", width: 32, height: 96 }
  lever: { machine: lever.yaml, team: neutral, shape: lever, color: "#ef6461", width: 32, height: 36 }
  banner: { machine: banner.yaml, team: neutral, shape: flag, color: "#ffd166", width: 32, height: 80 }
  potion: { machine: potion.yaml, team: neutral, shape: potion, color: "#ff6b7a", width: 20, height: 24 }
  chest: { machine: chest.yaml, team: neutral, shape: chest, color: "#b5835a", width: 32, height: 26 }
