import { join } from "node:path";
import { write } from "../files.js";

const ROOM = `
world: none
player: { machine: trader.yaml }
match: match.yaml
commands: [buy, sell, play, choose, give, offer, say, answer, enchant]
tables:
  items: { file: items.csv, public: true }
  spells: spells.csv
choices: { offer.goods: bag }
labels:
  quest: Have you any work?
  bye: Farewell
  accept: I will do it
  potion: Healing potion
  say.refused: Write something first.
`;

const TRADER = `
id: trader
params:
  gold: 50
  bag: { map: number, initial: { potion: 2, iron_ore: 5 } }
  hand: { list: text, initial: [AS, 10H, QD], max: 3 }
  partner: 0
  offered: { map: number }
  owed: { map: number, key: number }
  spell: ""
  notes: { list: text, max: 1 }
tuning: { greeting: hello, odds: { list: number, initial: [1, 2] } }
sync: { gold: room, bag: owner, hand: owner, partner: room, offered: room, owed: owner }
triggers:
  - { buy: { item: "" } }
  - { sell: { item: "", count: 1 } }
  - { choose: { reply: "" } }
  - { give: { to: 0 } }
  - { offer: { goods: { map: number } } }
  - { enchant: { spell: "" } }
  - { played: { card: "" } }
  - { note: { text: "" } }
states:
  trading:
    transitions:
      - on: buy
        when: gold >= items[buy.item].price and bag[buy.item] < 99
        do: [{ set: { gold: "gold - items[buy.item].price", "bag[buy.item]": "bag[buy.item] + 1" } }]
      - on: sell
        when: sell.count > 0 and bag[sell.item] >= sell.count
        do: [{ set: { gold: "gold + items[sell.item].price * sell.count", "bag[sell.item]": "bag[sell.item] - sell.count" } }]
      - on: give
        when: give.to != self
        do: [{ exchange: { with: give.to, give: { gold: 1 } } }, { set: { partner: give.to, "owed[give.to]": "owed[give.to] + 1" } }]
      - { on: offer, do: [{ set: { offered: offer.goods } }] }
      - { on: enchant, when: "gold >= spells[enchant.spell].cost", do: [{ set: { spell: enchant.spell } }] }
      - { on: played, do: [{ remove: { hand: played.card } }] }
      - { on: note, do: [{ add: { notes: note.text } }] }
    states:
      greeted:
        transitions:
          - { on: choose, when: "choose.reply == 'quest'", to: asked }
          - { on: choose, when: "choose.reply == 'bye'", to: greeted, reenter: true }
      asked:
        transitions:
          - { on: choose, when: "choose.reply == 'accept' or choose.reply == 'bye'", to: greeted }
`;

const MATCH = `
id: market
params:
  chat: { list: { who: 0, said: "" }, last: 1000 }
  pile: { list: { by: 0, card: "", round: 0 }, last: 5 }
  solved: false
sync: { chat: room, pile: room }
triggers:
  - { say: { player: 0, text: { text: "", max: 40 } } }
  - { play: { player: 0, card: "" } }
  - { answer: { city: "" } }
states:
  open:
    transitions:
      - { on: say, when: size(say.text) > 0, do: [{ add: { chat: { who: say.player, said: say.text } } }] }
      - on: play
        when: has(play.player.hand, play.card)
        do:
          - { add: { pile: { by: play.player, card: play.card, round: size(pile) + 1 } } }
          - { send: { to: play.player, trigger: played, with: { card: play.card } } }
      - { on: answer, when: "answer.city == 'Lisbon' or answer.city == 'Lisboa'", do: [{ set: { solved: true } }] }
      - { on: answer, do: [{ set: { solved: false } }] }
`;

/** A game with a shop, a hand of cards, a dialogue, a trade, a chat and a quiz. `room` edits its room file. */
export function marketFolder(room = (text) => text, files = {}) {
  return write(
    {
      "room.yaml": room(ROOM),
      "trader.yaml": TRADER,
      "match.yaml": MATCH,
      "items.csv": "key,price\npotion,10\nsword,40\nhalberd,450\niron_ore,2\n",
      "spells.csv": "key,cost\nxyzzy,5\n",
      ...files,
    },
    join(write({}), "market"),
  );
}
