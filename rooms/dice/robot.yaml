# yaml-language-server: $schema=../../dist/schemas/machine.json

# A player that makes its own moves. It sends the match what a client's command would, under the same rules.
extends: ./player.yaml
id: robot
initial: ready

params: { nerve: 0, choice: 0 }

# `room` is for players only. With no world, `view` reaches everyone too.
sync: { dice: view, shown: view, wins: view }

# It stays for one round.
any: [{ when: in(match.lobby), do: [despawn] }]

states:
  playing:
    states:
      thinking:
        # Whether it bluffs is a param and not a state, since everyone can see a state.
        enter:
          - set:
              nerve: random(0, 3)
              # One of its own dice, to bid on.
              choice: max(2, draw(cup))
        transitions:
          - inherited
          - { when: nerve == 3, do: [{ set: { nerve: 2, choice: "random(2, 6)" } }] }
          # With ones wild, a third of the dice should match.
          - to: waiting
            after: 2s
            when: match.bidDice > match.diceInPlay / 3 + nerve / 2 or match.bidDice == match.diceInPlay
            do: [{ send: { to: match, trigger: liar, with: { player: self } } }]
          - to: waiting
            after: 2s
            when: choice > match.bidFace
            do:
              - send:
                  to: match
                  trigger: bid
                  with: { player: self, face: choice, quantity: "max(match.bidDice, 1, floor(match.diceInPlay / 4))" }
          - to: waiting
            after: 2s
            do:
              [{ send: { to: match, trigger: bid, with: { player: self, face: choice, quantity: match.bidDice + 1 } } }]
