# Run with: npm test. There is no world here, so the script plays its part.
- name: a slime chases a hero who comes near, and bites in reach
  machine: ./slime.yaml
  script:
    - { set: { distance: 300 }, step: 1, expect: [idle] }
    - { set: { distance: 100 }, step: 1, expect: [chase] }
    - { set: { distance: 20 }, step: 1, expect: [bite] }
