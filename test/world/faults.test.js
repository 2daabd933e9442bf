import assert from "node:assert/strict";
import { defineMachine, Population } from "tickstate/fsm";
import { World } from "tickstate/world";
import { hashFormat1, hashWorld } from "../../dist/src/world/save/hash.js";
import { smallGame, steps } from "../support/games/small-game.js";

const at = (kind, x, y = 128) => ({ kind, x, y });
const doing = (...enter) => ({ machine: { states: { only: { enter } } } });
const DESPAWN = "export const actions = { vanish: (self) => self.despawn() };";
const mortal = {
  machine: { params: { hp: 1 }, any: [{ when: "hp <= 0", do: ["vanish"] }], states: { idle: {} } },
};

/** The names in the grid. It fails, and does not hang, on a list that is a ring. */
function indexed(world) {
  const names = [];
  world.searchNpcs({ left: 0, top: 0, right: 640, bottom: 160 }, (ref) => {
    assert.ok(names.push(world.byRef(ref).name) < 100, "a list has no end");
  });
  return names.sort();
}

describe("The message of a fault", () => {
  it("adds a full stop only to a cause that has no ending", () => {
    for (const [cause, expected] of [
      ["no", "no."],
      ["No.", "No."],
      ["No?", "No?"],
      ["No!", "No!"],
    ]) {
      const fail = () => assert.fail(cause);
      const population = new Population(defineMachine({ id: "m", update: ["fail"] }, { actions: { fail } }));
      let message;
      population.onFault((fault) => (message = fault.message));
      population.spawn();
      population.step();
      assert.ok(message.endsWith(`: ${expected} Moves: none.`), message);
    }
  });
});

describe("A sleeping walker", () => {
  it("stops at the wall while another of its kind tunes", async () => {
    const machine = {
      params: { tunes: false },
      tuning: { level: 0 },
      states: {
        choose: { instant: true, transitions: [{ to: "tuning", when: "tunes" }, { to: "walking" }] },
        walking: { enter: [{ walk: 300 }] },
        tuning: { update: ["raise"] },
      },
    };
    const game = await smallGame({
      npcs: { slime: { machine } },
      spawns: [at("slime", 300), { ...at("slime", 100), params: { tunes: true } }],
      code: 'export const actions = { raise: (self) => self.tune("level", self.tuning("level") + 1) };',
    });
    assert.equal(steps(new World(game), 200).entity("slime-0").x, 640 - 12);
  });
});

describe("An NPC that despawns", () => {
  const game = () =>
    smallGame({ npcs: { slime: mortal }, spawns: [at("slime", 100), at("slime", 110)], code: DESPAWN });

  it("is out of the index before another takes its id in the same tick and cell", async () => {
    const code = "export const actions = { vanish: (self) => self.despawn(), summon: () => globalThis.summon() };";
    const witch = { machine: { states: { wait: { transitions: [{ to: "done", do: ["summon"] }] }, done: {} } } };
    const spawns = [at("slime", 100), at("slime", 110), at("witch", 400)];
    const world = new World(await smallGame({ npcs: { slime: mortal, witch }, spawns, code }));
    globalThis.summon = () => world.spawn("slime", 1, 100, 128);
    world.set("slime-0", "hp", 0);
    steps(world, 3);
    delete globalThis.summon;
    assert.deepEqual(indexed(world), ["slime-0", "slime-1", "witch-0"]);
  });

  it("in a reload is out of the index before the next spawn", async () => {
    const before = await game();
    const world = new World(before);
    world.redefine(await smallGame({ npcs: { slime: doing("vanish") }, code: DESPAWN }));
    world.redefine(before);
    world.spawn("slime", 2, 100, 128);
    assert.deepEqual(indexed(steps(world, 2)), ["slime-0", "slime-1"]);
  });

  it("leaves nothing behind, however many have been spawned", async () => {
    const rules = await game();
    const world = new World(rules, { npcs: 0 });
    for (let n = 0; n < 5000; n++) {
      world.spawn("slime", 1, 100, 128);
      world.set("slime-0", "hp", 0);
      world.step();
    }
    assert.deepEqual(
      [world.npcCount, world.context.spawns.length, Object.keys(world.refs.handles.pages).length],
      [0, 3, 0],
    );
  });

  it("keeps its ref for ever, though its name is used again", async () => {
    const world = new World(await game());
    world.join("ada");
    world.set("slime-0", "hp", 0);
    steps(world, 1).spawn("slime", 1, 100, 128);
    const refs = Object.fromEntries([...world.entities()].map(({ id, ref }) => [id, ref]));
    assert.deepEqual(refs, { ada: 3, "slime-0": 4, "slime-1": 2 });
    assert.equal(world.byRef(1), undefined);
  });
});

describe("A sleeper that is despawned from outside", () => {
  it("runs its exit actions where it is", async () => {
    const machine = { states: { walk: { enter: [{ walk: 20 }], exit: ["note"] } } };
    const code = "export const actions = { note(self) { globalThis.leftAt = self.owner.x; } };";
    const world = steps(
      new World(await smallGame({ npcs: { slime: { machine } }, spawns: [at("slime", 99)], code })),
      30,
    );
    world.find("slime-0").population.despawn(0);
    assert.equal(globalThis.leftAt, 119);
    delete globalThis.leftAt;
  });
});

describe("A fault with no listener", () => {
  it("is thrown once its tick is whole", async () => {
    const bomb = { machine: { states: { wait: { transitions: [{ do: ["fail"] }] } } } };
    const code = 'export const actions = { fail() { throw new Error("boom"); } };';
    const npcs = { bomb, slime: doing({ walk: 30 }) };
    const world = new World(await smallGame({ npcs, spawns: [at("bomb", 99), at("slime", 99)], code }));
    assert.throws(() => world.step(), /boom/);
    assert.equal(world.entity("slime-0").x, 100);
  });
});

describe("The hash", () => {
  const slime = {
    machine: { tuning: { speed: 1 }, triggers: ["poke"], states: { a: { enter: [{ walk: "speed * 30" }] } } },
  };
  const CHANGES = {
    tuning: ({ population }) => population.tune("speed", 2),
    "a trigger": ({ population }) => population.fire(0, "poke"),
    "the count of draws": ({ population }) => population.store.draw(0),
    goal: ({ pool }) => (pool.body(0).goalX = 500),
    homeX: ({ pool }) => pool.body(0).homeX++,
  };

  for (const [name, change] of Object.entries(CHANGES)) {
    it(`changes with ${name}, and that of format 1 does not`, async () => {
      const world = steps(new World(await smallGame({ npcs: { slime }, spawns: [at("slime", 100)] })), 3);
      const [full, first] = [hashWorld(world), hashFormat1(world)];
      change(world.find("slime-0"));
      assert.deepEqual([hashWorld(world) === full, hashFormat1(world) === first], [false, true]);
    });
  }
});

describe("Numbers out of range", () => {
  async function walkTo(x) {
    const code = `export const actions = { go: (self) => self.owner.walkTo(${x}, 300) };`;
    const faults = [];
    const game = await smallGame({ npcs: { slime: doing("go") }, spawns: [at("slime", 300)], code });
    const world = new World(game, { onFault: (_, { error }) => faults.push(error.message) });
    return [steps(world, 60).entity("slime-0").x, ...faults];
  }

  it("send a walker to that end of the world, or are a fault", async () => {
    assert.deepEqual(await walkTo(Infinity), [628]);
    assert.deepEqual(await walkTo(2 ** 32), [628]);
    assert.deepEqual(await walkTo(-Infinity), [12]);
    assert.deepEqual(await walkTo(NaN), [300, "walkTo was given NaN for x"]);
  });

  it("leave no speed in one that jumps into the floor", async () => {
    const game = await smallGame({ npcs: { slime: doing({ jump: -30000 }) }, spawns: [at("slime", 99)] });
    const { y, vy } = steps(new World(game), 2).find("slime-0").pool.body(0);
    assert.deepEqual({ y, vy }, { y: 128, vy: 0 });
  });

  it("stop a clock at its limit, with the cause", async () => {
    const population = new Population(defineMachine({ id: "m", states: { a: {} } }));
    population.restore({ ...population.snapshot(), tick: 2 ** 31 - 3 });
    population.step();
    assert.throws(() => population.step(), /limit of 2147483646 ticks/);
    const world = Object.assign(new World(await smallGame({})), { tick: 2 ** 31 - 2 });
    assert.throws(() => world.step(), /limit of 2147483646 ticks/);
  });
});

