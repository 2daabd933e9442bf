# Stabs quickly, and hides. Beasts lose a hidden rogue, and its next stab is four times as deep.
extends: ./hero.yaml
id: rogue
params: { hp: 75, edge: 1 }
tuning: { baseHp: 75, speed: 200, attackTime: 0.15s, skillTime: 5s }
triggers: [{ landed: { victim: 0 } }]
states:
  alive:
    regions:
      hands:
        states:
          attacking:
            enter: [faceTarget, { strike: { damage: power * edge, reach: 56, angle: toTarget } }]
      talent:
        states:
          skilled:
            transitions: [{ to: lurking, on: skill }]
          lurking:
            enter: [{ showTo: allies }, { set: { edge: 4 } }]
            exit: [{ showTo: everyone }, { set: { edge: 1 } }]
            transitions:
              - { to: spent, on: landed, when: landed.victim != self } # poison is a blow of one's own
              - { to: spent, after: 8s }
