# yaml-language-server: $schema=../../../dist/schemas/machine.json
# The boss. It goes for whoever has hurt it most, of those that it can see.
id: lich
include: [frost.yaml]
params: { hp: 1600, hasTarget: false, target: 0, distance: 9999, threat: { map: number, key: number } }
tuning: { speed: 105, damage: 28, furyBelow: 700 }
triggers: [{ hit: { damage: 0, source: 0 } }]

states:
  risen:
    any: [{ to: dead, when: hp <= 0 }]
    transitions:
      - { on: hit, do: [{ set: { "threat[hit.source]": "threat[hit.source] + hit.damage" } }] }
    states:
      waiting:
        enter: [{ clear: threat }, { setTarget: 0 }, { goHome: speed }]
        transitions: [{ to: stalking, when: size(threat) > 0 or distance < 220 }]
      stalking:
        update:
          - setTarget: highest(filter(threat, e => e.hp > 0 and sees(e)), e => threat[e])
          - follow: "hp < furyBelow ? speed * 1.4 : speed"
        transitions:
          - { to: waiting, when: not hasTarget }
          - { to: chanting, cooldown: 7s }
          - { to: windup, when: distance < 64 }
          - {
              after: 1s,
              cooldown: 1.5s,
              do: [{ shoot: { kind: venom, angle: toTarget, speed: 260, params: { damage: 12 } } }],
            }
      windup:
        enter: [stop, faceTarget]
        transitions: [{ to: cleave, after: 0.6s }]
      cleave:
        enter: [{ strike: { damage: damage, reach: 76, around: true } }]
        transitions: [{ to: stalking, after: 0.7s }]
      # Run while it chants.
      chanting:
        enter: [stop, { send: { to: players, trigger: note, with: { text: "'The lich chants. Get away from it!'" } } }]
        transitions: [{ to: plague, after: 1.5s }]
      plague:
        enter: [{ strike: { damage: damage, reach: 170, around: true, effect: poison } }]
        transitions: [{ to: stalking, after: 0.7s }]
  dead:
    enter:
      - stop
      - spawn: { kind: loot, count: 1 + size(players), dy: 50, params: { level: 10 } }
      - spawn: { kind: to_town, at: altar }
      - send: { to: players, trigger: slain, with: { kind: self.kind, xp: 400 } }
