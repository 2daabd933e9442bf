# yaml-language-server: $schema=../../dist/schemas/room.json
# Read heroes/hero.yaml first, then npcs/beast.yaml and the tables. The game's only code digs the crypt.
about: >-
  A lich has woken under the wilds. Walk up to the Elder for a quest, hunt for levels and loot, buy better gear, and go down
  into the crypt, alone or with a party. Click or tap to move. Attack aims itself at the nearest beast, and a beast that shows
  a "!" is about to strike, so step away. The mage throws fireballs and freezes, the cleric heals the weakest, and the rogue
  hides to ambush. Your hero is kept when you leave.
world: top
pointer: true
view: { width: 1300, height: 1000 }
maxPlayers: 40 # in one copy of a map; the next player opens another
module: maps/crypt.ts
solid: [Walls]

maps:
  town: { map: maps/town.tmj, match: maps/town.yaml }
  fields: { map: maps/fields.tmj, match: maps/fields.yaml }
  crypt: { generate: dig, match: maps/crypt.yaml, maxPlayers: 5 }

tables:
  items: { file: tables/items.csv, public: true } # the page shows prices from it
  beasts: tables/beasts.csv
  drops: tables/drops.csv
  gates: tables/gates.csv
  quests: tables/quests.csv
  lines: tables/lines.csv
  replies: tables/replies.csv

buttons:
  go: [Mouse0]
  attack: [Space, Mouse2]
  skill: [KeyE]
  drink: [KeyQ]

commands: [answer, buy, sell, wear, invite, join, quit, trade, put, pay, accept, refuse, say]
choices: { accept.revision: partner.revision } # the page fills it in

players:
  mage:
    machine: heroes/mage.yaml
    <<: &hero { width: 22, height: 32, range: 320, spacing: 26, touches: [elder, merchant] }
    poses: { down: dead, freezing: blast }
    look:
      <<: &figure
        grid: { width: 32, height: 32 }
        anchor: { x: 16, y: 29 }
        scale: 2
        fps: 6
        animations: { idle: [0, 0, 1, 1], walk: 2-3, attacking: { frames: [5, 4], once: true }, dead: 6 }
      sheet: art/mage.png
  cleric:
    machine: heroes/cleric.yaml
    <<: *hero
    poses: { down: dead, praying: blast }
    look: { <<: *figure, sheet: art/cleric.png }
  rogue:
    machine: heroes/rogue.yaml
    <<: *hero
    poses: { down: dead }
    look: { <<: *figure, sheet: art/rogue.png }

npcs:
  wild:
    table: beasts
    machine: npcs/beast.yaml
    width: 26
    height: 30
    fieldOfView: 140
    spacing: 30
    look:
      <<: *figure
      sheet: art/beasts/slime.png
      animations:
        { idle: [0, 0, 1, 1], walk: 2-3, windup: 7, striking: { frames: [5, 0], once: true }, dead: 6, gone: 8 }
  lich:
    machine: npcs/lich.yaml
    width: 40
    height: 62
    range: 420
    poses: { plague: blast }
    look:
      <<: *figure
      sheet: art/lich.png
      scale: 3
      animations: { idle: 0-1, walk: 2-3, windup: 7, chanting: [7, 4], cleave: 5, plague: 5, dead: 6 }
  fireball:
    machine: npcs/fireball.yaml
    <<: &missile { width: 12, height: 12, touches: [enemies] }
    look:
      <<: &thing { grid: { width: 32, height: 32 }, scale: 2, fps: 12 }
      sheet: art/fireball.png
      animations: { flying: 0-1, bursting: { frames: 2-5, once: true } }
  venom:
    machine: npcs/venom.yaml
    <<: *missile
    look: { <<: *thing, sheet: art/venom.png, animations: { flying: 0-1 } }

  # Nobody targets or hits one that is neutral.
  elder:
    <<: &folk { machine: npcs/folk.yaml, team: neutral, width: 80, height: 44 } # a wide box, to be easy to walk up to
    look: { <<: *figure, sheet: art/elder.png, animations: { idle: [0, 0, 1, 1] } }
  merchant:
    <<: *folk
    look: { <<: *figure, sheet: art/merchant.png, animations: { idle: [0, 0, 1, 1] } }
  gate:
    table: gates
    machine: npcs/gate.yaml
    team: neutral
    width: 48
    height: 60
    look: { <<: *thing, sheet: art/gate.png, fps: 6, animations: { open: 0-3 } }
  loot:
    machine: npcs/loot.yaml
    team: neutral
    width: 44
    height: 36
    look: { <<: *thing, sheet: art/loot.png, fps: 3, animations: { coins: 0-1, sack: 2-3 } }
  trap:
    machine: npcs/trap.yaml
    team: neutral
    width: 28
    height: 28
    look: { <<: *thing, sheet: art/trap.png, animations: { armed: 0, clicking: 1, sprung: 2 } }

# What players read in place of these names. An empty text hides one.
labels:
  town: Emberwick
  fields: The Wilds
  crypt: The Crypt
  peace: ""
  hunt: ""
  haunted: ""
  cleansed: The lich is dead!
  elder: Elder
  merchant: Shop
  to_town: To Emberwick
  to_fields: To the Wilds
  to_crypt: The Crypt · level 6
  slime: Slime · 1
  rat: Rat · 1
  boar: Boar · 2
  wasp: Wasp · 2
  wolf: Wolf · 3
  goblin: Goblin · 3
  toad: Toad · 4
  spider: Spider · 4
  bat: Bat · 5
  orc: Orc · 6
  skeleton: Skeleton · 6
  wraith: Wraith · 7
  lich: The Lich
  drink: Potion
  goal: "{goal}"
  level: Level {level} · {xp}/{nextXp} xp
  xp: ""
  nextXp: ""
  noting: "{news}"
  news: ""
  answer.prompt: "“{says}”"
  buy.prompt: You have {gold} gold. Wear what you buy!
  sell.prompt: You have these. The shop pays a third of the price.
  says: ""
  choices: ""
  down: You wake in Emberwick…
  poisoned: Poisoned
  lurking: Hidden
  skilled: Skill ready
  join.prompt: "{host:name} invites you."
  power: ""
  host: ""
  inParty: ""
  join: Join the party
  quit: Leave the party
  invite: Invite to party
  other: Player
  trading: Trading
  accept.prompt: "You give {offer}. {partner:name} gives {theirs}."
  accept.refused: "{partner:name} has yet to press Trade, or has just changed the offer."
  partner: ""
  revision: ""
  offer: ""
  theirs: ""
  put: Offer
  put.prompt: Add one to your offer.
  pay: Offer gold
  refuse: Stop trading
