# yaml-language-server: $schema=../node_modules/tickstate/dist/schemas/machine.json
# The match is the one machine that a whole room shares. Each map has rooms of its own, and so its own chat.
id: chat
params:
  chat: { list: { who: "", text: "" }, last: 8 }
sync: { chat: room }
triggers: [{ said: { who: "", text: "" } }]
transitions:
  - { on: said, do: [{ add: { chat: { who: said.who, text: said.text } } }] }
