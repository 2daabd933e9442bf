import assert from "node:assert/strict";
import { join } from "node:path";
import { ROOT } from "../support/files.js";
import { smallFolder, smallGame } from "../support/games/small-game.js";
import { openTable } from "../support/table.js";

describe("The sync of a crowd", function () {
  this.timeout(60_000);
  let table;
  afterEach(() => table?.close());

  it("gives each position exactly, from a point within 16 pixels of the true one, and mostly keeps movedAt in a turn", async () => {
    table = await openTable({ folder: join(ROOT, "rooms/horde") });
    const game = await table.join();
    const { world } = table;
    const { patchEvery } = world.rules.data;
    const ids = world.spawn("ghoul", 60, 400, 420);
    while (game.tick !== world.tick || !game.entities.has(ids[0])) await table.step(1);
    const placesAt = new Map();
    const last = new Map();
    const turns = { all: 0, restarted: 0 };
    for (let patch = 0; patch < 30; patch++, await table.step(patchEvery)) {
      placesAt.set(world.tick, new Map(ids.map((id) => [id, world.entity(id)])));
      for (const [id, { x, y }] of placesAt.get(world.tick)) {
        assert.deepEqual([game.entities.get(id).x, game.entities.get(id).y], [x, y]);
        const wire = game.room.state.entities.get(id).toJSON();
        const then = placesAt.get(wire.movedAt)?.get(id);
        if (then && wire.vx) assert.ok(Math.abs(wire.x - then.x) <= 16);
        if (then && wire.vy) assert.ok(Math.abs(wire.y - then.y) <= 16);
        if (wire.vx && last.get(id)?.vx && wire.vx !== last.get(id).vx) {
          turns.all++;
          if (wire.movedAt !== last.get(id).movedAt) turns.restarted++;
        }
        last.set(id, wire);
      }
    }
    assert.ok(turns.all > 50 && turns.restarted < turns.all / 2, JSON.stringify(turns));
  });

  it("gives the param maxHp as the full health, whenever it changes", async () => {
    const transitions = [{ on: "grow", do: [{ set: { maxHp: "maxHp + 5" } }] }];
    const machine = { params: { hp: 10, maxHp: 20 }, triggers: ["grow"], states: { idle: { transitions } } };
    table = await openTable({
      folder: smallFolder({ npcs: { post: { machine } }, spawns: [{ kind: "post", x: 200, y: 128 }] }),
    });
    const { room } = await table.join();
    assert.equal(room.state.entities.get("post-0").maxHp, 20);
    table.world.fire("post-0", "grow");
    await table.step(4);
    assert.equal(room.state.entities.get("post-0").maxHp, 25);
  });

  it("gives the full health that a reloaded machine has", async () => {
    const withHp = (hp) => ({
      npcs: { post: { machine: { params: { hp }, states: { idle: {} } } } },
      spawns: [{ kind: "post", x: 200, y: 128 }],
    });
    table = await openTable({ folder: smallFolder(withHp(10)) });
    const { room } = await table.join();
    assert.equal(room.state.entities.get("post-0").maxHp, 10);
    await table.room.session.redefine(await smallGame(withHp(30)));
    await table.step(2);
    assert.equal(room.state.entities.get("post-0").maxHp, 30);
  });
});
