# yaml-language-server: $schema=../../dist/schemas/machine.json
id: robot
params: { hp: 80, arrived: true, battery: 100 }
tuning: { speed: 50, drain: 15, low: 20, weldMin: 2s, weldMax: 4s, chargeTime: 4s, respawnTime: 5s }

# In order of priority. While the robot is dead, the first holds and keeps the second out.
any:
  - { to: dead, when: hp <= 0 }
  - { to: recharge, when: battery < low }
states:
  work:
    # Each task is paid for on entry. Draining in `update` would work too, but the robot could never sleep.
    states:
      haul:
        enter: [{ patrol: speed }, &drain { set: { battery: battery - drain } }]
        transitions: [{ to: weld, when: arrived }]
      weld:
        enter: [stop, *drain]
        transitions: [{ to: haul, after: weldMin..weldMax }]
  recharge:
    # Back to the very task that was interrupted.
    transitions: [{ revert: true, when: battery >= 100 }]
    states:
      dock:
        enter: [{ goHome: speed }]
        transitions: [{ to: plugged, when: arrived }]
      plugged:
        transitions: [{ after: chargeTime, when: battery < 100, do: [{ set: { battery: 100 } }] }]
  dead:
    enter: [stop]
    transitions: [{ to: work, after: respawnTime, do: [respawn, { set: { battery: 100 } }] }]
