# Run with: npx tickstate test <this folder>. There is no world here, so the script plays its part.
- name: a bid must be in turn, and higher than the last
  machine: ./match.yaml
  script:
    - { goto: bidding, tune: { "count(table, playing)": 2 } }
    - { set: { seats: [7, 8], turn: 7, diceInPlay: 6, bidDice: 2, bidFace: 4 } }
    - { fire: { bid: { player: 8, quantity: 3, face: 4 } }, step: 1, params: { bidder: 0 } }
    - { fire: { bid: { player: 7, quantity: 2, face: 3 } }, step: 1, params: { bidder: 0 } }
    - { fire: { bid: { player: 7, quantity: 2, face: 5 } }, step: 1, params: { bidder: 7, turn: 8 } }
