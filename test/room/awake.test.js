import assert from "node:assert/strict";
import { registry, takeStats } from "../../dist/src/server/metrics.js";
import { smallFolder } from "../support/games/small-game.js";
import { openTable } from "../support/table.js";

describe("The count of NPCs that are awake", () => {
  let table;
  afterEach(() => table?.close());

  it("has those whose machine or body is stepped, each once, and no sleeper or player", async () => {
    const npcs = {
      sleeper: { machine: { states: { idle: {} } } },
      thinker: { machine: { params: { n: 0 }, states: { think: { update: [{ set: { n: "n + 1" } }] } } } },
      faller: { gravity: 1, machine: { states: { fall: { physics: [{ brake: 1 }] } } } },
      ticker: { machine: { states: { wait: { transitions: [{ to: "wait", reenter: true, after: "1s" }] } } } },
    };
    const counts = { sleeper: 20, thinker: 3, faller: 2, ticker: 6 };
    const spawns = Object.entries(counts).flatMap(([kind, count]) => Array(count).fill({ kind, x: 200, y: 128 }));
    table = await openTable({ folder: smallFolder({ npcs, spawns }) });
    await table.join();
    await table.step(10);
    const steps = async () => (await registry.getSingleMetric("tickstate_npc_steps_total").get()).values[0].value;
    const before = await steps();
    takeStats(false);

    await table.step(60);
    assert.deepEqual(takeStats(false).awakeNpcs, { mean: 5.2, peak: 11 });
    assert.equal((await steps()) - before, 5 * 60 + 6 * 2);
    assert.equal(takeStats(false).awakeNpcs, undefined);
  });
});
