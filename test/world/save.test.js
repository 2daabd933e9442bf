import assert from "node:assert/strict";
import { join } from "node:path";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import { DamagedSave, hashWorld, readSave } from "../../dist/src/world/internal.js";
import { seal } from "../../dist/src/world/save/format.js";
import { ROOT } from "../support/files.js";
import { seeded } from "../support/generated/random.js";
import { assertSameFuture, finish, poolsIn, layOutAgain } from "../support/saves.js";
import { smallGame, steps } from "../support/games/small-game.js";

const CODE = `
export const behaviours = {
  Tally: class {
    count = 0;
    onUpdate(self) { if (++this.count % 10 === 0) self.set("tally", this.count); }
  },
};
export const tasks = { lookUp: async () => ({}) };
`;

const counting = (trigger, param, by = 1) => ({ on: trigger, do: [{ set: { [param]: `${param} + ${by}` } }] });

/** It has some of everything that a save holds. */
const BUSY = {
  world: "top",
  aim: true,
  rewind: "500ms",
  rows: Array(5).fill(".".repeat(10)),
  buttons: { fire: ["KeyJ"] },
  code: CODE,
  match: "match.json",
  files: {
    "match.json": JSON.stringify({
      id: "match",
      params: { round: 0 },
      states: {
        play: { transitions: [{ to: "rest", after: "0.3s" }] },
        rest: {
          enter: [
            { set: { round: "round + 1" } },
            { send: { to: "clerk", trigger: "paid", with: { sum: "round" } } },
            { spawn: { kind: "spark", at: 1 } },
          ],
          transitions: [{ to: "play", after: "0.2s" }],
        },
      },
    }),
  },
  player: {
    machine: {
      params: { hp: 1000, moveX: 0, moveY: 0 },
      triggers: ["fire"],
      tuning: { pace: 120 },
      update: [{ move: "pace" }],
      any: [
        {
          on: "fire",
          cooldown: "0.1s",
          do: [{ strike: { damage: 1, reach: 40, around: true } }, { shoot: { damage: 1, speed: 200, range: 200 } }],
        },
      ],
      states: { run: {} },
    },
  },
  npcs: {
    runner: {
      machine: {
        params: { hp: 1000, wallAhead: false },
        tuning: { pace: 200 },
        states: {
          run: {
            enter: ["turn", { walk: "pace" }],
            transitions: [
              { to: "rest", when: "wallAhead" },
              { to: "rest", after: "1s..3s" },
            ],
          },
          rest: { transitions: [{ to: "run", after: "0.1s" }] },
        },
      },
    },
    door: { machine: { params: { solid: true }, states: { shut: {} } }, team: "neutral" },
    rug: {
      machine: {
        params: { steps: 0 },
        triggers: [{ touch: { other: 0 } }],
        any: [counting("touch", "steps")],
        states: { flat: {} },
      },
      team: "neutral",
      width: 100,
      height: 100,
    },
    spark: {
      machine: { states: { lit: { transitions: [{ after: "0.8s", to: "out" }] }, out: { enter: ["despawn"] } } },
    },
    clerk: {
      machine: {
        params: { tally: 0, gold: 0, answers: 0 },
        triggers: [{ paid: { sum: 0 } }, "answered"],
        any: [counting("paid", "gold", "paid.sum"), counting("answered", "answers")],
        states: {
          ask: { invoke: { task: "lookUp", done: "answered" }, transitions: [{ to: "count", after: "1.5s" }] },
          count: { behaviour: "Tally", transitions: [{ to: "ask", after: "1s" }] },
        },
      },
    },
  },
  spawns: [
    { kind: "player", x: 100, y: 96 },
    ...[40, 80, 96, 130].map((y) => ({ kind: "runner", x: y, y })),
    { kind: "door", x: 240, y: 96 },
    { kind: "rug", x: 100, y: 130 },
    { kind: "clerk", x: 20, y: 40 },
  ],
};

/** Players who join, change what they hold every few ticks, and fire whatever `commands` gives. */
function randomScript({ data }, seatings, ticks, commands = () => []) {
  const random = seeded(ticks);
  const held = seatings.map(() => ({}));
  const script = seatings.map((seating, seat) => (world) => world.join(`p${seat}`, seating));
  for (let tick = 0; tick < ticks; tick++) {
    const frames = held.map((frame, seat) => {
      if (random.chance(0.06)) Object.assign(frame, { moveX: random.pick([-1, 0, 1, 1]), moveY: random.below(3) - 1 });
      if (random.chance(0.3))
        Object.assign(frame, { buttons: 2 * random.below(2 ** (data.buttons.length - 1)), aim: random.below(360) });
      return [`p${seat}`, { ...frame, moment: Math.max(0, 8 * tick - 75) }];
    });
    const fired = commands(random, tick);
    script.push((world) => {
      for (const command of fired) world.fire(...command);
      world.step(frames);
    });
  }
  return script;
}

