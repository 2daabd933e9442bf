# yaml-language-server: $schema=../../dist/schemas/machine.json
id: player

params:
  # Set by the world.
  ref: 0
  dice: 0
  wins: 0
  # One digit for each die: 52261 is a five, two twos, a six and a one.
  cup: 0
  # A copy of the cup, once it has been lifted.
  shown: 0
  # For counting: the digits still to look at, and how many have matched.
  rest: 0
  matches: 0

# `owner` is what keeps the cup secret: it is in no message to any other client.
sync: { cup: owner, dice: room, shown: room, wins: room }

tuning: { startingDice: 3 }

# `ready` is a command. The match sends the others.
triggers: [ready, start, roll, { rollCall: { from: 0 } }, show, lose]

states:
  watching:
    enter: [{ set: { dice: 0, cup: 0, shown: 0 } }]
    transitions: [{ to: ready, on: ready }]
  ready:
    transitions: [{ to: playing, on: start }]

  playing:
    enter: [{ set: { dice: startingDice } }]
    any:
      - { to: out, when: dice == 0 }
      - { to: won, when: in(match.over) }
      - { to: tied, when: in(match.tie) }
    transitions:
      - { to: shaking, on: roll, do: [{ set: { cup: 0, shown: 0, rest: dice } }] }
      - { to: counting, on: show, do: [{ set: { shown: cup, rest: cup, matches: 0 } }] }
      - { to: lostADie, on: lose, do: [{ set: { dice: dice - 1 } }] }
      # Refs before `from` wrap round to the end.
      - on: rollCall
        do:
          - send:
              to: match
              trigger: here
              with: { player: ref, dice: dice, gap: (ref - rollCall.from + 1000000) % 1000000 }
    states:
      # Any machine may read the match. States are public, so everyone sees who is thinking.
      waiting:
        transitions: [{ to: thinking, when: in(match.bidding) and match.turn == ref }]
      thinking:
        transitions: [{ to: waiting, when: not in(match.bidding) }]

      # An instant state that enters itself again is a loop, run within one step.
      shaking:
        instant: true
        transitions:
          - { to: waiting, when: rest == 0 }
          - { to: shaking, reenter: true, do: [{ set: { cup: "cup * 10 + random(1, 6)", rest: rest - 1 } }] }
      counting:
        instant: true
        exit: [{ set: { rest: floor(rest / 10) } }]
        transitions:
          - { to: showing, when: rest == 0 }
          - to: counting
            reenter: true
            when: rest % 10 == match.bidFace or rest % 10 == 1
            do: [{ set: { matches: matches + 1 } }]
          - { to: counting, reenter: true }
      showing:
        enter: [{ send: { to: match, trigger: counted, with: { matches: matches } } }]
      lostADie:

  out:
    transitions:
      - { to: watching, when: in(match.lobby) }
      - { when: shown != 0 and in(match.rolling), do: [{ set: { cup: 0, shown: 0 } }] }
  tied:
    transitions: [{ to: watching, when: in(match.lobby) }]
  won:
    enter: [{ set: { wins: wins + 1 } }]
    transitions: [{ to: watching, when: in(match.lobby) }]
