# Any blow with `effect: poison` goes on hurting. A second one starts the count again.
id: sickness
params: { doses: 0 }
triggers: [poison]

transitions: [{ on: poison, do: [{ set: { doses: 4 } }] }]
states:
  healthy:
    transitions: [{ to: poisoned, when: doses > 0 }]
  poisoned:
    transitions:
      - { to: healthy, when: doses == 0 }
      - to: poisoned
        reenter: true
        after: 1s
        do: [{ hurt: { to: self, damage: round(maxHp / 40) } }, { set: { doses: doses - 1 } }]
