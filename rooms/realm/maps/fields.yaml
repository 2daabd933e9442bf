extends: ./chat.yaml
id: fields
states:
  hunt: # beasts come back only here
