# Throws fireballs, and freezes all who come close.
extends: ./hero.yaml
id: mage
states:
  alive:
    regions:
      hands:
        states:
          attacking:
            enter: [faceTarget, { shoot: { kind: fireball, angle: toTarget, speed: 460, params: { damage: power } } }]
      talent:
        states:
          skilled:
            transitions: [{ to: freezing, on: skill }]
          freezing:
            enter: [{ strike: { damage: power, reach: 110, around: true, effect: chill } }]
            transitions: [{ to: spent, after: 0.4s }]
