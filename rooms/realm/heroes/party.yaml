# All who have the same `party` share a crypt. The server draws that number and no command takes one,
# so the only way into a party is to be invited.
id: fellowship
params: { party: 0, inParty: false, host: 0, hostParty: 0 }
sync: { host: owner, inParty: owner }
triggers:
  - { invite: { other: 0 } }
  - { invited: { by: 0, party: 0 } }
  - { join: {} }
  - { quit: {} }
  - { welcomed: {} }

transitions:
  - { when: party == 0, do: [{ set: { party: "random(1, 1000000000)", inParty: false } }] }
  - { on: quit, when: inParty and in(match.peace), do: [{ set: { party: 0 } }] }
  - on: invite
    when: in(match.peace) and has(players, invite.other) and invite.other != self
    cooldown: 1s
    do: [{ send: { to: invite.other, trigger: invited, with: { by: self, party: party } } }]
  - on: welcomed
    do: [{ set: { inParty: true } }, { fire: { note: { text: "'Your party has grown.'" } } }]

states:
  unasked:
    transitions:
      - { to: asked, on: invited, do: [{ set: { host: invited.by, hostParty: invited.party } }] }
  # A second invitation is ignored, so that nobody can slip theirs under the button.
  asked:
    transitions:
      - { to: unasked, after: 15s }
      - on: join
        to: unasked
        do: [{ set: { party: hostParty, inParty: true } }, { send: { to: host, trigger: welcomed } }]
