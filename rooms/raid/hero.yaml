# yaml-language-server: $schema=../../dist/schemas/machine.json
# What both classes share. knight.yaml and mage.yaml extend it.
id: hero
params:
  # The world sets these, and reads `immune`.
  hp: 100
  moveX: 0
  grounded: true
  airTime: 0
  immune: false
  # A button is a param while it is held.
  attack: false
  score: 0
  kills: 0
  lives: 3
sync: { score: room, kills: room, lives: room }
triggers:
  # A button is also a trigger. These wait a moment to be used, so a press that is a little early counts.
  - { jump: 100ms }
  - { special: 150ms }
  - { protect: 150ms }
  # A command: the client is told whether a transition took it.
  - ready
  # From the world.
  - { hit: { angle: 0 } }
  - { landed: { damage: 0, killed: false } }
  # From other machines, by `send`.
  - { heal: { amount: 0 } }
  - { reward: { points: 0 } }
  - { rally: { flag: 0 } }
  - { rest: {} }
tuning:
  fullHp: 100
  speed: 230
  jumpSpeed: 720
  knockback: 260
  immuneTime: 1s
  respawnTime: 4s

transitions:
  - on: landed
    when: not in(match.lobby) and not in(match.countdown) and landed.killed
    do: [{ set: { score: score + landed.damage + 25, kills: kills + 1 } }]
  - { on: landed, when: in(match.raid), do: [{ set: { score: score + landed.damage } }] }
  - { on: reward, do: [{ set: { score: score + reward.points } }] }
  # One who joins late starts at the party's banner. With none raised the ref is 0, and `teleport` does nothing.
  - { on: rally, do: [{ teleport: rally.flag }, setHome] }

regions:
  life:
    states:
      alive:
        any: [{ to: dead, when: hp <= 0 }]
        transitions:
          - { on: heal, do: [{ set: { hp: "min(hp + heal.amount, fullHp)" } }] }
          # From a banner. Home is where `respawn` puts it.
          - { on: rest, do: [setHome] }
        regions:
          legs:
            any:
              # The angle is the way the blow travels: 0 to the right, 180 to the left.
              - to: stagger
                on: hit
                when: hit.angle > 90 and hit.angle < 270
                do: [{ velocity: { x: -knockback, y: -knockback } }]
              - { to: stagger, on: hit, do: [{ velocity: { x: knockback, y: -knockback } }] }
            states:
              ground:
                any: [{ to: jump, on: jump }]
                # It may still jump for a moment after running off a ledge.
                transitions: [{ to: fall, when: not grounded and airTime >= 0.1 }]
                states:
                  idle:
                    enter: [stop]
                    transitions: [{ to: run, when: moveX != 0 }]
                  run:
                    physics: [{ move: speed }]
                    transitions: [{ to: idle, when: moveX == 0 }]
              air:
                physics: [{ move: speed }]
                transitions:
                  - { to: run, when: grounded and moveX != 0 }
                  - { to: idle, when: grounded }
                states:
                  fall:
                  jump:
                    enter: [{ jump: jumpSpeed }]
                    transitions: [{ to: fall, after: 0.4s, when: not grounded }]
              stagger:
                transitions: [{ to: fall, after: 0.25s }]
          # Each class adds its own states here.
          hands:
            states:
              free:
          skin:
            states:
              exposed:
                transitions: [{ to: recovering, on: hit }]
              safe:
                enter: [{ set: { immune: true } }]
                exit: [{ set: { immune: false } }]
                states:
                  recovering:
                    transitions: [{ to: exposed, after: immuneTime }]
      dead:
        enter: [stop]
        # A mage's mend raises the fallen where they lie.
        transitions: [{ to: recovering, on: heal, do: [{ set: { hp: heal.amount } }] }]
        states:
          down:
            enter: [{ set: { lives: "max(0, lives - 1)" } }]
            transitions:
              - { to: out, when: lives == 0 }
              - { to: recovering, after: respawnTime, do: [respawn] }
          out:

  # The match counts who is `prepared`.
  party:
    states:
      unprepared:
        transitions:
          - { to: prepared, on: ready, when: in(match.lobby) }
          # Whoever joins late, or never answered, is in the raid all the same.
          - { to: prepared, when: not in(match.lobby) }
      prepared:
