import assert from "node:assert/strict";
import { write } from "../support/files.js";
import { smallFolder } from "../support/games/small-game.js";
import { openTable } from "../support/table.js";
import { times, until } from "../support/wait.js";

describe("The inspector", () => {
  let table, game, inspections;
  beforeEach(async () => {
    table = await openTable();
    game = await table.join();
    inspections = [];
    game.room.onMessage("inspection", (json) => inspections.push(JSON.parse(json)));
  });
  afterEach(() => table.close());

  it("tells a client without the token nothing, and does nothing for it", async () => {
    for (const token of ["wrong", "", null, {}]) {
      for (const op of ["open", "pause"])
        assert.deepEqual(await game.admin({ op }, token), { error: "This needs the admin token." });
    }
    await table.run([game, times(4)]);
    assert.deepEqual([inspections, game.paused, game.entities.has("guard-1")], [[], false, false]);
    const info = JSON.parse(await game.room.request("game"));
    assert.deepEqual(
      info.kinds.filter(({ definition }) => definition).map(({ name }) => name),
      ["player"],
    );
    assert.deepEqual(
      info.spawns.filter(({ x }) => x).map(({ kind }) => kind),
      ["player"],
    );
  });

  it("traces the selected entity alone, with reasons, and nothing once it is closed", async () => {
    const { transitions } = table.world.find("guard-0").population.store.listeners;
    assert.equal(transitions.hasListener(0), false);
    await game.admin({ op: "select", entity: "guard-0" });
    assert.deepEqual([transitions.hasListener(0), transitions.hasListener(1)], [true, false]);
    const traced = () => inspections.flatMap((inspection) => inspection.transitions);
    await table.runUntil(game, { moveX: 1 }, () => traced().some(({ to }) => to === "chase"));
    assert.match(traced().at(-1).reason, /^distance \(\d+\) < sight \(200\)$/);
    assert.deepEqual(inspections.at(-1).entity.active, ["guard", "chase"]);
    assert.equal(inspections.at(-1).entity.title, undefined);
    await game.admin({ op: "close" });
    assert.equal(transitions.hasListener(0), false);
  });

  it("pauses, steps one tick and resumes", async () => {
    const { tick } = table.world;
    const after = async (op) => (await game.admin({ op }), await table.step(4), table.world.tick - tick);
    assert.deepEqual(
      [await after("pause"), await after("step"), await after("step"), await after("resume")],
      [0, 1, 2, 6],
    );
  });

  it("steps a player in mid-jump as if there were no pause, with its buttons still held", async () => {
    const held = { moveX: 1, jump: true, charge: true };
    const twin = await table.join();
    const [mine, other] = [game, twin].map(
      ({ me }) =>
        () =>
          table.world.entity(me.id),
    );
    const pathOf = async (entity, step) => {
      const path = [];
      for (let tick = 0; tick < 12; tick++) {
        await step();
        const { x, y, states } = entity();
        path.push([x, y, states]);
      }
      return path;
    };
    await table.run([game, times(20)], [twin, times(20)]);
    await table.run([game, times(2)], [twin, times(2, held)]);
    const expected = await pathOf(other, () => table.run([game, [{}]], [twin, [held]]));
    await table.run([game, times(2, held)], [twin, times(2)]);
    await game.admin({ op: "pause" });
    const stepped = await pathOf(mine, async () => (await game.admin({ op: "step" }), table.step(30)));
    assert.deepEqual(stepped, expected);
    assert.equal(new Set(stepped.map(([, y]) => y)).size > 5, true);
  });

  it("finds any entity, in view or not, by id, name, kind or state", async () => {
    const ada = await table.join({ options: { name: "Ada Lovelace" } });
    table.world.set("guard-1", "hp", 0);
    await table.step(2);
    const find = async (text, more) =>
      (await game.admin({ op: "search", text, ...more })).found.flatMap(({ instances }) =>
        instances.map(({ name }) => name),
      );
    assert.equal(game.entities.has("guard-1"), false);
    for (const text of ["guard-1", "GUARD 1", "dead", "gua dea"]) assert.deepEqual(await find(text), ["guard-1"]);
    for (const text of ["lovelace", ada.me.id]) assert.deepEqual(await find(text), [ada.me.id]);
    assert.deepEqual(await find("", { kind: "guard", state: "dead" }), ["guard-1"]);
    assert.deepEqual(await find("guard"), ["guard-0", "guard-1", "guard-2", "guard-3"]);
    for (const text of ["guard-99", "guard-1 idle", "boar-1x"]) assert.deepEqual(await find(text), []);
  });

  it("says which values are times and which the room sets, and keeps an infinite one", async () => {
    await game.admin({ op: "select", entity: game.me.id });
    table.world.tune("guard", "sight", Infinity);
    await table.step(2);
    const { entity, kinds } = await until(() => inspections.at(-1));
    assert.equal(entity.title, "Player 1");
    const traitsOf = (fields, name) => fields.find((field) => field[0] === name)[2];
    const { tuning } = kinds.find(({ kind }) => kind === "guard");
    assert.deepEqual(
      [
        ...["idleMin", "reach", "sight"].map((name) => traitsOf(tuning, name)),
        ...["hp", "grounded", "charge"].map((name) => traitsOf(entity.params, name)),
      ],
      [{ isTime: true }, undefined, { text: "Infinity" }, undefined, { isReadOnly: true }, { isReadOnly: true }],
    );
  });

  it("spawns NPCs, counts them by state, and refuses a wrong edit with the cause", async () => {
    await game.admin({ op: "open" });
    await game.admin({ op: "spawn", kind: "robot", count: 50 });
    await table.step(2);
    const robots = (await until(() => inspections.at(-1))).kinds.find(({ kind }) => kind === "robot");
    assert.deepEqual([robots.count, robots.states.reduce((sum, [, count]) => sum + count, 0)], [52, 52]);
    assert.match(
      (await game.admin({ op: "tune", kind: "guard", name: "sigt", value: 1 })).error,
      /Did you mean "sight"/,
    );
    assert.match(
      (await game.admin({ op: "set", entity: "guard-0", param: "hp", value: true })).error,
      /takes a number/,
    );
    assert.match((await game.admin({ op: "spawn", kind: "guard", count: 1e9 })).error, /At most 10000/);
  });
});

