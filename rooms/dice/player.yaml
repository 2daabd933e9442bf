# yaml-language-server: $schema=../../dist/schemas/machine.json
id: player

params:
  dice: 0
  wins: 0
  cup: { list: number }
  # A copy of the cup, once it has been lifted.
  shown: { list: number }

# `owner` is what keeps the cup secret: it is in no message to any other client.
sync: { cup: owner, dice: room, shown: room, wins: room }

tuning: { startingDice: 3 }

# `ready` is a command. The match sends the others.
triggers: [ready, start, roll, show, lose]

states:
  watching:
    enter: [{ clear: [dice, cup, shown] }]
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
      - { to: shaking, on: roll, do: [{ clear: [cup, shown] }] }
      - { on: show, do: [{ set: { shown: cup } }] }
      - { to: lostADie, on: lose, do: [{ set: { dice: dice - 1 } }] }
    states:
      # Any machine may read the match. States are public, so everyone sees who is thinking.
      waiting:
        transitions: [{ to: thinking, when: in(match.bidding) and match.turn == self }]
      thinking:
        transitions: [{ to: waiting, when: not in(match.bidding) or match.turn != self }]

      # An instant state that enters itself again is a loop, run within one step.
      shaking:
        instant: true
        transitions:
          - { to: waiting, when: size(cup) >= dice }
          - { to: shaking, reenter: true, do: [{ add: { cup: "random(1, 6)" } }] }
      lostADie:

  out:
    transitions:
      - { to: watching, when: in(match.lobby) }
      - { when: size(cup) > 0 and in(match.rolling), do: [{ clear: [cup, shown] }] }
  tied:
    transitions: [{ to: watching, when: in(match.lobby) }]
  won:
    enter: [{ set: { wins: wins + 1 } }]
    transitions: [{ to: watching, when: in(match.lobby) }]
