extends: ./chat.yaml
id: town
states:
  peace: # heroes trade and form parties only here
