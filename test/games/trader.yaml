# A trade that both must accept, by the rules in docs/data.md.
id: trader
params:
  gold: 100
  bag: { map: number, initial: { sword: 1, potion: 3 } }
  partner: 0
  offer: { map: number }
  revision: 0
  accepted: 0 # the revision of the partner's offer, or 0
sync: { gold: owner, bag: owner, partner: view, offer: view, revision: view, accepted: view }
triggers:
  - { trade: { other: 0 } }
  - { put: { item: "", count: 1 } }
  - { pay: { amount: 0 } }
  - { accept: { revision: 0 } }
  - cancel
  - { exchanged: { other: 0 } }
states:
  browsing:
    enter: [{ clear: [partner, offer, accepted] }]
    transitions:
      - on: trade
        when: has(players, trade.other) and trade.other != self
        to: trading
        do: [{ set: { partner: trade.other } }]
  trading:
    # Each change enters the state again.
    enter: [{ set: { revision: revision + 1, accepted: 0 } }]
    transitions:
      - { to: browsing, on: cancel }
      - { to: browsing, on: exchanged, when: exchanged.other == partner }
      - { to: browsing, when: "not has(players, partner)" }
      - on: put
        when: put.count % 1 == 0 and put.count >= 0 and put.count <= bag[put.item]
        to: trading
        reenter: true
        do: [{ set: { "offer['bag.' + put.item]": put.count } }]
      - on: pay
        when: pay.amount % 1 == 0 and pay.amount >= 0 and pay.amount <= gold
        to: trading
        reenter: true
        do: [{ set: { offer.gold: pay.amount } }]
      - on: accept
        when: partner.partner == self and accept.revision == partner.revision
        do: [{ set: { accepted: accept.revision } }]
      # Only the lower ref makes the exchange, or it would be made twice.
      - when: self < partner and partner.partner == self and accepted == partner.revision and partner.accepted == revision
        to: browsing
        do: [{ exchange: { with: partner, give: offer, take: partner.offer } }]
