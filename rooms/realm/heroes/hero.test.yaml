- name: the shop sells only at the counter, what it stocks, for gold that is there
  machine: ./mage.yaml
  script:
    - { fire: { buy: { item: potion } }, step: 1, params: { gold: 20 } }
    - { goto: shopping, fire: { buy: { item: stick } }, step: 1, params: { gold: 20 } }
    - { fire: { buy: { item: potion } }, step: 1, params: { gold: 5, bag: { potion: 4 } } }
    - { fire: { buy: { item: potion } }, step: 1, params: { gold: 5, bag: { potion: 4 } } }
    - { fire: { sell: { item: gem } }, step: 1, params: { gold: 5 } }

- name: gear changes places with what was worn, and adds to health
  machine: ./cleric.yaml
  script:
    - { set: { bag: { mail: 1 } }, fire: { wear: { item: plate } }, step: 2, params: { maxHp: 90 } }
    - { fire: { wear: { item: mail } }, step: 2, params: { maxHp: 135, bag: { rags: 1 } } }

- name: enough experience gives a level and full health
  machine: ./rogue.yaml
  script:
    - { set: { hp: 5 }, fire: { slain: { kind: boar, xp: 50 } }, step: 2 }
    - { params: { level: 2, xp: 10, power: 10, hp: 87 } }

- name: a quest pays once, and only when it is done
  machine: ./mage.yaml
  script:
    - { others: { 9: { kind: elder } }, set: { onQuest: true, kills: 3 }, fire: { touch: { other: 9 } }, step: 1 }
    - { fire: { answer: { reply: It is done. } }, step: 1, params: { line: waiting, gold: 20 } }
    - { fire: { slain: { kind: slime } }, step: 1, params: { goal: Done! Go back to the Elder } }
    - { fire: touchEnd, step: 1, in: [silent] }
    - { fire: { touch: { other: 9 } }, step: 1, params: { choices: [It is done.] } }
    - { fire: { answer: { reply: It is done. } }, step: 1, params: { quest: 2, gold: 65 } }
    - { fire: { answer: { reply: It is done. } }, step: 1, params: { quest: 2, gold: 65 } }

- name: a party is joined only by invitation
  machine: ./mage.yaml
  script:
    - { set: { party: 1 }, fire: join, step: 1, params: { party: 1 } }
    - { fire: { invited: { by: 7, party: 42 } }, step: 1 }
    - { fire: { invited: { by: 8, party: 66 } }, step: 1 }
    - { fire: join, step: 1, params: { party: 42, inParty: true } }

- name: an offer holds only what the hero has
  machine: ./mage.yaml
  script:
    - { others: { 7: { team: heroes } }, set: { in(match.peace): true }, fire: { trade: { other: 7 } }, step: 1 }
    - { fire: { pay: { amount: -5 } }, step: 1 }
    - { fire: { pay: { amount: 21 } }, step: 1 }
    - { fire: { put: { item: hp } }, step: 1, in: [trading], params: { offer: {} } }
    - { fire: { put: { item: potion } }, step: 1, params: { offer: { bag.potion: 1 } } }

- name: a rogue hides until its blow lands
  machine: ./rogue.yaml
  script:
    - { fire: skill, step: 1, in: [lurking], params: { edge: 4 } }
    - { fire: { landed: { victim: 7 } }, step: 1, in: [spent], params: { edge: 1 } }
