# yaml-language-server: $schema=../../dist/schemas/room.json

about: >-
  Liar's dice. Everyone rolls in secret. In turn, each bids how many dice of one face are on the whole table, or calls
  the last bidder a liar. A bid must have more dice than the last, or as many of a higher face. Ones count as any face.
  Whoever was wrong, or too slow, loses a die, and the last with any dice wins.

# No map and no bodies: only machines, and commands from the clients.
world: none
tickRate: 10
patchEvery: 1
maxPlayers: 6

match: match.yaml

# One team makes one group of people and robots, so the match can count them and send to them alike.
teams: [table]
player: { machine: player.yaml }
npcs:
  robot: { machine: robot.yaml, team: table }

# The only triggers that a client may fire. `ready` is the player's own; the other two go to the match.
commands: [ready, bid, liar]

# What players read in place of these names. An empty text hides one.
labels:
  open: Press Ready to play
  starting: Waiting for everyone to press Ready
  seating: Taking seats
  rolling: Rolling the dice
  bidding: "{turn:name} to bid or call"
  showdown: Cups up!
  bidWasTrue: The bid was true
  bidWasALie: The bid was a lie
  tooSlow: "{turn:name} was too slow"
  over: "{winner:name} wins"
  tie: Only robots are left, so they tie
  round: Round {round}
  bidDice: "{bidder:name} bids {bidDice} of face {bidFace}"
  found: "{found} found"
  secondsLeft: "{secondsLeft} s left"
  diceInPlay: "{diceInPlay} dice in play"
  bidFace: ""
  bidder: ""
  turn: ""
  winner: ""
  cup: Your dice are {cup}
  shown: Shows {shown}
  waiting: ""
  won: Winner!
  quantity: How many
  liar: Liar!
  bid.refused: Bid more dice than the last bid, or as many of a higher face. Faces go from 2 to 6, and {diceInPlay} dice are in play.
