# yaml-language-server: $schema=../../dist/schemas/machine.json
# The room's one machine with no body. Any other may ask where it is, as in(match.raid).
id: match
params:
  round: 1
  seconds: 0 # counts down to the start, and then up
  bestTime: 0 # `reset` leaves the match alone, so this lasts as long as the room
  camp: 0 # the ref of the last banner that was raised
sync: { round: room, seconds: room, bestTime: room }
triggers:
  - { joined: { player: 0 } } # from the world
  - { reached: { flag: 0 } } # from a banner
  - slain # from the warden
  - stored # these two from the task
  - failed
tuning:
  patience: 30s
  wardenHp: 900
  wardenHpEach: 900
  parTime: 300s
  scoresTime: 12s

states:
  lobby:
    transitions:
      - { to: countdown, when: "count(players) > 0 and count(players, prepared) == count(players)" }
    states:
      gathering:
        transitions: [{ to: lastCall, when: "count(players, prepared) > 0" }]
      # One player who has walked away from the keyboard does not hold up the rest.
      lastCall:
        transitions:
          - { to: gathering, when: "count(players, prepared) == 0" }
          - { to: countdown, after: patience }

  countdown:
    enter: [{ set: { seconds: 3 } }]
    transitions:
      - { to: raid, after: 3s }
      # With no destination only `do` runs, and the cooldown makes that once a second.
      - { after: 1s, cooldown: 1s, do: [{ set: { seconds: seconds - 1 } }] }

  raid:
    enter:
      - set: { seconds: 0 }
      # `gate` and `throne` are the names of objects in the map.
      - send: { to: gate, trigger: unbar }
      - spawn: { kind: warden, at: throne, params: { hp: wardenHp + wardenHpEach * count(players) } }
    transitions:
      - { to: victory, on: slain }
      - { to: wipe, when: "count(players, out) == count(players)" }
      - { on: reached, do: [{ set: { camp: reached.flag } }] }
      - { on: joined, do: [{ send: { to: joined.player, trigger: rally, with: { flag: camp } } }] }
      - { after: 1s, cooldown: 1s, do: [{ set: { seconds: seconds + 1 } }] }

  over:
    any:
      # `reset` puts back the map's NPCs, removes all others and starts each player afresh.
      - { to: lobby, after: scoresTime, do: [reset, { set: { round: round + 1, seconds: 0, camp: 0 } }] }
    regions:
      result:
        states:
          wipe:
          victory:
            enter: [{ send: { to: players, trigger: reward, with: { points: "5 * max(0, parTime - seconds)" } } }]
            transitions: [{ when: bestTime == 0 or seconds < bestTime, do: [{ set: { bestTime: seconds } }] }]
      scores:
        states:
          # The last blows and the reward are still on their way to the players.
          counting:
            transitions: [{ to: saving, after: 1s }]
          saving:
            invoke: { task: saveScores, done: stored, error: failed }
            transitions:
              - { to: saved, on: stored }
              - { to: unsaved, on: failed }
          unsaved:
            transitions: [{ to: saving, after: 4s }]
          saved:
