import assert from "node:assert/strict";
import { join } from "node:path";
import * as code from "../../dist/rooms/raid/moves.js";
import { ROOT } from "../support/files.js";
import { startProxy } from "../support/proxy.js";
import { openTable } from "../support/table.js";
import { sendPaced, times, until } from "../support/wait.js";

const GATE_LEFT = 512;

describe("The raid", () => {
  let table;
  before(async () => (table = await openTable({ folder: join(ROOT, "rooms/raid") })));
  after(() => table.close());

  it("predicts the knight's dash through a slow link with no correction, up to the shut gate", async () => {
    const proxy = await startProxy(new URL(table.url).port, { delay: 40, jitter: 10 });
    const game = await table.join({ options: { kind: "knight", name: "Ada" }, code, url: proxy.url });
    assert.equal(game.unpredictable, undefined);
    const start = game.me.x;
    const stops = [];
    for (let dash = 0; dash < 3; dash++) {
      const before = game.me.x;
      game.send({ special: true });
      stops.push(game.predicted.x);
      assert.equal(game.me.x, before);
      // A few at a time, since the room drops a backlog.
      for (let sent = 0; sent < 48; sent += 4) {
        const queue = () => table.room.queues.get(game.room.sessionId);
        const wanted = sent === 0 ? 3 : 4;
        await sendPaced(game, times(wanted), 60);
        await until(() => queue()?.size === 4);
        while (queue().size > 0) table.room.stepNow();
      }
      await until(() => game.me.x === stops.at(-1));
    }
    assert.deepEqual(stops, [start + 144, start + 288, GATE_LEFT - 16]);
    assert.equal(game.me.x, stops[2]);
    assert.equal(game.corrections, 0);
  });
});
