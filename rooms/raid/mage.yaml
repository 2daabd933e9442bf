# yaml-language-server: $schema=../../dist/schemas/machine.json
extends: ./hero.yaml
id: mage
params: { mana: 100 }
# Only the mage's own client is sent it.
sync: { mana: owner }
tuning:
  boltDamage: 16
  novaDamage: 60
  novaCost: 40
  mendAmount: 35
  mendCost: 60

regions:
  life:
    states:
      alive:
        regions:
          hands:
            any:
              - { to: nova, on: special, when: mana >= novaCost }
              - { to: mending, on: protect, when: mana >= mendCost }
            states:
              free:
                transitions: [{ to: bolt, when: attack }]
              bolt:
                enter: [{ shoot: { damage: boltDamage, speed: 700, range: 420 } }]
                transitions: [{ to: free, after: 0.3s }]
              nova:
                enter:
                  - set: { mana: mana - novaCost }
                  - strike: { damage: novaDamage, reach: 180, around: true }
                transitions: [{ to: free, after: 0.6s }]
              mending:
                enter:
                  - set: { mana: mana - mendCost }
                  - fire: { heal: { amount: mendAmount } }
                  - send: { to: "near(200, players)", trigger: heal, with: { amount: mendAmount } }
                transitions: [{ to: free, after: 0.8s }]
          well:
            transitions: [{ when: mana < 100, cooldown: 0.5s, do: [{ set: { mana: "min(mana + 3, 100)" } }] }]
