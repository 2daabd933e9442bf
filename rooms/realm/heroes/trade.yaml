# A trade that both must accept. Each change of an offer raises its revision, and `accept` names the revision
# that the player saw, so a change undoes the other's acceptance.
id: barter
params:
  partner: 0
  offer: { map: number } # only this machine writes its keys, or a client could offer `hp`
  revision: 0
  theirs: { map: number } # a copy of the partner's offer, for the page
  seen: 0 # the revision of that copy
  accepted: 0 # the revision of the partner's offer, or 0
sync: { partner: view, revision: view, offer: owner, theirs: owner }
triggers:
  - { trade: { other: 0 } }
  - { put: { item: "" } }
  - { pay: { amount: 10 } }
  - { accept: { revision: 0 } }
  - { refuse: {} }
  - { exchanged: { other: 0, ok: false } }

states:
  browsing:
    enter: [{ clear: [partner, offer, theirs, seen, accepted] }]
    transitions:
      - on: trade
        when: in(match.peace) and has(players, trade.other) and trade.other != self
        cooldown: 1s
        to: trading
        do:
          - set: { partner: trade.other }
          - send:
              to: partner
              trigger: note
              with:
                text: "self.name + (partner.partner == self ? ' joins the trade.' : ' wants to trade. Press Trade.')"
      - { on: exchanged, when: exchanged.ok, do: [&done { fire: { note: { text: "'The trade is done.'" } } }] }
  trading:
    enter: [{ set: { revision: revision + 1, accepted: 0 } }]
    transitions:
      - { to: browsing, on: refuse }
      - { to: browsing, on: exchanged, when: exchanged.other == partner and exchanged.ok, do: [*done] }
      - { to: browsing, on: exchanged, when: exchanged.other == partner }
      - { to: browsing, when: "not has(players, partner)" }
      - to: browsing
        when: seen > 0 and partner.partner != self # the partner had joined, and has stopped
        do: [{ fire: { note: { text: "'The trade is off.'" } } }]
      - on: put
        when: bag[put.item] > offer['bag.' + put.item]
        to: trading
        reenter: true
        do: [{ set: { "offer['bag.' + put.item]": "offer['bag.' + put.item] + 1" } }]
      - on: pay
        when: pay.amount % 1 == 0 and pay.amount >= 0 and pay.amount <= gold
        to: trading
        reenter: true
        do: [{ set: { offer.gold: pay.amount } }]
      - on: accept
        when: partner.partner == self and accept.revision == partner.revision
        do:
          - set: { accepted: accept.revision }
          - send: { to: partner, trigger: note, with: { text: "self.name + ' accepts.'" } }
      - when: partner.partner == self and seen != partner.revision
        do: [{ set: { theirs: partner.offer, seen: partner.revision } }]
      # Only the lower ref makes the exchange, or it would be made twice. It moves everything or nothing.
      - when: self < partner and partner.partner == self and accepted == partner.revision and partner.accepted == revision
        to: browsing
        do: [{ exchange: { with: partner, give: offer, take: partner.offer } }]
