# yaml-language-server: $schema=../../dist/schemas/room.json
# Read match.yaml first, then hero.yaml. Every other machine is short.
about: A raid for one player or a party. Ready up, pull the lever at the top of the tower, cross the chasm and kill the warden.
map: map.tmj
maxPlayers: 16
maxSpawned: 50 # the warden goes on summoning for as long as it lives
match: match.yaml
module: server.ts
shared: moves.ts
commands: [ready]
showScores: [victory, wipe] # even on a phone

buttons:
  jump: [Space]
  attack: [KeyJ, KeyZ] # sword, or bolt
  special: [KeyK, KeyX] # lunge, or nova
  protect: [KeyL, KeyC] # shield, or mend

# What players read in place of these names. An empty text hides one.
labels:
  gathering: Press Ready to start
  lastCall: Waiting for the rest of the party
  countdown: Starting in {seconds}
  raid: Kill the warden · {seconds:clock}
  victory: Victory in {seconds:clock}!
  wipe: The party has fallen
  counting: ""
  saving: ""
  saved: ""
  unsaved: The scores are not saved yet
  seconds: ""
  bestTime: Best time {bestTime:clock}
  unprepared: Not ready
  down: Down
  out: Out of lives

players:
  knight:
    machine: knight.yaml
    look: { sheet: art/knight.json, scale: 2 } # Aseprite's tags are named after its states
    shape: knight
    color: "#4cc2ff"
    poses: { down: dead, out: dead, stagger: flee, recovering: bleed, swing: slash, lunge: slide, shielded: charge }
  mage:
    machine: mage.yaml
    look: { sheet: art/mage.json, scale: 2 }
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
    look:
      sheet: art/slime.png
      grid: { width: 28, height: 20 }
      scale: 2
      fps: 6
      animations: { idle: 0-1, walk: 1-3, windup: 4, bite: { frames: 5-6, once: true }, dead: 7-9 }
  bat:
    machine: bat.yaml
    gravity: 0 # so it chases through the air
    shape: bat
    color: "#9a7bd3"
    width: 32
    height: 28
    range: 380
    poses: { hang: sleep, screech: alert, bite: attack }
    look:
      sheet: art/bat.png
      grid: { width: 32, height: 22 }
      scale: 2
      animations: { hang: 0, alive: [1, 2, 3, 2], screech: 4, bite: 5, dead: 6 }
  sentry:
    machine: sentry.yaml
    shape: robot
    color: "#e0a458"
    height: 40
    poses: { aim: alert, volley: shoot }
    look:
      sheet: art/sentry.png
      grid: { width: 32, height: 24 }
      scale: 2
      animations: { watch: { frames: 0-1, fps: 2 }, aim: 2-3, volley: { frames: [4, 2], once: true }, dead: 5 }
  warden:
    machine: warden.yaml
    look: { sheet: art/warden.json, scale: 2 }
    shape: knight
    color: "#ef6461"
    width: 52
    height: 92
    range: 640
    poses: { windup: alert, cleave: slash, crouch: charge, leap: jump, slam: blast, roar: charge, fury: spark }
  dummy:
    machine: dummy.yaml
    shape: person
    color: "#b5835a"
    look:
      sheet: art/dummy.png
      grid: { width: 48, height: 28 }
      scale: 2
      animations: { idle: 0, dead: 1-2 }

  # Things are NPCs too. Nobody targets or hits one that is neutral.
  door:
    machine: door.yaml
    team: neutral
    shape: door
    color: "#b5835a"
    width: 32
    height: 96
    look:
      sheet: art/door.png
      grid: { width: 16, height: 48 }
      scale: 2
      animations: { shut: 0, open: { frames: 1-3, once: true } }
  lever:
    machine: lever.yaml
    team: neutral
    shape: lever
    color: "#ef6461"
    width: 32
    height: 36
    look:
      sheet: art/lever.png
      grid: { width: 24, height: 20 }
      scale: 2
      animations: { up: 0, pulled: { frames: 1-2, once: true } }
  banner:
    machine: banner.yaml
    team: neutral
    shape: flag
    color: "#ffd166"
    width: 32
    height: 80
    look:
      sheet: art/banner.png
      grid: { width: 36, height: 44 }
      scale: 2
      fps: 6
      animations: { furled: 0, raised: 1-3 }
  potion:
    machine: potion.yaml
    team: neutral
    shape: potion
    color: "#ff6b7a"
    width: 20
    height: 24
    look:
      sheet: art/potion.png
      grid: { width: 14, height: 18 }
      scale: 2
      fps: 4
      animations: { full: [0, 1, 2, 1] }
  chest:
    machine: chest.yaml
    team: neutral
    shape: chest
    color: "#b5835a"
    width: 32
    height: 26
    look:
      sheet: art/chest.png
      grid: { width: 20, height: 20 }
      scale: 2
      animations: { shut: 0, open: 1 }
