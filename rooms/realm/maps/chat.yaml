# What the matches of all maps share. Each adds a state, by which other machines know where they are.
id: place
params:
  chat: { list: { who: "", text: "" }, last: 20 }
sync: { chat: room }
triggers: [{ said: { who: "", text: "" } }]
transitions:
  - { on: said, do: [{ add: { chat: { who: said.who, text: said.text } } }] }
