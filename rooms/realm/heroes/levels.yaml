# Experience, and what follows from the level and the gear. The page draws the health bar against `maxHp`.
id: levels
params: { level: 1, xp: 0, nextXp: 40, power: 0, maxHp: 60 }
tuning: { baseHp: 60 }
sync: { level: owner, xp: owner, nextXp: owner, power: owner }
triggers: [changed, { slain: { kind: "", xp: 0 } }]

enter:
  - &addUp
    set:
      nextXp: 20 * level * (level + 1)
      power: 6 + 2 * level + sum(worn, slot => items[worn[slot]].power)
      maxHp: baseHp + 12 * (level - 1) + sum(worn, slot => items[worn[slot]].health)
      hp: min(hp, maxHp)
transitions:
  - { on: changed, do: [*addUp] }
  - { on: slain, do: [{ set: { xp: xp + slain.xp } }] }
  - when: xp >= nextXp and hp > 0
    do:
      - set: { xp: xp - nextXp, level: level + 1 }
      - *addUp
      - set: { hp: maxHp }
      - fire: { note: { text: "'You have reached level ' + level + '!'" } }
