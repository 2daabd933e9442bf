# yaml-language-server: $schema=../../dist/schemas/machine.json
id: match

params:
  round: 0
  diceInPlay: 0
  # The bid that stands, such as 3 dice of face 5, and how many the showdown found.
  bidDice: 0
  bidFace: 0
  found: 0
  secondsLeft: 0
  # These hold refs, and 0 is nobody.
  turn: 0
  bidder: 0
  loser: 0
  winner: 0
  # Those who began this hand, in order of turn.
  seats: { list: number }

# Clients are sent these and no others.
sync:
  {
    round: room,
    diceInPlay: room,
    bidDice: room,
    bidFace: room,
    found: room,
    secondsLeft: room,
    turn: room,
    bidder: room,
    winner: room,
  }

tuning: { tableSize: 3, turnSeconds: 30, lobbySeconds: 15, verdictTime: 5s }

triggers:
  # Commands. The server fills in `player`, so nobody can move for another.
  - { bid: { player: 0, quantity: 1, face: 2 } }
  - { liar: { player: 0 } }

states:
  lobby:
    states:
      open:
        transitions: [{ to: starting, when: "count(players, ready) > 0" }]
      starting:
        enter: [{ set: { secondsLeft: lobbySeconds } }]
        exit: [{ set: { secondsLeft: 0 } }]
        transitions:
          - { to: open, when: "count(players, ready) == 0" }
          - { to: seating, after: 1s, when: "count(players, ready) == count(players)" }
          # Whoever is not ready by then watches this round.
          - { to: seating, when: secondsLeft <= 0 }
          # With no destination only `do` runs, here once a second.
          - &countDown { after: 1s, cooldown: 1s, do: [{ set: { secondsLeft: secondsLeft - 1 } }] }

  seating:
    enter:
      - { set: { round: round + 1, loser: 0, winner: 0 } }
      # Robots take the empty chairs. A count below 1 adds none.
      - { spawn: { kind: robot, count: "tableSize - count(players, ready)" } }
      - { send: { to: table, trigger: start } }
    transitions: [{ to: nextHand, after: 0.5s }]

  # An instant state is a fork: it is left in the step that enters it.
  nextHand:
    instant: true
    enter: [{ set: { bidDice: 0, bidFace: 0, found: 0, turn: 0, bidder: 0 } }]
    transitions:
      - { to: over, when: "count(table, playing) < 2", do: [{ set: { winner: "highest(table, p => p.dice)" } }] }
      # Nobody would want to watch the robots play on.
      - { to: tie, when: "count(players, playing) == 0" }
      - { to: hand }

  hand:
    enter:
      - set:
          seats: filter(table, p => in(p.playing))
          diceInPlay: sum(seats, p => p.dice)
          # The loser begins, or whoever sits next. A tie goes to the first, so this wraps round the table.
          turn: "highest(seats, p => p >= loser ? 1 : 0)"
    # Someone has left and taken their dice, so the bids mean nothing. Roll again.
    any: [{ to: nextHand, when: "count(table, playing) != size(seats)" }]
    states:
      rolling:
        enter: [{ send: { to: seats, trigger: roll } }]
        transitions: [{ to: bidding, after: 1s }]

      # A command that no transition takes is refused, and its sender is told. So these conditions are the rules.
      bidding:
        enter: [{ set: { secondsLeft: turnSeconds } }]
        exit: [{ set: { secondsLeft: 0 } }]
        transitions:
          - on: bid
            when: >-
              bid.player == turn
              and bid.face % 1 == 0 and bid.face >= 2 and bid.face <= 6
              and bid.quantity % 1 == 0 and bid.quantity >= 1 and bid.quantity <= diceInPlay
              and (bid.quantity > bidDice or (bid.quantity == bidDice and bid.face > bidFace))
            to: bidding
            reenter: true
            do:
              - set: { bidDice: bid.quantity, bidFace: bid.face, bidder: turn }
              - set: { turn: "highest(seats, p => p > bidder ? 1 : 0)" }
          - { on: liar, when: liar.player == turn and bidder != 0, to: showdown }
          - { to: tooSlow, when: secondsLeft <= 0, do: [{ set: { loser: turn } }] }
          - *countDown

      showdown:
        enter:
          - send: { to: seats, trigger: show }
          - set: { found: "sum(seats, p => size(filter(p.cup, die => die == bidFace or die == 1)))" }
        transitions:
          - { to: bidWasTrue, after: 1s, when: found >= bidDice, do: [{ set: { loser: turn } }] }
          - { to: bidWasALie, after: 1s, do: [{ set: { loser: bidder } }] }

  verdict:
    enter: [{ send: { to: loser, trigger: lose } }]
    transitions: [{ to: nextHand, after: verdictTime }]
    states:
      bidWasTrue:
      bidWasALie:
      tooSlow:

  result:
    enter: [{ set: { diceInPlay: 0 } }]
    transitions: [{ to: lobby, after: verdictTime }]
    states:
      over:
      tie:
