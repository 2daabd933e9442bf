- name: a beast chases what it sees, warns, strikes, and goes home when led too far
  machine: ./beast.yaml
  script:
    - { set: { hasTarget: true, distance: 100 }, step: 2, in: [chasing] }
    - { set: { distance: 30 }, step: 15, in: [windup] }
    - { step: 1, in: [striking] }
    - { set: { homeDistance: 500, arrived: false }, step: 26, in: [returning] }
    - { set: { hasTarget: false, arrived: true }, step: 1, in: [calm] }

- name: a beast comes back in the fields, and nowhere else
  machine: ./beast.yaml
  script:
    - { set: { hp: 0 }, step: 1000, in: [gone] }
    - { set: { in(match.hunt): true }, step: 1, in: [living] }