describe("A saved world", () => {
  let busy;
  before(async () => {
    const rules = await smallGame(BUSY);
    const script = randomScript(rules, [{}, {}], 200);
    script.splice(20, 0, (world) => world.tune("runner", "pace", 260));
    busy = { rules, options: { seed: 3 }, script };
  });

  it("has the same future, whatever the tick", () => {
    for (const every of [1, 7, 64]) assertSameFuture(busy, every);
  });

  it("has the same future if its rows and bodies were laid out in another way", () => {
    assertSameFuture(busy, 7, layOutAgain);
  });

  const kindIn = (saved, name) => saved.kinds.find((kind) => kind.name === name);
  const inEachPool = (edit) => (saved) => poolsIn(saved).forEach(edit);
  const LOSSES = {
    "how far sleepers have walked": inEachPool((pool) => (pool.movedThrough = 0)),
    "who is awake": inEachPool(({ awake }) => awake.fill(0)),
    shots: (saved) => (saved.effects = saved.effects.filter(({ type }) => type !== "shot")),
    "queued events": inEachPool(({ machines }) => (machines.firings = [])),
    "the last ref": (saved) => (saved.lastRef += 1),
    tuning: inEachPool(({ machines }) => (machines.tuning = [])),
    "random streams": (saved) => {
      const { legend, pool } = kindIn(saved, "runner");
      for (let at = legend.draws; at < pool.machines.rows.length; at += legend.rowWords) pool.machines.rows[at] = 0;
    },
    "rewind history": (saved) => (saved.rewind.sights = []),
    "the match": (saved) => (saved.kinds = saved.kinds.filter(({ name }) => name !== "match")),
    "behaviours' fields": inEachPool(({ machines }) => (machines.fields = [])),
    "solid blocks": (saved) => (saved.blocks = []),
    touches: (saved) => (saved.touches = []),
    "tasks under way": (saved) => (kindIn(saved, "clerk").pool.machines.finishedTasks = [[0, "ask", "lookUp"]]),
    "which tasks have finished": inEachPool(({ machines }) => (machines.finishedTasks = [])),
    "held buttons": inEachPool(({ frame }) => (frame.buttons = 0)),
  };
  for (const [what, lose] of Object.entries(LOSSES)) {
    it(`has another future without ${what}`, () => {
      assert.throws(() => assertSameFuture(busy, 7, lose), /It differs in tick/);
    });
  }

  const ready = (players) => (_, tick) => (tick === 5 ? players.map((player) => [player, "ready"]) : []);
  const diceMove = (random) => {
    const bid = { quantity: 1 + random.below(8), face: 2 + random.below(5) };
    return [[`p${random.below(2)}`, ...random.pick([["ready"], ["liar"], ["bid", bid], ["bid", bid]])]];
  };
  const SHIPPED = {
    arena: { seatings: [{}, {}], options: { npcs: 300 } },
    raid: { seatings: [{ kind: "knight" }, { kind: "mage", name: "Ada" }], commands: ready(["p0", "p1"]) },
    skirmish: { seatings: [{}, {}, {}, {}] },
    horde: { seatings: [{}, {}] },
    dice: { seatings: [{}, {}], commands: diceMove },
  };
  for (const [name, { seatings, options, commands }] of Object.entries(SHIPPED)) {
    it(`of ${name} has the same future`, async () => {
      const rules = await loadGame(join(ROOT, "rooms", name));
      const game = { rules, options: { seed: 1, ...options }, script: randomScript(rules, seatings, 900, commands) };
      const world = assertSameFuture(game, 23);
      assert.ok(world.moves > 20, `only ${world.moves} moves`);
      const copy = World.restore(rules, world.save(), { takeJob() {} });
      const shown = (one) => [
        one.match,
        Array.from(one.entities(), ({ id, name, team, states }) => [id, name, team, states]),
      ];
      assert.deepEqual(shown(copy), shown(world));
    });
  }

  it("runs a task that was under way again, and takes its result", async () => {
    const bytes = steps(new World(busy.rules, { takeJob() {} }), 3).save();
    const world = World.restore(busy.rules, bytes);
    await new Promise(setImmediate);
    assert.equal(steps(world, 1).entity("clerk-0").params.answers, 1);
  });

  it("keeps infinities, and a game's own data whatever its keys", async () => {
    const legend = { "#": "wall", "@": ["Int32Array", 0, 1], inner: { "@": 0 } };
    const machine = { params: { far: 0 }, states: { a: { enter: [{ draw: legend }], update: ["fail"] } } };
    const code = "export const actions = { draw() {}, fail() { throw new Error('no'); } };";
    const rules = await smallGame({ npcs: { map: { machine } }, spawns: [{ kind: "map", x: 64, y: 128 }], code });
    const world = steps(new World(rules, { onFault() {} }), 1);
    world.set("map-0", "far", -Infinity);
    const copy = World.restore(rules, world.save());
    assert.equal(copy.entity("map-0").params.far, -Infinity);
    // It would be thawed if its definition were taken for another.
    assert.equal(hashWorld(copy), hashWorld(world));
  });

  it("has the machines that it runs, in each save, whatever their text", async () => {
    const gameSaying = (motto) => smallGame({ npcs: { herald: { machine: { params: { motto } } } } });
    const mottoIn = (bytes) => finish(readSave(bytes)).game.kinds.at(-1).definition.params.motto;
    const world = new World(await gameSaying('{"@":0} $&'));
    assert.deepEqual([world.save(), world.save()].map(mottoIn), Array(2).fill('{"@":0} $&'));
    world.redefine(await gameSaying("edited"));
    assert.equal(mottoIn(world.save()), "edited");
  });

  it("is refused during a step, and for a behaviour's field that is not plain data", async () => {
    const code = `export const behaviours = { Hoard: class { onUpdate() { this.seen = new Map(); } } };`;
    const world = new World(await smallGame({ player: { machine: { states: { a: { behaviour: "Hoard" } } } }, code }));
    world.join("ada");
    world.step([["ada", {}]], () => assert.throws(() => world.save(), /cannot be called during a step/));
    assert.throws(() => world.save(), /The field "seen" is a Map, and only plain data can be saved/);
  });
});

