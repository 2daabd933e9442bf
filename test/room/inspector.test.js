import assert from "node:assert/strict";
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
    assert.equal(transitions.hears(0), false);
    await game.admin({ op: "select", entity: "guard-0" });
    assert.deepEqual([transitions.hears(0), transitions.hears(1)], [true, false]);
    const traced = () => inspections.flatMap((inspection) => inspection.transitions);
    await table.runUntil(game, { moveX: 1 }, () => traced().some(({ to }) => to === "chase"));
    assert.match(traced().at(-1).reason, /^distance \(\d+\) < sight \(200\)$/);
    assert.deepEqual(inspections.at(-1).entity.active, ["guard", "chase"]);
    await game.admin({ op: "close" });
    assert.equal(transitions.hears(0), false);
  });

  it("pauses, steps one tick and resumes", async () => {
    const { tick } = table.world;
    const after = async (op) => (await game.admin({ op }), await table.step(4), table.world.tick - tick);
    assert.deepEqual(
      [await after("pause"), await after("step"), await after("step"), await after("resume")],
      [0, 1, 2, 6],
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