describe("The first rules and today's", () => {
  const inBoth = (measure) => Promise.all([1, undefined].map(measure));

  it("differ in whether a jump is as high at every tick rate", async () => {
    const height = async (rulesVersion, tickRate) => {
      const npcs = { frog: doing({ jump: 250 }) };
      const world = new World(await smallGame({ tickRate, gravity: 900, npcs, spawns: [at("frog", 99)] }), {
        rulesVersion,
      });
      return Math.max(...Array.from({ length: tickRate }, () => 128 - steps(world, 1).entity("frog-0").y));
    };
    assert.deepEqual(
      await inBoth((rulesVersion) => Promise.all([20, 30, 60, 120].map((rate) => height(rulesVersion, rate)))),
      [
        [34, 34, 33, 29],
        [35, 35, 35, 35],
      ],
    );
  });

  it("differ in whether a small, fast walker can step over a ledge", async () => {
    const rows = ["........", "........", "........", "........", ".######."];
    const machine = {
      params: { ledgeAhead: false },
      states: { walk: { enter: [{ walk: 400 }], transitions: [{ when: "ledgeAhead", do: ["turn"] }] } },
    };
    const fallers = async (rulesVersion) => {
      const spawns = Array.from({ length: 14 }, (_, i) => at("mouse", 100 + i));
      const world = new World(await smallGame({ rows, npcs: { mouse: { width: 12, machine } }, spawns }), {
        rulesVersion,
      });
      const fallen = new Set();
      for (let tick = 0; tick < 200; tick++) {
        for (const { id, y } of steps(world, 1).entities()) if (y > 128) fallen.add(id);
      }
      return fallen.size > 0;
    };
    assert.deepEqual(await inBoth(fallers), [true, false]);
  });

  it("differ in how far up an NPC with no zone senses", async () => {
    const rows = [".....", ".....", "##...", ".....", ".....", ".....", ".....", "#####"];
    const npcs = { owl: { machine: { params: { hasTarget: false }, states: { a: {} } } } };
    const senses = async (rulesVersion) => {
      const world = new World(await smallGame({ rows, npcs, spawns: [at("player", 32, 64), at("owl", 99, 224)] }), {
        rulesVersion,
      });
      world.join("ada");
      return steps(world, 1).find("owl-0").population.get(0, "hasTarget");
    };
    assert.deepEqual(await inBoth(senses), [false, true]);
  });

  it("differ in whether a player's seed singles out the room's", async () => {
    const distinct = async (rulesVersion) => {
      const game = await smallGame({});
      const seeds = Array.from({ length: 600 }, (_, seed) => {
        const world = new World(game, { seed, rulesVersion });
        world.join("ada");
        return world.find("ada").population.snapshot().seed;
      });
      return new Set(seeds).size === seeds.length;
    };
    assert.deepEqual(await inBoth(distinct), [true, false]);
  });

  it("differ in the order of effects: by their type, or by the refs of their doers", async () => {
    const npcs = {
      archer: doing({ shoot: { damage: 1, speed: -600, range: 99 } }),
      brute: doing({ strike: { damage: 10, reach: 99, around: true } }),
    };
    const losses = async (rulesVersion) => {
      const player = { machine: { params: { hp: 100 }, states: { idle: {} } } };
      const world = new World(await smallGame({ player, npcs, spawns: [at("archer", 50), at("brute", 60)] }), {
        rulesVersion,
      });
      world.join("ada");
      const lost = [];
      world.find("ada").population.onParam(({ from, to }) => lost.push(from - to));
      world.step();
      return lost;
    };
    assert.deepEqual(await inBoth(losses), [
      [10, 1],
      [1, 10],
    ]);
  });

  it("differ in whether refs skip the byte 255", async () => {
    const lastRef = async (rulesVersion) => {
      const game = await smallGame({ npcs: { rock: {} }, spawns: [at("rock", 99)] });
      return new World(game, { npcs: 255, rulesVersion }).entity("rock-254").ref;
    };
    assert.deepEqual(await inBoth(lastRef), [256, 255]);
  });
});

describe("A room file's edition", () => {
  it("may be left out or be 2, and the game is the same", async () => {
    const [without, written] = await Promise.all([smallGame({}), smallGame({ edition: 2 })]);
    assert.deepEqual({ ...without.data, name: "" }, { ...written.data, name: "" });
  });

  for (const edition of [1, 3]) {
    it(`is refused if it is ${edition}, with the upgrade step`, () =>
      assert.rejects(smallGame({ edition }), /room.json:[0-9]+: .*expected 2, or no such line.*CHANGELOG.md/s));
  }
});
