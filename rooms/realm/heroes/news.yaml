# Chat, and a line for this player alone. `said` is no command, so nobody can speak under another's name.
id: tidings
params: { news: "" }
sync: { news: owner }
triggers: [{ note: { text: "" } }, { say: { text: { text: "", max: 120 } } }]

any:
  - { on: note, to: noting, reenter: true, do: [{ set: { news: note.text } }] }
  - on: say
    when: say.text != ''
    cooldown: 1s
    do: [{ send: { to: match, trigger: said, with: { who: self.name, text: say.text } } }]
states:
  quiet:
  noting:
    transitions: [{ to: quiet, after: 4s }]
