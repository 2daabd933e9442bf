# Gold, the bag, what is worn, and the shop. A client can name any item, so each `when` is the rule.
id: belongings
params:
  gold: 20
  bag: { map: number, initial: { potion: 3 } }
  worn: { map: text, initial: { hand: stick, body: rags } } # no slot is ever empty
sync: { gold: owner, bag: owner, worn: owner }
triggers:
  - drink
  - { buy: { item: "" } }
  - { sell: { item: "" } }
  - { wear: { item: "" } }
  - { found: { item: "", gold: 0 } } # from loot
  - { touch: { other: 0 } }
  - { touchEnd: { other: 0 } }

transitions:
  - on: found
    when: found.item == 'coins'
    do: [{ set: { gold: gold + found.gold } }, { fire: { note: { text: "'+' + found.gold + ' gold'" } } }]
  - on: found
    do:
      - set: { "bag[found.item]": "bag[found.item] + 1" }
      - fire: { note: { text: "'Found: ' + items[found.item].label" } }
  - on: drink
    when: bag.potion >= 1 and hp > 0 and hp < maxHp
    cooldown: 3s
    do: [{ set: { bag.potion: bag.potion - 1, hp: "min(maxHp, hp + round(maxHp / 2))" } }]
  # One `set` does all that it lists or nothing, so the two items change places or both stay.
  - on: wear
    when: bag[wear.item] >= 1 and items[wear.item].slot != ''
    do:
      - set:
          bag[wear.item]: bag[wear.item] - 1
          bag[worn[items[wear.item].slot]]: bag[worn[items[wear.item].slot]] + 1
          worn[items[wear.item].slot]: wear.item
      - fire: changed

states:
  outdoors:
    transitions: [{ to: shopping, on: touch, when: touch.other.kind == 'merchant' }]
  shopping:
    transitions:
      - { to: outdoors, on: touchEnd }
      - on: buy
        when: items[buy.item].stocked and items[buy.item].price <= gold
        do: [{ set: { gold: "gold - items[buy.item].price", "bag[buy.item]": "bag[buy.item] + 1" } }]
      - on: sell
        when: bag[sell.item] >= 1
        do: [{ set: { gold: "gold + floor(items[sell.item].price / 3)", "bag[sell.item]": "bag[sell.item] - 1" } }]
