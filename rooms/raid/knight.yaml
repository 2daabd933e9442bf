# yaml-language-server: $schema=../../dist/schemas/machine.json
extends: ./hero.yaml
id: knight
params: { hp: 140 }
tuning:
  fullHp: 140
  swordDamage: 24
  lungeDamage: 36
  lungeLength: 144

regions:
  life:
    states:
      alive:
        regions:
          legs:
            any: [inherited, { to: lunge, on: special, cooldown: 1.5s }]
            states:
              lunge:
                # `dash` is in moves.ts. The client runs that file too, so the move shows at once.
                enter:
                  - dash: lungeLength
                  - velocity: { x: 0, y: -150 }
                  - strike: { damage: lungeDamage, reach: 70, around: true }
                transitions: [{ to: fall, after: 0.15s }]
          hands:
            states:
              free:
                transitions: [{ to: swing, when: attack }]
              swing:
                enter: [{ strike: { damage: swordDamage, reach: 76 } }]
                transitions: [{ to: free, after: 0.35s }]
          skin:
            states:
              exposed:
                transitions: [inherited, { to: shielded, on: protect, cooldown: 4s }]
              safe:
                states:
                  shielded:
                    transitions: [{ to: exposed, after: 1.2s }]
