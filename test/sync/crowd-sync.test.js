import assert from "node:assert/strict";
import { join } from "node:path";
import { $refId } from "@colyseus/schema";
import { ROOT } from "../support/files.js";
import { smallFolder, smallGame } from "../support/games/small-game.js";
import { openTable } from "../support/table.js";

describe("The sync of a crowd", function () {
  this.timeout(60_000);
  let table;
  afterEach(() => table?.close());

  it("gives each position exactly, and does not send movedAt again for a turn", async () => {
    table = await openTable({ folder: join(ROOT, "rooms/horde") });
    const game = await table.join();
    const { world } = table;
    const { patchEvery } = world.rules.data;
    const ids = world.spawn("ghoul", 60, 400, 420);
    while (game.tick !== world.tick || !game.entities.has(ids[0])) await table.step(1);
    const last = new Map();
    const turns = { all: 0, restarted: 0 };
    for (let patch = 0; patch < 30; patch++, await table.step(patchEvery)) {
      for (const id of ids) {
        const { x, y } = world.entity(id);
        assert.deepEqual([game.entities.get(id).x, game.entities.get(id).y], [x, y]);
        const wire = game.room.state.entities.get(id).toJSON();
        if (wire.vx && last.get(id)?.vx && wire.vx !== last.get(id).vx) {
          turns.all++;
          if (wire.movedAt !== last.get(id).movedAt) turns.restarted++;
        }
        last.set(id, wire);
      }
    }
    assert.ok(turns.all > 50 && turns.restarted === 0, JSON.stringify(turns));
  });

  it("keeps x small for one that has run to and fro for long, by moving movedAt on", async () => {
    const run = { enter: ["turn", { walk: 3000 }], transitions: [{ to: "run", reenter: true, after: "0.2s" }] };
    const npcs = { runner: { machine: { states: { run } } } };
    const rows = [...Array(4).fill(".".repeat(40)), "#".repeat(40)];
    table = await openTable({ folder: smallFolder({ rows, npcs, spawns: [{ kind: "runner", x: 900, y: 128 }] }) });
    const game = await table.join();
    const starts = new Set();
    for (let patch = 0; patch < 50; patch++) {
      await table.step(10);
      const { x, movedAt } = game.room.state.entities.get("runner-0");
      assert.equal(game.entities.get("runner-0").x, table.world.entity("runner-0").x);
      assert.ok(Math.abs(x) < 2 ** 15, `x is ${x}`);
      starts.add(movedAt);
    }
    assert.ok(starts.size >= 2 && starts.size <= 5, `movedAt was ${[...starts]}`);
  });

  it("gives a player who joins late a one-byte id, and none of the trails that it has missed", async () => {
    table = await openTable({ npcs: 200 });
    const first = await table.join();
    await table.step(300);
    const withTrails = ({ room }) => [...room.state.entities.values()].filter(({ trail }) => trail).length;
    const late = await table.join();
    assert.ok(withTrails(first) > 10 && withTrails(late) < withTrails(first) / 2, `${withTrails(late)} trails`);
    assert.ok(first.room.state.entities.get(late.room.sessionId)[$refId] < 128);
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
