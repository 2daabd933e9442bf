# yaml-language-server: $schema=../node_modules/tickstate/dist/schemas/machine.json
id: elder
params: { arrived: true, greeting: "The cave is at the east end of the road. Mind the slimes!" }
triggers: [touch]
states:
  about:
    transitions: [{ to: wave, on: touch }]
    states:
      idle:
        transitions: [{ to: walk, after: 2s..4s }]
      walk:
        enter: [{ patrol: 40 }]
        transitions: [{ to: idle, when: arrived }]
  wave:
    enter: [stop, { send: { to: match, trigger: said, with: { who: "'Elder'", text: greeting } } }]
    transitions: [{ to: about, after: 3s }]
