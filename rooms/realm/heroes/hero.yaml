# yaml-language-server: $schema=../../../dist/schemas/machine.json
# What all three classes share. Each part runs beside these states, and a class adds its attack and its skill.
id: hero
include: [bag.yaml, levels.yaml, quests.yaml, party.yaml, trade.yaml, news.yaml, poison.yaml]

# The character: all that lasts from map to map, and from visit to visit.
saved: [hp, level, xp, gold, bag, worn, quest, onQuest, kills, party, inParty]

params: { hp: 60, go: false, attack: false, pointerX: 0, pointerY: 0, arrived: true, targetVisible: false }
tuning: { speed: 180, attackTime: 0.6s, skillTime: 6s }
triggers:
  - skill
  - hit
  - touch
  - travelFailed
  - enter: { map: "", at: "", private: false } # from a gate
  - heal: { amount: 0 }

states:
  alive:
    any:
      - { to: down, when: hp <= 0 }
      - { on: enter, when: enter.private, to: leaving, do: [{ travel: { map: enter.map, instance: party } }] }
      - { on: enter, to: leaving, do: [{ travel: { map: enter.map, at: enter.at } }] }
    transitions:
      - { on: heal, do: [{ set: { hp: "min(maxHp, hp + heal.amount)" } }] }
    regions:
      legs:
        states:
          free:
            physics: [{ move: speed }]
            transitions: [{ to: going, when: go }]
          going:
            enter: [&toPointer { moveTo: { x: pointerX, y: pointerY, speed: speed } }]
            transitions:
              - { when: go, do: [*toPointer] }
              - { to: free, when: arrived }
              - { to: free, on: touch, do: [stop] } # it has reached the Elder or the shop
      hands:
        states:
          ready:
            transitions: [{ to: attacking, when: attack }]
          attacking:
            transitions: [{ to: recovering, after: 0.25s }]
          recovering:
            transitions: [{ to: ready, after: attackTime }]
      talent:
        states:
          skilled:
          spent:
            transitions: [{ to: skilled, after: skillTime }]
      # Wounds close once nothing has hit the hero for a while.
      wounds:
        any: [{ to: fresh, on: hit, reenter: true }]
        states:
          fresh:
            transitions: [{ to: mending, after: 5s }]
          mending:
            transitions:
              - {
                  when: hp > 0 and hp < maxHp,
                  cooldown: 1s,
                  do: [{ set: { hp: "min(maxHp, hp + round(maxHp / 10))" } }],
                }
  down:
    enter: [stop]
    transitions:
      - { to: leaving, after: 3s, do: [{ set: { hp: maxHp } }, { travel: { map: town } }] }
  leaving:
    enter: [stop]
    transitions:
      - {
          to: alive,
          on: travelFailed,
          do: [{ fire: { note: { text: "'The way is shut or full. Step back and try again.'" } } }],
        }
