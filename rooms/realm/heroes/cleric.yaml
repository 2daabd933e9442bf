# Swings a mace at all around, and heals whoever has the least of their health, itself too.
extends: ./hero.yaml
id: cleric
params: { hp: 90 }
tuning: { baseHp: 90, attackTime: 0.4s, skillTime: 4s }
states:
  alive:
    regions:
      hands:
        states:
          attacking:
            enter: [faceTarget, { strike: { damage: power, reach: 60, around: true } }]
      talent:
        states:
          skilled:
            transitions: [{ to: praying, on: skill }]
          praying:
            enter:
              - send:
                  to: lowest(filter(players, p => p.hp > 0 and distanceTo(p) < 400), p => p.hp / p.maxHp)
                  trigger: heal
                  with: { amount: 10 + power }
            transitions: [{ to: spent, after: 0.4s }]
