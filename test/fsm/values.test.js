import assert from "node:assert/strict";
import { defineMachine, Population } from "tickstate/fsm";
import { whyNot } from "../../dist/src/fsm/internal.js";

const PARAMS = {
  n: 0,
  word: "stick",
  deck: { list: "number", initial: [3, 1, 2], max: 4 },
  bag: { map: "number", initial: { sword: 1 }, max: 2 },
  threat: { map: "number", key: "number" },
  chat: { list: { who: "", said: "" }, last: 2 },
  gear: { map: { count: 0, isWorn: false } },
  flags: { list: "boolean" },
};

function start(definition, code, options) {
  const population = new Population(defineMachine({ id: "m", params: PARAMS, ...definition }, code), options);
  const warnings = [];
  population.onWarning(({ message }) => warnings.push(message));
  const id = population.spawn();
  return Object.assign(population, { warnings, id, read: (name) => population.get(id, name) });
}

const after = (...enter) => start({ enter });

function holds(when) {
  const population = start({ states: { a: { transitions: [{ to: "b", when }] }, b: null } });
  const [{ outcome, why }] = whyNot(population, 0);
  let reason;
  population.onTransition((event) => (reason = event.reason));
  population.step();
  assert.equal(outcome, population.in(0, "b") ? "yes" : "no", when);
  return { holds: population.in(0, "b"), why: why.join(), reason };
}

function problem(definition) {
  try {
    defineMachine({ id: "m", params: PARAMS, ...definition });
  } catch (error) {
    return error.message;
  }
  assert.fail(`${JSON.stringify(definition)} loaded`);
}

