# yaml-language-server: $schema=../../dist/schemas/machine.json
id: trooper
params:
  # The world sets these, and reads `immune`.
  hp: 100
  moveX: 0
  moveY: 0
  aim: 0 # degrees: 0 is to the right, and 90 is down
  immune: false
  # A button is a param while it is held.
  fire: false
  kills: 0
  deaths: 0
sync: { kills: room, deaths: room, immune: view }
triggers:
  # A button is also a trigger. These wait a moment to be used, so a press that is a little early counts.
  - { fire: 150ms }
  - { dash: 150ms }
  # From the world.
  - { hit: { source: 0 } }
  # From other machines, by `send`. With fields, even none, two in one tick count as two.
  - { heal: { amount: 0 } }
  - { credit: {} }
tuning:
  fullHp: 100
  speed: 200
  dashSpeed: 640
  damage: 25
  shotSpeed: 800
  reloadTime: 0.3s
  shieldTime: 1s
  respawnTime: 2s

# These hold in every state, so a shot still scores after its shooter has fallen.
transitions:
  - on: credit
    when: in(match.play)
    do:
      - set: { kills: kills + 1 }
      - send: { to: match, trigger: scored, with: { isRed: team(red) } }

states:
  alive:
    any: [{ to: dead, when: hp <= 0 }]
    transitions:
      - { on: heal, do: [{ set: { hp: "min(hp + heal.amount, fullHp)" } }] }
    regions:
      legs:
        states:
          steering:
            transitions: [{ to: dashing, on: dash, cooldown: 1.5s }]
            states:
              idle:
                enter: [stop]
                transitions: [{ to: run, when: moveX != 0 or moveY != 0 }]
              run:
                physics: [{ move: speed }]
                transitions: [{ to: idle, when: moveX == 0 and moveY == 0 }]
          dashing:
            enter: [{ velocity: { angle: aim, speed: dashSpeed } }]
            transitions: [{ to: steering, after: 0.2s }]
      gun:
        states:
          loaded:
            transitions:
              - { to: firing, on: fire }
              - { to: firing, when: fire }
          firing:
            enter: [{ shoot: { angle: aim, damage: damage, speed: shotSpeed, range: 520 } }]
            transitions: [{ to: loaded, after: reloadTime }]
      # Nobody is shot in the moment of arriving.
      skin:
        states:
          shielded:
            enter: [{ set: { immune: true } }]
            exit: [{ set: { immune: false } }]
            transitions: [{ to: exposed, after: shieldTime }]
          exposed:
  dead:
    enter: [stop, { set: { deaths: deaths + 1 } }]
    transitions: [{ to: alive, after: respawnTime, do: [respawn] }]
    states:
      # The blow's `hit` is heard just after hp has fallen. Of two in one tick, the first gets the credit.
      # Since the victim gives it, killing a hunter scores nothing, and a hunter has no trigger to take it.
      falling:
        transitions: [{ to: down, on: hit, do: [{ send: { to: hit.source, trigger: credit } }] }]
      down:
