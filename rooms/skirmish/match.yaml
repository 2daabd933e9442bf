# yaml-language-server: $schema=../../dist/schemas/machine.json
# The room's one machine with no body. It keeps the score.
id: match
params: { redScore: 0, blueScore: 0, round: 1 }
sync: { redScore: room, blueScore: room, round: room }
triggers: [{ scored: { isRed: false } }] # from a trooper
tuning: { goal: 10, scoresTime: 6s }

states:
  play:
    # The first that fits is taken, so of two kills in one tick only one can win.
    transitions:
      - { to: redWins, on: scored, when: scored.isRed and redScore + 1 >= goal, do: [{ set: { redScore: goal } }] }
      - {
          to: blueWins,
          on: scored,
          when: not scored.isRed and blueScore + 1 >= goal,
          do: [{ set: { blueScore: goal } }],
        }
      - { on: scored, when: scored.isRed, do: [{ set: { redScore: redScore + 1 } }] }
      - { on: scored, do: [{ set: { blueScore: blueScore + 1 } }] }
  over:
    transitions:
      # `reset` puts back the map's NPCs and starts each player afresh. It also evens out the teams.
      - { to: play, after: scoresTime, do: [reset, { set: { redScore: 0, blueScore: 0, round: round + 1 } }] }
    states:
      redWins:
      blueWins:
