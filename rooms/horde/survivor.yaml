# yaml-language-server: $schema=../../dist/schemas/machine.json
id: survivor
params: { hp: 100, moveX: 0, moveY: 0, aim: 0, fire: false, kills: 0 }
sync: { kills: room }
triggers:
  - { fire: 150ms }
  - { blast: 300ms }
  - { landed: { killed: false } } # from the world, for each ghoul that it hits
  - mend # from the match
tuning: { fullHp: 100, speed: 190, reloadTime: 0.1s, blastReach: 200, blastTime: 2.5s }

transitions:
  - { on: landed, when: landed.killed, do: [{ set: { kills: kills + 1 } }] }

states:
  alive:
    any: [{ to: down, when: hp <= 0 }]
    transitions: [{ on: mend, do: [{ set: { hp: fullHp } }] }]
    regions:
      legs:
        states:
          idle:
            enter: [stop]
            transitions: [{ to: walk, when: moveX != 0 or moveY != 0 }]
          walk:
            physics: [{ move: speed }]
            transitions: [{ to: idle, when: moveX == 0 and moveY == 0 }]
      gun:
        states:
          loaded:
            transitions:
              - { to: firing, on: fire }
              - { to: firing, when: fire }
          firing:
            enter:
              - shoot: { angle: aim - 8, damage: 1, speed: 800, range: 480 }
              - shoot: { angle: aim, damage: 1, speed: 800, range: 480 }
              - shoot: { angle: aim + 8, damage: 1, speed: 800, range: 480 }
            transitions: [{ to: loaded, after: reloadTime }]
      bomb:
        states:
          charged:
            transitions: [{ to: spent, on: blast }]
          spent:
            enter: [{ strike: { around: true, damage: 1, reach: blastReach } }]
            transitions: [{ to: charged, after: blastTime }]
  down:
    enter: [stop]
    transitions: [{ to: alive, on: mend, do: [respawn] }]
