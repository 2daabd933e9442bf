import fc from "fast-check";

/* Text, lists and maps for generated machines that have the numbers `a` and `b`. Many of these reach something missing. */

export const dataParams = {
  word: { text: "", max: 4 },
  deck: { list: "number", initial: [2, 0], max: 4 },
  bag: { map: "number", max: 2 },
  log: { list: { who: "", n: 0 }, last: 2 },
  gear: { map: { n: 0 }, key: "number" },
  spare: { map: { n: 1 }, key: "number" },
};

export const dataTrigger = { say: { text: "", cards: { list: "number", max: 3 } } };

export const dataAction = fc.constantFrom(
  { add: { deck: "a" } },
  { remove: { deck: "deck[0]" } },
  { set: { a: "a + 1", deck: "shuffle(deck)", b: "draw(deck)" } },
  { set: { "bag[word]": "(bag[word] + 1) % 3", word: "word + a" } },
  { set: { word: "say.text", deck: "say.cards" } },
  { set: { "gear[a].n": "b", spare: "gear" } },
  { add: { log: { who: "highest(bag, k => bag[k])", n: "size(deck)" } } },
  { clear: ["word", "bag"] },
  { fire: { say: { text: "word", cards: "deck" } } },
);

export const dataCondition = fc.constantFrom(
  "deck[a] > 0",
  "not (deck[2] > 0)",
  "size(deck) == 0 or deck[1] > b",
  "deck[3] > 0 or flag",
  "deck[1] > 0 and chance()",
  "chance() or deck[2] == 0",
  "has(bag, word) and word != ''",
  "lowest(filter(deck, d => d > a)) < 3",
  "sum(bag, k => bag[k] * deck[b]) > 0",
  "log[1].who == say.text or say.cards == deck",
  "size(spare) < size(gear)",
  "has([a / b, 1], a)",
);

export const dataScore = fc.constantFrom("deck[1]", "size(bag)");

const word = fc.constantFrom("", "x", "é😀", "1");
const cards = fc.array(fc.nat(3), { maxLength: 3 });

export const dataCall = fc.oneof(
  fc.tuple(fc.constant("set"), fc.constant("word"), word),
  fc.tuple(fc.constant("set"), fc.constant("deck"), cards),
  fc.tuple(
    fc.constant("set"),
    fc.constant("bag"),
    fc.dictionary(fc.constantFrom("x", "1", "__proto__"), fc.nat(2), { maxKeys: 2 }),
  ),
  fc.tuple(fc.constant("fire"), fc.constant("say"), fc.record({ text: word, cards })),
);
