extends: ./chat.yaml
id: crypt
states:
  haunted:
    transitions: [{ to: cleansed, when: "count(lich, dead) > 0" }]
  cleansed:
