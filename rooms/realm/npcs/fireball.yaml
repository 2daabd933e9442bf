# A projectile. Its burst counts as the mage's blow.
id: fireball
params: { damage: 0 }
triggers: [touch, hitWall]
states:
  flying:
    transitions:
      - { to: bursting, on: touch }
      - { to: bursting, on: hitWall }
      - { to: bursting, after: 0.7s }
  bursting:
    enter: [stop, { strike: { damage: damage, reach: 40, around: true } }]
    transitions: [{ after: 0.35s, do: [despawn] }]
