- name: the lich counts who has hurt it, and forgets once it sees nobody
  machine: ./lich.yaml
  script:
    - { set: { hasTarget: true }, fire: { hit: { source: 7, damage: 10 } }, step: 1 }
    - { fire: { hit: { source: 8, damage: 4 } }, step: 1 }
    - { fire: { hit: { source: 8, damage: 9 } }, step: 1, in: [chanting], params: { threat: { 7: 10, 8: 13 } } }
    - { step: 45, in: [plague] }
    - { set: { hasTarget: false }, step: 30, in: [waiting], params: { threat: {} } }
