import assert from "node:assert/strict";
import fc from "fast-check";
import { World } from "tickstate/world";
import { whyNot } from "../../dist/src/fsm/internal.js";
import { arbitraryGame } from "../support/generated/arbitrary-game.js";
import { playWorld } from "../support/generated/play-game.js";
import { forAll } from "../support/generated/properties.js";
import { smallGame, steps } from "../support/games/small-game.js";

const at = (kind, x, params) => ({ kind, x, y: 128, params });
const waiting = (when, more) => ({
  machine: { ...more, states: { wait: { transitions: [{ to: "done", when }] }, done: null } },
});
const stateOf = (world, name) => world.entity(name).states[0];

describe("What is read of others", () => {
  it("is, in any game, what a list of all entities showed as the tick began", async () => {
    const probe = {
      all: "filter(enemies, e => true)",
      near: "near(140)",
      close: "near(90, allies)",
      xs: "sum(ant, a => a.x + a.y)",
      hp: "sum(players, p => p.hp) + sum(bat, b => in(b.s1) ? 1 : 0)",
    };
    let probes = 0;
    await forAll(
      arbitraryGame.filter(({ data }) => data.kinds.length > 3),
      30,
      (game) => {
        // Code that spawns at once, and reloads, begin a tick's reading afresh.
        const plain = JSON.parse(JSON.stringify(game).replace(/"spawnOne"/g, '"nothing"'));
        plain.script = plain.script.filter(({ command }) => command.op !== "reload");
        for (const { definition } of plain.data.kinds.slice(0, -1)) {
          definition.params.hp ??= 20;
          definition.update = [...(definition.update ?? []), { probe }];
        }
        let all, failure;
        const beforeTick = (world) =>
          (all = [...world.entities()]
            .sort((a, b) => a.ref - b.ref)
            .map((one) => ({ ...one, isIn: world.find(one.id).population.in(world.find(one.id).id, "s1") })));
        const onProbe = ({ ref, team, x, y }, values) => {
          const square = (other) => (other.x - x) ** 2 + (other.y - y) ** 2;
          const near = (radius) =>
            all
              .filter((other) => other.ref !== ref && square(other) <= radius ** 2)
              .sort((a, b) => square(a) - square(b));
          const sum = (kind, of) => all.filter((one) => one.kind === kind).reduce((total, one) => total + of(one), 0);
          const refs = (list) => list.map((one) => one.ref);
          const expected = {
            all: refs(all.filter((other) => other.team !== team && ![other.team, team].includes("neutral"))),
            near: refs(near(140)),
            close: refs(near(90).filter((other) => other.team === team)),
            xs: sum("ant", (one) => one.x + one.y),
            hp: sum("player", (one) => one.hp) + sum("bat", (one) => Number(one.isIn)),
          };
          probes++;
          if (JSON.stringify(values) !== JSON.stringify(expected)) failure ??= [values, expected];
        };
        playWorld(plain, { beforeTick, onProbe });
        if (failure) assert.deepEqual(...failure);
      },
    );
    assert.ok(probes > 5000);
  });

  it("is the same in a crowd, where each group has a grid of its own", async () => {
    const machine = {
      params: { n: 0 },
      enter: [{ walk: "random(-90, 90)" }],
      update: [{ set: { n: "sum(near(20, ant), a => a * a)" } }],
    };
    const world = new World(await smallGame({ npcs: { ant: { machine } }, spawns: [at("ant", 300)] }), { npcs: 0 });
    world.spawn("ant", 400, 300, 128);
    for (let tick = 0; tick < 4; tick++) {
      const before = [...world.entities()];
      world.step();
      for (const { id, ref, x } of before) {
        const near = before.filter((other) => other.ref !== ref && Math.abs(other.x - x) <= 20);
        assert.equal(
          world.entity(id).params.n,
          near.reduce((sum, other) => sum + other.ref ** 2, 0),
        );
      }
    }
  });

  for (const [when, change] of [
    ["target.hp < 5", (world) => world.set("ada", "hp", 4)],
    ["in(target.down)", (world) => world.fire("ada", "fall")],
    ["target.bag.key > 0 and target.name == 'Ada'", (world) => world.set("ada", "bag", { key: 1 })],
    ["size(players) > 1", (world) => world.join("bo")],
    ["sum(ant, a => a.n) > 0", (world) => world.set("ant-19", "n", 1)],
    ["size(filter(ant, a => a.team == 'heroes')) > 0", (world) => world.fire("ant-19", "turn")],
  ]) {
    it(`lets a sleeper sleep on ${when}, and wakes it`, async () => {
      const player = {
        machine: {
          params: { hp: 9, bag: { map: "number" } },
          triggers: ["fall"],
          states: { up: { transitions: [{ to: "down", on: "fall" }] }, down: null },
        },
      };
      const ant = {
        machine: { params: { n: 0 }, triggers: ["turn"], transitions: [{ on: "turn", do: [{ team: "heroes" }] }] },
      };
      const spawns = [at("guard", 100), ...Array.from({ length: 20 }, () => at("ant", 600))];
      const game = await smallGame({ player, npcs: { guard: waiting(when), ant }, spawns });
      assert.ok(!game.warnings.some(({ message }) => message.includes('"bag"') && when.includes("bag")));
      const world = new World(game);
      world.join("ada", { name: "Ada" });
      steps(world, 5);
      assert.deepEqual([stateOf(world, "guard-0"), world.find("guard-0").pool.driver.isDue(0)], ["wait", false]);
      change(world);
      steps(world, 2, [["ada", {}]]);
      assert.equal(stateOf(world, "guard-0"), "done");
    });
  }

  it("shows a newcomer its spawner, even one that went in the same tick", async () => {
    const slime = {
      machine: { params: { mass: 8 }, update: [{ spawn: { kind: "blob" } }, { set: { mass: 0 } }, "despawn"] },
    };
    const blob = {
      machine: { params: { mass: 0, of: "" }, enter: [{ set: { mass: "spawner.mass / 2", of: "spawner.name" } }] },
    };
    const world = steps(new World(await smallGame({ npcs: { slime, blob }, spawns: [at("slime", 100)] })), 1);
    assert.deepEqual(world.entity("blob-0").params, { mass: 4, of: "slime-0" });
  });

  it("lets one sleep on a list that holds a division by zero", async () => {
    const guard = waiting("has([1 / n], 5)", { params: { n: 0 } });
    const world = steps(new World(await smallGame({ npcs: { guard }, spawns: [at("guard", 100)] })), 5);
    world.set("guard-0", "n", 0.2);
    assert.equal(stateOf(steps(world, 1), "guard-0"), "done");
  });

  it("says in why not which ref was missing", async () => {
    const game = await smallGame({
      player: { machine: { params: { hp: 1 } } },
      npcs: { guard: waiting("target.hp > 0") },
      spawns: [at("guard", 100)],
    });
    const { population } = steps(new World(game), 1).find("guard-0");
    assert.deepEqual(whyNot(population, 0)[0].why, ["needs target.hp, which is missing with target (0)"]);
  });

  it("meets a limit when filter is nested over a large group, and the tick ends", async () => {
    const machine = {
      params: { n: 0 },
      update: [{ set: { n: "size(filter(ant, a => size(filter(ant, b => b > a)) > 0))" } }],
    };
    const warnings = [];
    const game = await smallGame({ npcs: { ant: { machine } }, spawns: [at("ant", 300)] });
    const world = steps(new World(game, { npcs: 6000, onWarning: (message) => warnings.push(message) }), 2);
    assert.deepEqual([world.entity("ant-5").params.n, warnings.length], [0, 1]);
    assert.match(warnings[0], /In "ant", size\(filter.* more elements/);
  });

  for (const [settings, message] of [
    [
      { npcs: { guard: waiting("target.hpp > 0", { params: { hp: 1 } }) } },
      /guard.json:\d+: .*No kind has the param "hpp". Did you mean "hp"/,
    ],
    [
      { objects: [{ name: "self", x: 9, y: 9 }], npcs: { a: { machine: { enter: [{ teleport: "self" }] } } } },
      /"self" .*own ref/,
    ],
    [{ npcs: { guard: waiting("in(target.idel)") } }, /No kind has the state "idel". Did you mean "idle"/],
    [{ npcs: { guard: waiting("size(near(9, gaurd)) > 0") } }, /Unknown group "gaurd". Did you mean "guard"/],
    [{ npcs: { guard: waiting("size(playrs) > 0") } }, /Did you mean "players"/],
    [
      { npcs: { a: waiting("target.w > 0", { params: { w: 1 } }), b: { machine: { params: { w: "x" } } } } },
      /a number in one kind and text in another/,
    ],
    [{ npcs: { a: { machine: { params: { hp: 1 }, enter: [{ set: { "target.hp": 0 } }] } } } }, /send it a trigger/],
    [
      {
        npcs: {
          a: { machine: { triggers: ["t"], enter: [{ send: { to: "lowest(allies, a => a.hpp)", trigger: "t" } }] } },
        },
      },
      /No kind has the param "hpp"/,
    ],
    [
      {
        match: "m.json",
        files: { "m.json": JSON.stringify({ id: "m", transitions: [{ when: "size(enemies) > 0" }] }) },
      },
      /The match has no body/,
    ],
  ]) {
    it(`is checked at load: ${message.source}`, () => assert.rejects(smallGame(settings), message));
  }
});

describe("A table", () => {
  const files = { "items.csv": "id,Price,rare\naxe,3,\nbow,,TRUE\n", "levels.csv": "level,xp\n1,10\n2,30\n" };
  const reading = (expression, more = files) =>
    smallGame({
      files: more,
      tables: { items: "items.csv", levels: "levels.csv" },
      npcs: { ant: { machine: { params: { n: -1, item: "cat" }, update: [{ set: { n: expression } }] } } },
      spawns: [at("ant", 100)],
    });

  for (const [expression, value] of [
    ["items.axe.price + items['bow'].PRICE", 3],
    ["items[item].price", -1],
    ["size(filter(items, i => items[i].rare)) + (has(items, item) ? 10 : 0)", 1],
    ["highest(levels, l => levels[l].xp) * levels[1].xp", 20],
  ]) {
    it(`gives ${value} for ${expression}`, async () =>
      assert.equal(steps(new World(await reading(expression)), 1).entity("ant-0").params.n, value));
  }

  it("has its columns and literal keys checked at load", async () => {
    await assert.rejects(reading("items.axe.prise"), /Unknown column of items "prise". Did you mean "[pP]rice"/);
    await assert.rejects(reading("items.ax.price"), /Unknown row of items "ax". Did you mean "axe"/);
    await assert.rejects(reading("levels[3].xp"), /Unknown row of levels 3/);
  });

  it("is replaced in a reload, and a world saved afterwards goes on with it", async () => {
    const world = new World(await reading("items.axe.price"));
    world.redefine(await reading("items.axe.price", { ...files, "items.csv": "id,price\naxe,8\n" }));
    assert.equal(steps(world, 1).entity("ant-0").params.n, 8);
    world.set("ant-0", "n", 0);
    assert.equal(steps(World.restore(world.rules, world.save()), 1).entity("ant-0").params.n, 8);
  });
});

describe("An exchange", () => {
  const AMOUNTS = { map: "number" };
  const trader = {
    params: {
      hp: 5,
      gold: 10,
      bag: { map: "number", initial: { axe: 1 }, max: 2 },
      name: "x",
      told: { list: { other: 0, ok: false } },
    },
    triggers: [
      { trade: { to: 0, give: AMOUNTS, take: AMOUNTS } },
      { sell: { to: 0, item: "" } },
      "go",
      { exchanged: { other: 0, ok: false } },
    ],
    transitions: [
      { on: "trade", do: [{ exchange: { with: "trade.to", give: "trade.give", take: "trade.take" } }] },
      { on: "sell", do: [{ exchange: { with: "sell.to", give: { "bag[sell.item]": 1 }, take: { gold: 10 } } }] },
      { on: "go", do: ["despawn"] },
      { on: "exchanged", do: [{ add: { told: { other: "exchanged.other", ok: "exchanged.ok" } } }] },
    ],
  };
  let game;
  before(
    async () =>
      (game = await smallGame({
        npcs: { ant: { machine: trader } },
        spawns: [100, 200, 300].map((x) => at("ant", x)),
      })),
  );
  const holdings = (world) => [...world.entities()].map(({ params: { gold, bag } }) => ({ gold, bag }));
  const told = (world, id) => world.entity(`ant-${id}`).params.told;

  it("moves both sides at the end of the tick, and tells both", () => {
    const world = new World(game);
    world.fire("ant-0", "sell", { to: 2, item: "axe" });
    steps(world, 1);
    assert.deepEqual(holdings(world).slice(0, 2), [
      { gold: 20, bag: {} },
      { gold: 0, bag: { axe: 2 } },
    ]);
    steps(world, 1);
    assert.deepEqual(
      [told(world, 0), told(world, 1), told(world, 2)],
      [[{ other: 2, ok: true }], [{ other: 1, ok: true }], []],
    );
  });

  it("sells one sword once, to the first of two buyers in a tick", () => {
    const world = new World(game);
    for (const to of [2, 3]) world.fire("ant-0", "sell", { to, item: "axe" });
    steps(world, 2);
    assert.deepEqual(
      told(world, 0).map(({ ok }) => ok),
      [true, false],
    );
    assert.deepEqual(holdings(world)[2], { gold: 10, bag: { axe: 1 } });
  });

  for (const [cause, fields, prepare] of [
    ["the other has too little", { give: { "bag.axe": 1 }, take: { gold: 11 } }],
    ["an amount is negative", { give: { gold: -5 } }],
    [
      "a bag would be too full",
      { take: { "bag.bow": 1, "bag.cat": 1 } },
      (world) => world.set("ant-1", "bag", { bow: 1, cat: 1 }),
    ],
    ["a param is unknown", { give: { gold: 1, silver: 1 } }],
    ["a param is no amount", { give: { name: 1 } }],
    ["it is with itself", { to: 1, give: { gold: 1 } }],
    ["the other has never been", { to: 99, give: { gold: 1 } }],
    ["the sum would not show the amount", { take: { gold: 1 } }, (world) => world.set("ant-1", "gold", 1e18)],
  ]) {
    it(`changes nothing if ${cause}`, () => {
      const world = new World(game);
      prepare?.(world);
      const before = holdings(world);
      world.fire("ant-0", "trade", { to: 2, ...fields });
      steps(world, 2);
      assert.deepEqual([holdings(world), told(world, 0).map(({ ok }) => ok)], [before, [false]]);
    });
  }

  it("fails if the other goes in the same tick", () => {
    const world = new World(game);
    world.fire("ant-0", "trade", { to: 2, take: { gold: 1 } });
    world.fire("ant-1", "go");
    assert.deepEqual([told(steps(world, 2), 0), holdings(world)[0].gold], [[{ other: 2, ok: false }], 10]);
  });

  it("never makes or loses anything", () => {
    const amounts = fc.dictionary(
      fc.constantFrom("gold", "bag.axe", "bag.bow", "bag.__proto__"),
      fc.constantFrom(1, 1, 2, 0.1, -1, 1e300),
      { maxKeys: 2 },
    );
    const trades = fc.array(
      fc.record({ from: fc.nat(2), to: fc.nat(3), give: amounts, take: amounts, ticks: fc.nat(1) }),
      { size: "medium" },
    );
    return forAll(trades, 100, (script) => {
      const world = new World(game);
      world.set("ant-1", "bag", { bow: 3 });
      world.set("ant-2", "bag", JSON.parse('{"__proto__": 2, "axe": 1}'));
      for (const { from, ticks, ...fields } of script) {
        world.fire(`ant-${from}`, "trade", fields);
        steps(world, ticks);
      }
      const totals = new Map();
      for (const { gold, bag } of holdings(steps(world, 2))) {
        assert.ok(Object.keys(bag).length <= 2);
        for (const [key, amount] of [["gold", gold], ...Object.entries(bag)]) {
          assert.ok(amount >= 0);
          totals.set(key, (totals.get(key) ?? 0) + Math.round(amount * 10));
        }
      }
      assert.deepEqual(
        totals,
        new Map([
          ["gold", 300],
          ["axe", 20],
          ["bow", 30],
          ["__proto__", 20],
        ]),
      );
    });
  });
});