describe("The inspector, in small games", () => {
  let table, game;
  const open = async (folder) => {
    table = await openTable({ folder });
    game = await table.join();
    game.room.onMessage("inspection", () => {});
  };
  afterEach(() => table.close());

  it("spawns in a game with no map", async () => {
    const room = { world: "none", player: { machine: "m.yaml" }, npcs: { robot: { machine: "m.yaml" } } };
    await open(write({ "room.json": JSON.stringify(room), "m.yaml": "id: m\nstates: { idle: {} }" }));
    const { inspector } = table.room.session;
    for (const count of [1, 10])
      assert.deepEqual(await inspector.handle("seatless", { op: "spawn", kind: "robot", count }), {});
    assert.equal(table.world.npcCount, 11);
  });

  it("spawns on the floor at a point that is in it", async () => {
    await open(smallFolder({ npcs: { rock: {} } }));
    for (const count of [1, 10]) await game.admin({ op: "spawn", kind: "rock", count, at: { x: 300, y: 140 } });
    await table.step(10);
    assert.deepEqual(
      times(11).map((_, id) => table.world.entity(`rock-${id}`).y),
      Array(11).fill(128),
    );
  });

  it("refuses a value that makes no sense, and keeps the old one", async () => {
    const tuning = { rest: "1s", power: 5, speed: 10 };
    const enter = [{ walk: "speed" }, { strike: { damage: "power", reach: 10 } }];
    const transitions = [{ to: "idle", reenter: true, after: "rest", when: "match.round > 9" }];
    const files = { "match.yaml": "id: match\nparams: { round: 0 }\nstates: { play: {} }" };
    await open(
      smallFolder({
        npcs: { imp: { machine: { tuning, states: { idle: { enter, transitions } } } } },
        match: "match.yaml",
        files,
      }),
    );
    const tune = async (name, value) => (await game.admin({ op: "tune", kind: "imp", name, value })).error;
    assert.match(await tune("rest", -1), /"rest" is a time, which cannot be negative/);
    assert.match(await tune("power", -1), /"power" is the damage of strike, which cannot be negative/);
    assert.match(await tune("speed", 1e300), /"speed" cannot be further from 0 than/);
    assert.match(await tune("match.round", 3), /The room sets "match.round"/);
    assert.equal(await tune("speed", -20), undefined);
    const [imps] = table.world.kinds().get("imp");
    assert.deepEqual(
      Object.keys(tuning).map((name) => imps.tuning(name)),
      [1, 5, -20],
    );
  });
});
