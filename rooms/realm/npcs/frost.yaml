# A part: the mage's frost slows whatever includes it.
id: frost
triggers: [chill]
any: [{ on: chill, to: chilled, reenter: true }]
states:
  warm:
  chilled: { update: [{ slow: 0.2 }], transitions: [{ to: warm, after: 3s }] }
