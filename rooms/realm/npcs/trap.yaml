# It clicks, and then strikes whoever is still there.
id: trap
triggers: [touch]
states:
  armed:
    transitions: [{ to: clicking, on: touch }]
  clicking:
    transitions: [{ to: sprung, after: 0.2s }]
  sprung:
    enter: [{ hurt: { to: "near(44, players)", damage: 20 } }]
    transitions: [{ to: armed, after: 1.5s }]
