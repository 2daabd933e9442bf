# yaml-language-server: $schema=../../dist/schemas/machine.json
# A monster, and so the enemy of both teams.
id: hunter
params: { hp: 75, hasTarget: false, distance: 9999, targetVisible: false, arrived: true }
tuning: { damage: 20, huntSpeed: 140, respawnTime: 12s }
states:
  alive:
    any: [{ to: dead, when: hp <= 0 }]
    states:
      calm:
        # It must see its prey to start a hunt.
        transitions: [{ to: hunt, when: targetVisible }]
        states:
          # Along the line that it is drawn as in the map.
          prowl:
            enter: [{ patrol: 60 }]
            transitions: [{ to: idle, when: arrived }]
          idle:
            enter: [stop]
            transitions: [{ to: prowl, after: 0.5s..1.5s }]
      # Cover does not end one: `follow` goes round walls, where `chase` would run into them.
      hunt:
        update: [{ follow: huntSpeed }]
        transitions:
          - { to: windup, when: targetVisible and distance < 40 }
          - { to: calm, when: not hasTarget }
      # The bite is announced, so that it can be dodged.
      windup:
        enter: [stop, faceTarget]
        transitions: [{ to: bite, after: 0.3s }]
      bite:
        enter: [{ strike: { angle: toTarget, damage: damage, reach: 48 } }]
        transitions: [{ to: hunt, after: 0.6s }]
  dead:
    enter: [stop]
    transitions: [{ to: alive, after: respawnTime, do: [respawn] }]