describe("The bytes of a save", () => {
  let rules, bytes;
  before(async () => {
    rules = await smallGame({});
    const world = new World(rules);
    world.join("ada");
    bytes = world.save();
  });
  const assertDamaged = (given, message) =>
    assert.throws(
      () => World.restore(rules, given),
      (error) => error instanceof DamagedSave && message.test(error.message),
    );

  it("are refused when cut short anywhere, or too long", () => {
    for (let length = 0; length < bytes.length; length++)
      assertDamaged(bytes.subarray(0, length), length < 4 ? /not a saved world/ : /cut short/);
    for (const extra of [1, 8]) assertDamaged(Buffer.concat([bytes, Buffer.alloc(extra)]), /cut short or damaged/);
  });

  it("are refused as damaged with any bit of the header flipped, or bits elsewhere", () => {
    const random = seeded(1);
    const anyBit = () => random.below(8 * bytes.length);
    const ofHeader = Array.from({ length: 8 * 24 }, (_, bit) => [bit]);
    const elsewhere = Array.from({ length: 1000 }, (_, i) => new Set(Array.from({ length: 1 + (i % 3) }, anyBit)));
    for (const bits of [...ofHeader, ...elsewhere]) {
      const flipped = bytes.slice();
      for (const bit of bits) flipped[bit >> 3] ^= 1 << (bit & 7);
      assertDamaged(flipped, /damaged|not a saved world/);
    }
  });

  it("are not called damaged when they are of a newer format", () => {
    const newer = bytes.slice();
    newer[4] = 3;
    assert.throws(
      () => World.restore(rules, finish(seal(newer))),
      (error) =>
        !(error instanceof DamagedSave) && /has format 3; this release reads formats 1 to 2\.$/.test(error.message),
    );
  });

  it("are refused when they are something else", () => {
    assertDamaged(Buffer.from('{ "recording": "tickstate" }'), /not a saved world/);
    for (const given of [undefined, "TSWD", bytes.buffer, [...bytes]])
      assert.throws(() => World.restore(rules, given), /Give the Uint8Array that save\(\) returned/);
  });

  it("are read from a Buffer at any offset", () => {
    const shifted = Buffer.concat([Buffer.alloc(3), bytes]).subarray(3);
    assert.equal(World.restore(rules, shifted).entity("ada").x, 32);
  });
});
