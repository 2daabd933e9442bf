# yaml-language-server: $schema=../../dist/schemas/machine.json
id: guard
# All four are set by the world. A target is the nearest living player in the guard's chase zone.
params: { hp: 100, hasTarget: false, distance: 9999, arrived: true }
triggers: [alarm]
tuning:
  sight: 200
  giveUp: 320
  reach: 40
  damage: 10
  walkSpeed: 60
  chaseSpeed: 150
  idleMin: 1.5s
  idleMax: 3s
  attackTime: 0.9s
  respawnTime: 5s

any: [{ to: dead, when: hp <= 0 }]
states:
  calm:
    # Every state in here inherits these.
    transitions:
      - { to: chase, when: distance < sight }
      - { to: respond, on: alarm }
    states:
      idle:
        enter: [stop]
        transitions: [{ to: patrol, after: idleMin..idleMax }]
      patrol:
        enter: [{ patrol: walkSpeed }]
        transitions: [{ to: idle, when: arrived }]
      respond:
        enter: [{ goToCall: chaseSpeed }]
        transitions: [{ to: return, when: arrived }]
      return:
        enter: [{ goHome: walkSpeed }]
        transitions: [{ to: idle, when: arrived }]
  chase:
    update: [{ chase: chaseSpeed }]
    transitions:
      - { to: return, when: not hasTarget or distance > giveUp }
      - { to: attack, when: distance <= reach }
  attack:
    enter: [stop, faceTarget, { strike: { damage: damage, reach: reach + 8 } }]
    transitions: [{ to: chase, after: attackTime }]
  dead:
    enter: [stop]
    transitions: [{ to: idle, after: respawnTime, do: [respawn] }]
