extends: ./chat.yaml
id: town
params: { visitors: 0 } # explore.yaml counts what they have brought
triggers: [{ joined: { player: 0 } }]
transitions: [inherited, { on: joined, do: [{ set: { visitors: visitors + 1 } }] }]
states:
  peace: # heroes trade and form parties only here
