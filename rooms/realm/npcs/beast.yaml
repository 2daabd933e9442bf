# yaml-language-server: $schema=../../../dist/schemas/machine.json
# Every row of beasts.csv runs this machine, and its columns set the values of the same names.
id: beast
include: [frost.yaml]
params: { hp: 20, hasTarget: false, target: 0, distance: 9999, homeDistance: 0, arrived: true }
tuning: { level: 1, damage: 5, speed: 80, reach: 44, windupTime: 0.5s, style: bite, leash: 420, respawnTime: 25s }
triggers: [{ hit: { source: 0 } }]

states:
  living:
    any: [{ to: dead, when: hp <= 0 }]
    states:
      # It sees only what is in its cone, so it can be passed from behind.
      calm:
        transitions:
          - { to: fighting, on: hit, do: [{ setTarget: hit.source }] }
          - { to: fighting, when: hasTarget, do: [{ setTarget: target }] }
        states:
          resting:
            transitions: [{ to: roaming, after: 2s..5s }]
          roaming:
            enter: [{ patrol: speed / 3 }]
            transitions: [{ to: resting, when: arrived }]
      fighting:
        exit: [{ setTarget: 0 }]
        states:
          chasing:
            update: [{ follow: speed }]
            transitions:
              - { to: returning, when: not hasTarget or homeDistance > leash }
              - { to: windup, when: distance < reach }
          # The moment in which to step away.
          windup:
            enter: [stop, faceTarget]
            transitions:
              - {
                  to: striking,
                  after: windupTime,
                  when: style == 'spit',
                  do: [{ shoot: { kind: venom, angle: toTarget, speed: 220, params: { damage: damage } } }],
                }
              - {
                  to: striking,
                  after: windupTime,
                  when: style == 'sting',
                  do: [{ strike: { damage: damage, reach: reach, around: true, effect: poison } }],
                }
              - { to: striking, after: windupTime, do: [{ strike: { damage: damage, reach: reach, around: true } }] }
          striking:
            transitions: [{ to: chasing, after: 0.8s }]
      returning:
        enter: [{ goHome: speed * 1.5 }]
        transitions:
          - { to: fighting, on: hit, when: homeDistance < leash / 2, do: [{ setTarget: hit.source }] }
          - { to: calm, when: arrived }
  dead:
    enter:
      - stop
      - spawn: { kind: loot, params: { level: level } }
      # All who are near share the kill.
      - send: { to: "near(450, players)", trigger: slain, with: { kind: self.kind, xp: 8 * level } }
    transitions: [{ to: gone, after: 2s }]
  gone:
    transitions: [{ to: living, after: respawnTime, when: in(match.hunt), do: [respawn] }]
