# yaml-language-server: $schema=../../dist/schemas/machine.json
# The boss. One region fights, and the other follows its hp through three phases.
extends: ./monster.yaml
id: warden
params:
  hp: 1800 # the match gives it more for a larger party
  fullHp: 0
  hasTarget: false
  distance: 9999
  target: 0
  targetX: 0
  targetY: 0
  grounded: true
  threat: { map: number, key: number } # the damage that each player has done to it, by ref
  # The phases change these.
  pace: 110
  warning: 0.6s
triggers: [{ hit: { damage: 0, source: 0 } }, summon]
tuning: { cleaveDamage: 28, slamDamage: 24 }

enter: [{ set: { fullHp: hp } }]
states:
  alive:
    transitions: [{ on: hit, do: [{ set: { "threat[hit.source]": "threat[hit.source] + hit.damage" } }] }]
    regions:
      body:
        any: [{ to: roar, on: summon, reenter: true }]
        states:
          sleep:
            transitions: [{ to: roar, when: distance < 480 or hp < fullHp }]
          roar:
            # Of the map's several roosts, one is drawn each time.
            enter: [stop, { spawn: { kind: bat, at: roost } }, { spawn: { kind: bat, at: roost } }]
            transitions: [{ to: stalk, after: 1.5s }]
          stalk:
            # It turns on whoever has hurt it most, and the nearer on a tie. With nobody near, the 0 stands.
            enter:
              - setTarget: 0
              - setTarget: highest(filter(near(900, players), p => in(p.alive)), p => threat[p])
            update: [{ chase: pace }]
            transitions:
              - { to: windup, when: distance < 90 and abs(targetY) < 80 }
              - { to: crouch, after: 1.5s..2.5s, when: hasTarget }
          windup:
            enter: [stop, faceTarget]
            transitions: [{ to: cleave, after: warning }]
          cleave:
            enter: [{ strike: { damage: cleaveDamage, reach: 110 } }]
            transitions:
              - { to: { stalk: 2, crouch: 1 }, after: 0.7s, when: not in(proud) }
              - { to: stalk, after: 0.7s }
          crouch:
            enter: [stop, faceTarget]
            transitions: [{ to: leap, after: warning }]
          leap:
            # It is in the air for 0.6 s, too low to land on a platform, and comes down where its target was.
            enter: [{ velocity: { x: "clamp(targetX / 0.6, -600, 600)", y: -550 } }]
            transitions: [{ to: slam, when: grounded }]
          slam:
            enter: [stop, { strike: { damage: slamDamage, reach: 150, around: true } }]
            transitions: [{ to: stalk, after: 1.1s }]
      phase:
        states:
          proud:
            transitions: [{ to: angry, when: hp < fullHp * 2 / 3 }]
          angry:
            enter:
              - set: { pace: 150, warning: 0.5 }
              - fire: summon
              - spawn: { kind: slime, count: 2, at: roost }
              - spawn: { kind: potion, at: roost }
            transitions: [{ to: fury, when: hp < fullHp / 3 }]
          fury:
            enter: [{ set: { pace: 200, warning: 0.4 } }, { spawn: { kind: potion, at: roost } }]
            transitions: [{ when: hasTarget, cooldown: 10s, do: [{ fire: summon }] }]
  dead:
    enter: [inherited, { send: { to: match, trigger: slain } }]
