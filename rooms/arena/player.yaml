# yaml-language-server: $schema=../../dist/schemas/machine.json
id: player
params:
  # Set by the world.
  hp: 100
  moveX: 0
  grounded: true
  airTime: 0
  # A button is a param while it is held, and a trigger when it is pressed.
  charge: false
  fire: false
  cancel: false
  # The speed that a jump carries with it.
  pace: 120
  # How far into a bleed the next drip is due.
  nextDrip: 0s
# A press of charge waits out the longest skill. It is used once, so a hold never fires twice.
triggers: [{ jump: 100ms }, { charge: 1s }, bleed]
tuning:
  walkSpeed: 120
  runSpeed: 240
  runAfter: 0.6s
  braking: 900
  slideTime: 0.25s
  jumpSpeed: 720
  coyoteTime: 0.1s
  boredAfter: 5s
  respawnTime: 3s
  skill1Hold: 0.5s
  skill2Hold: 2s
  fullCharge: 3.5s
  skill1Damage: 60
  skill2Damage: 150
  shotDamage: 10
  shotInterval: 0.3s
  bleedTime: 4s
  dripInterval: 0.5s

regions:
  body:
    any: [{ to: dead, when: hp <= 0 }]
    states:
      ground:
        any: [{ to: jump, on: jump }]
        transitions: [{ to: fall, when: not grounded and airTime >= coyoteTime }]
        states:
          idle:
            enter: [stop, { set: { pace: walkSpeed } }]
            transitions:
              - { to: walk, when: moveX != 0 }
              - { to: bored, after: boredAfter }
          bored:
            transitions: [{ to: walk, when: moveX != 0 }]
          walk:
            enter: [{ set: { pace: walkSpeed } }]
            physics: [{ move: pace }]
            transitions:
              - { to: idle, when: moveX == 0 }
              - { to: run, after: runAfter }
          run:
            enter: [{ set: { pace: runSpeed } }]
            physics: [{ move: pace }]
            transitions: [{ to: slide, when: moveX == 0 }]
          slide:
            physics: [{ brake: braking }]
            transitions:
              - { to: walk, when: moveX != 0 }
              - { to: idle, after: slideTime }
      air:
        physics: [{ move: pace }]
        transitions:
          - { to: run, when: grounded and moveX != 0 and pace > walkSpeed }
          - { to: walk, when: grounded and moveX != 0 }
          - { to: idle, when: grounded }
        states:
          jump:
            enter: [{ jump: jumpSpeed }]
            transitions: [{ to: fall, after: 0.4s, when: not grounded }]
          fall:
      dead:
        enter: [stop]
        transitions: [{ to: idle, after: respawnTime, do: [respawn] }]

  skill:
    states:
      ready:
        transitions: [{ to: charging, on: charge, when: charge and hp > 0 and not cancel }]
      charging:
        transitions:
          - { to: ready, when: cancel or hp <= 0 }
          - { to: skill2, after: fullCharge }
          - { to: skill2, after: skill2Hold, when: not charge }
          - { to: skill1, after: skill1Hold, when: not charge }
          - { to: ready, when: not charge }
      skill1:
        enter: [{ strike: { damage: skill1Damage, reach: 80 } }]
        transitions: [{ to: ready, after: 0.4s }]
      skill2:
        enter: [{ strike: { damage: skill2Damage, reach: 200, around: true } }]
        transitions: [{ to: ready, after: 0.8s }]

  weapon:
    states:
      holstered:
        transitions: [{ to: firing, when: fire and hp > 0 }]
      firing:
        enter: [{ shoot: { damage: shotDamage, speed: 600, range: 480 } }]
        transitions:
          - { to: firing, reenter: true, after: shotInterval, when: fire and hp > 0 }
          - { to: holstered, after: shotInterval }

  status:
    any:
      - { to: healthy, when: hp <= 0 }
      - { to: bleeding, on: bleed, reenter: true, do: [{ set: { nextDrip: 0 } }] }
    states:
      healthy:
      bleeding:
        transitions:
          - { to: healthy, after: bleedTime }
          # With no destination, only `do` runs: one hp for each drip.
          - { after: nextDrip, do: [{ set: { hp: hp - 1, nextDrip: nextDrip + dripInterval } }] }