describe("Text, lists and maps", () => {
  it("are plain data outside a machine, and copies", () => {
    const population = start({});
    assert.deepEqual(Object.keys(PARAMS).map(population.read), [0, "stick", [3, 1, 2], { sword: 1 }, {}, [], {}, []]);
    population.read("deck").push(9);
    const given = [{ who: "Ada" }];
    population.set(0, "chat", given);
    given[0].who = "Bo";
    assert.deepEqual([population.read("deck"), population.read("chat")], [[3, 1, 2], [{ who: "Ada", said: "" }]]);
    assert.deepEqual(population.get(population.spawn(), "chat"), []);
  });

  it("drop an entry that is set to the default, and list keys in ascending order", () => {
    const population = after({
      set: { "bag.axe": 2, "bag.sword": 0, "threat[10]": 1, "threat[9]": 1, "threat[-1]": 1 },
    });
    assert.deepEqual(population.read("bag"), { axe: 2 });
    const keys = after({
      set: { "threat[10]": 1, "threat[9]": 1, "threat[-1]": 1, deck: "filter(threat, k => true)" },
    });
    assert.deepEqual(keys.read("deck"), [-1, 9, 10]);
  });

  it("take any text as a key, through a snapshot and a save", () => {
    const keys = ["__proto__", "constructor", "#", "@", "number", ""];
    const odd = JSON.parse(`{${keys.map((key) => `"${key}": 2`)}}`);
    const make = () => start({ params: { bag: { map: "number" } } });
    const [first, restored, loaded] = [make(), make(), make()];
    first.set(0, "bag", odd);
    restored.restore(JSON.parse(JSON.stringify(first.snapshot())));
    loaded.load(0, first.save(0));
    for (const population of [first, restored, loaded]) assert.deepEqual(population.read("bag"), odd);
    assert.equal(after({ set: { n: "bag['toString'] + bag.__proto__ + 5" } }).read("n"), 5);
  });

  for (const [expression, value] of [
    ["deck[0] + size(deck)", 6],
    ["bag[word] + bag.sword", 1],
    ["sum(deck, d => d * d)", 14],
    ["sum(deck)", 6],
    ["lowest(deck, d => abs(d - 2))", 2],
    ["highest(deck, d => d % 2)", 3],
    ["size(filter(deck, a => size(filter(deck, b => b < a)) > 0))", 2],
    ["sum([0, 1, 7], i => deck[i])", 4],
    ["n > 0 ? deck[9] : word == 'stick' ? 7 : 8", 7],
    ["size('a😀' + 12)", 4],
    ["has(deck, 2) and not has(bag, 'axe') ? 1 : 0", 1],
    ["gear.hat.count + 1", 1],
    ["deck == [3, 1, 2] ? 1 : 0", 1],
  ]) {
    it(`give ${value} for ${expression}`, () => assert.equal(after({ set: { n: expression } }).read("n"), value));
  }

  it("are changed by add, remove, clear and set", () => {
    const say = (said) => ({ add: { chat: { who: "word", said } } });
    const population = after(
      { add: { deck: "deck[0]", flags: "n == 0" } },
      { remove: { deck: 3, bag: "'sword'" } },
      ...["'a'", "'b'", "'c and d => e'"].map(say),
      { set: { "chat[0].who": "''", "gear.hat.isWorn": true, "deck[1]": 5 } },
      { clear: "word" },
    );
    assert.deepEqual(["deck", "flags", "bag", "chat", "gear", "word"].map(population.read), [
      [1, 5, 3],
      [true],
      {},
      [
        { who: "", said: "b" },
        { who: "stick", said: "c and d => e" },
      ],
      { hat: { count: 0, isWorn: true } },
      "",
    ]);
  });

  it("leave a whole action undone if it reaches something missing, and tell no listener", () => {
    const calls = [];
    const population = start(
      {
        triggers: [{ note: { n: 0 } }],
        update: [
          { set: { n: 1, word: "'x'", "deck[7]": 1 } },
          { call: "deck[7]" },
          { fire: { note: { n: "deck[-1]" } } },
        ],
        transitions: [{ on: "note", do: [{ call: 1 }] }],
      },
      { actions: { call: { takes: "number", run: (_self, n) => calls.push(n) } } },
    );
    population.onParam((event) => calls.push(event));
    for (let i = 0; i < 3; i++) population.step();
    assert.deepEqual(
      [calls, population.read("n"), population.read("word"), population.faulted(0)],
      [[], 0, "stick", false],
    );
  });

  it("leave a whole action undone at a limit, and log the param once a second", () => {
    const population = start({ update: [{ set: { n: "n + 1", "bag['k' + n]": 1 } }, { add: { deck: 0 } }] });
    for (let i = 0; i < 40; i++) population.step();
    assert.deepEqual(
      [population.read("n"), population.read("bag"), population.read("deck")],
      [1, { k1: 1, sword: 1 }, [3, 1, 2, 0]],
    );
    assert.equal(population.warnings.length, 4);
    assert.match(population.warnings[0], /"bag" cannot have more than 2 elements/);

    const growing = start({ update: [{ set: { word: "word + word" } }] });
    for (let i = 0; i < 10; i++) growing.step();
    assert.equal(growing.read("word").length, 160);
    assert.match(growing.warnings[0], /"word" cannot have more than 256 characters/);
  });

  it("refuse a value of the wrong type or size from outside, and log one from an action's code", () => {
    const population = start({ update: [(self) => self.set("deck", [1, 2, 3, 4, 5])] });
    for (const [name, value, message] of [
      ["word", 5, /"word" takes text, not 5/],
      ["deck", [1, "x"], /"deck\[1\]" takes a number/],
      ["deck", [Infinity], /finite/],
      ["deck", [1, 2, 3, 4, 5], /more than 4 elements/],
      ["bag", new Map([["a", 1]]), /takes a map from text to numbers/],
      ["threat", { a: 1 }, /keys of "threat" are numbers/],
      ["chat", [{ sayd: "" }], /no field "sayd". Did you mean "said"/],
    ])
      assert.throws(() => population.set(0, name, value), message);
    population.set(0, "word", "a\ud800");
    population.step();
    assert.deepEqual(
      [population.read("word"), population.faulted(0), population.warnings.length],
      ["a\ufffd", false, 1],
    );
  });

  it("stop an expression that goes through too many elements, and go on", () => {
    const params = { n: 0, all: { list: "number", initial: Array.from({ length: 1000 }, (_, i) => i) } };
    const population = start({ params, update: [{ set: { n: "sum(all, a => sum(all, b => sum(all)))" } }] });
    population.step();
    assert.deepEqual([population.read("n"), population.faulted(0)], [0, false]);
    assert.match(population.warnings[0], /sum\(all, a => .* went through more elements than/);
  });

  for (const test of ["long == long", "size(page) > 0", "page + page != word"]) {
    it(`count ${test} towards that limit`, () => {
      const long = { list: "number", initial: Array(10_000).fill(1), max: 10_000 };
      const params = { ...PARAMS, long, page: { text: "a".repeat(4000), max: 4000 } };
      const outside = start({ params, enter: [{ set: { n: `${test} ? 1 : 0` } }] });
      const inside = start({ params, enter: [{ set: { n: `size(filter(long, e => ${test}))` } }] });
      assert.deepEqual([outside.read("n"), inside.read("n")], [1, 0]);
    });
  }

  it("stop text that grows in nested arrow functions", () => {
    const joined = (name) => Array(40).fill(name).join("+");
    const grown = [..."abcde"].reduceRight((body, x, i) => `sum([${joined("zabcd"[i])}], ${x} => ${body})`, "size(e)");
    const population = start({ params: { n: 0, z: "z".repeat(200) }, enter: [{ set: { n: grown } }] });
    assert.deepEqual([population.faulted(0), population.read("n")], [false, 0]);
  });

  it("drop a record that is the default of the map that it is copied to", () => {
    const params = {
      from: { map: { count: 0 }, initial: { a: { count: 1 }, b: { count: 2 } } },
      to: { map: { count: 1 } },
    };
    assert.deepEqual(start({ params, enter: [{ set: { to: "from" } }] }).read("to"), { b: { count: 2 } });
  });

  it("take [] for a list of any type", () => {
    const population = after({ add: { flags: true } }, { set: { flags: "[]", n: "chat == [] ? 1 : 0" } });
    assert.deepEqual([population.read("flags"), population.read("n")], [[], 1]);
  });

  it("may hold a number that is not finite in a condition, which stores nothing", () => {
    assert.equal(holds("highest([1 / n, 2]) > 9").holds, true);
    assert.throws(() => after({ set: { deck: "[1 / n]" } }), /would hold Infinity/);
  });

  it("draw by weight and shuffle evenly, from the instance's own stream", () => {
    const params = { ...PARAMS, seen: { map: "number" }, drawn: { map: "number", key: "number" } };
    const order = "seen['' + deck[0] + deck[1] + deck[2]]";
    const update = [
      { set: { deck: "shuffle([1, 2, 3])", [order]: `${order} + 1` } },
      { set: { n: "draw([0, 1, 3], d => d)", "drawn[n]": "drawn[n] + 1" } },
    ];
    const population = start({ params, update }, {}, { seed: 3 });
    for (let i = 0; i < 6000; i++) population.step();
    const counts = Object.values(population.read("seen"));
    assert.ok(counts.length === 6 && counts.every((count) => Math.abs(count - 1000) < 120), String(counts));
    assert.deepEqual(Object.keys(population.read("drawn")), ["1", "3"]);
    assert.ok(Math.abs(population.read("drawn")[3] - 4500) < 150);
  });

  it("travel in a trigger's fields and in tuning, each firing with its own", () => {
    const definition = {
      tuning: { prefix: "> ", prices: { map: "number", initial: { axe: 4 } } },
      triggers: [{ say: { text: "", times: 1, items: { list: "text" } } }],
      transitions: [
        {
          on: "say",
          do: [{ add: { chat: { said: "prefix + say.text + say.times + sum(say.items, i => prices[i])" } } }],
        },
      ],
    };
    const [population, restored] = [start(definition), start(definition)];
    population.tune("prefix", "# ");
    population.fire(0, "say", { text: "one", items: ["axe", "axe"] });
    population.fire(0, "say", { times: 2 });
    assert.throws(() => population.fire(0, "say", { text: "x".repeat(257) }), /"say.text" cannot have more than 256/);
    restored.restore(JSON.parse(JSON.stringify(population.snapshot())));
    for (const one of [population, restored]) {
      one.step();
      assert.deepEqual(
        one.read("chat").map(({ said }) => said),
        ["# one18", "# 20"],
      );
    }
  });

  it("are kept by name in a reload, whole even past a lower limit, unless their type has changed", () => {
    const population = after({ add: { chat: { who: "'Ada'", said: "'hi'" } } }, { set: { n: 4 } });
    const params = {
      deck: { list: "number", max: 1 },
      chat: { list: { said: "", at: 7 } },
      bag: { list: "text", initial: ["new"] },
      n: "text now",
      word: 1,
    };
    population.redefine(defineMachine({ id: "m", params }));
    const expected = [[3, 1, 2], [{ said: "hi", at: 7 }], ["new"], "text now", 1];
    assert.deepEqual(Object.keys(params).map(population.read), expected);
    population.restore(population.snapshot());
    assert.deepEqual(Object.keys(params).map(population.read), expected);
  });

  it("wake a sleeper when they change", () => {
    const population = start({ states: { a: { transitions: [{ to: "b", when: "has(bag, 'key')" }] }, b: null } });
    for (let i = 0; i < 3; i++) population.step();
    population.set(0, "bag", { key: 1 });
    population.step();
    assert.deepEqual(population.states(0), ["b"]);
  });

  it("leave an own action named add, remove or clear in charge", () => {
    const calls = [];
    start({ enter: [{ add: 1 }, "clear"] }, { actions: { add: (_, n) => calls.push(n), clear: () => calls.push(2) } });
    assert.deepEqual(calls, [1, 2]);
  });
});

describe("A condition that reaches something missing", () => {
  it("does not hold, even under not, and why not names it", () => {
    assert.deepEqual(holds("not (deck[n + 5] > 0)"), {
      holds: false,
      why: "needs deck[n (0) + 5], which is missing",
      reason: undefined,
    });
    assert.equal(holds("deck[5] > 0 or true").holds, false);
    assert.equal(holds("lowest(flags, f => 1)").why, "needs lowest(flags, f => 1), which is missing");
  });

  it("holds if or stops before it", () => assert.equal(holds("n == 0 or deck[5] > 0").reason, "n (0) == 0"));

  it("is explained with the values that it read", () => {
    assert.equal(holds("bag[word] > 0").why, 'needs bag[word ("stick")] (0) > 0');
    assert.equal(holds("size(deck) == 3 and word != 'axe'").reason, `size(deck) (3) == 3 and word ("stick") != 'axe'`);
  });
});

describe("The check of values and expressions", () => {
  it("refuses a value that nests without end", () => {
    const [list, map] = [[], {}];
    list.push(list);
    map.a = map;
    for (const set of [{ deck: list }, { bag: map }]) assert.match(problem({ enter: [{ set }] }), /nests too deep/);
  });

  it("says that an unknown word needs quotes where text is wanted", () => {
    for (const when of ["word == lantern", "has(bag, lantern)", "bag[lantern] > 0"])
      assert.match(problem({ transitions: [{ when }] }), /If it is text, write 'lantern'/);
  });

  it("says so before it names a param that is near", () => {
    assert.match(problem({ enter: [{ set: { word: "Ward" } }] }), /write "'Ward'"\. Or did you mean "word"\?$/);
    assert.match(problem({ transitions: [{ when: "has(bag, ward)" }] }), /write 'ward'\. Or did you mean "word"\?$/);
  });

  it("lists the functions for one that is unknown, unless one is near", () => {
    const calling = (name) => problem({ enter: [{ set: { n: `${name}(n)` } }] });
    assert.match(calling("number"), /function or guard "number"\. Use one of min, .* shuffle, in, or register it/);
    assert.match(calling("Flor"), /Did you mean "floor"\?$/);
  });

  const declaring = (value) => ({ params: { a: value } });
  const doing = (action) => ({ enter: [action] });
  const testing = (when) => ({ transitions: [{ when }] });
  for (const [definition, message] of [
    [declaring("12"), /looks like a number.*\{ text: "12" \}/],
    [declaring([1]), /Write \{ list: number, initial: \[1\] \}/],
    [declaring({ list: "numbr" }), /Write number, boolean, text/],
    [declaring({ list: { list: "number" } }), /nests too deep/],
    [declaring({ map: { a: [] } }), /nests too deep/],
    [declaring({ list: "number", maxx: 1 }), /Did you mean "max"/],
    [declaring({ list: "number", max: 10_001 }), /from 1 to 10000/],
    [declaring({ list: "number", max: 1, initial: [1, 2] }), /more than 1 elements/],
    [declaring({ map: "number", key: "boolean" }), /Unknown type of key/],
    [doing({ set: { word: "axe" } }), /quotes of its own: write "'axe'"/],
    [doing({ set: { word: "Hello there!" } }), /quotes of its own/],
    [doing({ set: { n: "word" } }), /"word" is text, not a number/],
    [doing({ set: { "size(deck)": 1 } }), /cannot be changed/],
    [doing({ add: { bag: 1 } }), /add appends to a list.*bag\[key\]/],
    [doing({ add: { chat: { woh: "word" } } }), /Did you mean "who"/],
    [doing({ remove: { bag: 1 } }), /is a number, not text/],
    [testing("bag[1] > 0"), /needs text/],
    [testing("deck.length > 0"), /Write size\(deck\)/],
    [testing("chat[0].sad == ''"), /Did you mean "said"/],
    [testing("word < 'b'"), /needs a number/],
    [testing("n => 5"), /To compare, write >=/],
    [testing("sum(bag) > 0"), /needs an arrow function/],
    [testing("size(filter(deck, d => d)) > 0"), /needs true or false/],
    [testing("draw(deck) > 0"), /draw can be used only in actions/],
    [testing("hihgest(deck) > 0"), /Did you mean "highest"/],
    [testing("count(deck, d => d > 1) > 0"), /no "count" that takes an arrow function.*size\(filter/],
    [testing("n.hp > 0"), /Only in a game/],
    [{ transitions: [{ after: "word" }] }, /is text, not a time/],
  ]) {
    it(`refuses ${JSON.stringify(definition)}`, () => assert.match(problem(definition), message));
  }
});
