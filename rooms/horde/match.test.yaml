# Run with: npx tickstate test <this folder>. There is no world here, so the script plays its part.
- name: a wave lasts until its last ghoul has gone
  machine: ./match.yaml
  script:
    - { tune: { count(players): 1, count(ghoul): 100 }, step: 121, expect: [pouring], params: { wave: 1 } }
    - { step: 300, expect: [clearing], params: { batches: 0 } }
    - { tune: { count(ghoul): 0 }, step: 1, expect: [rest] }

- name: clearing the last wave wins
  machine: ./match.yaml
  script:
    - { set: { wave: 5 }, goto: clearing, tune: { count(players): 1 }, step: 1, expect: [won], params: { best: 5 } }

- name: it is lost when all are down, and starts again
  machine: ./match.yaml
  script:
    - { tune: { count(players): 2, "count(players, down)": 1 }, step: 121, expect: [pouring] }
    - { tune: { "count(players, down)": 2 }, step: 1, expect: [lost] }
    - { tune: { "count(players, down)": 0 }, step: 240, expect: [rest], params: { wave: 0, best: 1 } }
