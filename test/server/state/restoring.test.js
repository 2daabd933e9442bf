import assert from "node:assert/strict";
import { mock } from "node:test";
import { matchMaker, Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { log } from "../../../dist/src/server/log.js";
import { totals } from "../../../dist/src/server/metrics.js";
import { FolderStore } from "../../../dist/src/server/state/folder-store.js";
import { FORMAT } from "../../../dist/src/server/state/generations.js";
import { encodeLine } from "../../../dist/src/server/state/lines.js";
import { MemoryRecords } from "../../../dist/src/server/records/records.js";
import { Keeper } from "../../../dist/src/server/state/keeper.js";
import { Restorer } from "../../../dist/src/server/state/restorer.js";
import { FREE } from "../../../dist/src/server/state/store.js";
import { write } from "../../support/files.js";
import { until } from "../../support/wait.js";

log.level = "silent";

describe("Restoring a kept room", () => {
  const room = "cave";
  let store, skippedMs;

  /** A restorer whose `start` throws `error` while that is set. */
  function restorerWith(error) {
    const restorer = new Restorer(store, async () => {
      if (restorer.error) throw restorer.error;
      return true;
    });
    const lookAfter = (ms) => ((skippedMs += ms), restorer.restoreFree(() => "ours"));
    return Object.assign(restorer, { error, lookAfter });
  }

  beforeEach(async () => {
    store = await FolderStore.open(write({}));
    for (const lease of ["ours", "theirs"]) await store.addLease(lease);
    const held = { lease: "theirs", room };
    await store.create(held);
    await store.append(held, "log.1", encodeLine({ format: FORMAT, facts: { game: "cave" } }));
    await store.append(held, "world.1", Buffer.from("world"));
    await store.move(room, "theirs", FREE);
    skippedMs = 0;
    const now = performance.now.bind(performance);
    mock.method(performance, "now", () => now() + skippedMs);
  });
  afterEach(() => mock.restoreAll());

  it("gives up on a refused room only while no other process takes it", async () => {
    const restorer = restorerWith(new Error("It does not fit."));
    await restorer.lookAfter(0);
    await store.move(room, FREE, "theirs");
    await restorer.lookAfter(10_000);
    await store.move(room, "theirs", FREE);
    assert.equal(restorer.hasGivenUp(room), false);
    await restorer.lookAfter(3000);
    assert.equal(restorer.hasGivenUp(room), true);
  });

  it("tries again soon after a read has failed, and does not say that the room is gone", async () => {
    const restorer = restorerWith();
    mock.method(store, "read", () => Promise.reject(new Error("Command timed out")), { times: 1 });
    await restorer.lookAfter(0);
    skippedMs += 3000;
    assert.deepEqual([await store.ownerOf(room), restorer.hasGivenUp(room)], [FREE, false]);
    await restorer.lookAfter(0);
    assert.equal(await store.ownerOf(room), "ours");
  });

  it("leaves a room that is running under its lease when it cannot be listed", async () => {
    const server = new Server({ transport: new WebSocketTransport(), greet: false, gracefullyShutdown: false });
    await matchMaker.onReady;
    const keeper = new Keeper(store, new MemoryRecords());
    keeper.define("cave", async () => ({}));
    class Cave extends Room {
      onCreate() {
        const snapshot = async () => Buffer.from("world");
        keeper.keep(room, { snapshot, isSnapshotDue: () => false, metadata: () => ({}), closeForMove: async () => {} });
      }
    }
    server.define("cave", Cave);
    await server.listen(0, "127.0.0.1");
    mock.method(matchMaker.driver, "persist", () => Promise.reject(new Error("OOM command not allowed")));
    const outcomes = () => totals.restoredRooms + totals.unrestoredRooms;
    const [before, restored] = [outcomes(), totals.restoredRooms];
    try {
      await keeper.start(server.transport.server);
      await until(() => outcomes() > before);
      assert.deepEqual([totals.restoredRooms, await store.ownerOf(room)], [restored + 1, keeper.lease.id]);
    } finally {
      await keeper.handOver();
      await server.gracefullyShutdown(false);
    }
  });
});
