# yaml-language-server: $schema=../../dist/schemas/machine.json
id: ghoul
params: { hp: 1, distance: 9999, ref: 0 }
tuning: { speed: 80, damage: 2 }
states:
  alive:
    any: [{ to: dead, when: hp <= 0 }]
    states:
      # `follow` finds the way round walls, and `spacing` in the room file keeps the crowd apart.
      hunt:
        update: [{ follow: speed + ref % 4 * 10 }]
        transitions: [{ to: bite, when: distance < 30 }]
      bite:
        enter: [stop, { strike: { angle: toTarget, damage: damage, reach: 30 } }]
        transitions: [{ to: hunt, after: 0.8s }]
  dead:
    enter: [stop]
    transitions: [{ after: 0.4s, do: [despawn] }]
