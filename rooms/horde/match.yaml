# yaml-language-server: $schema=../../dist/schemas/machine.json
# The room's one machine with no body. It sends the waves, of 100, 400, 900, 1,600 and 2,500.
id: match
params: { wave: 0, left: 0, best: 0, batches: 0 }
sync: { wave: room, left: room, best: room }
tuning: { waves: 5, restTime: 4s, scoresTime: 8s }

states:
  play:
    update: [{ set: { left: "count(ghoul, alive)" } }]
    any: [{ to: lost, when: "count(players) > 0 and count(players, down) == count(players)" }]
    states:
      rest:
        enter: [{ send: { to: players, trigger: mend } }]
        transitions: [{ to: pouring, after: restTime, when: count(players) > 0 }]
      pouring:
        enter: [{ set: { wave: wave + 1, batches: 100 } }]
        transitions:
          - { to: clearing, when: batches == 0 }
          # The map has several objects named `pit`, and each batch comes out of one of them.
          - cooldown: 0.06s
            do: [{ spawn: { kind: ghoul, at: pit, count: wave * wave } }, { set: { batches: batches - 1 } }]
      clearing:
        transitions:
          - { to: won, when: count(ghoul) == 0 and wave >= waves }
          - { to: rest, when: count(ghoul) == 0 }
  over:
    enter: [{ set: { best: "max(best, wave)" } }]
    # `reset` removes the ghouls and starts each player afresh.
    transitions: [{ to: play, after: scoresTime, do: [reset, { set: { wave: 0 } }] }]
    states:
      won:
      lost:
