import assert from "node:assert/strict";
import { mock } from "node:test";
import { RedisDriver } from "@colyseus/redis-driver";
import { Redis } from "ioredis";
import { createDriver } from "../../../dist/src/server/cluster/driver.js";
import { ListingFence } from "../../../dist/src/server/colyseus/workarounds/matchmaking/listing-fence.js";
import { log } from "../../../dist/src/server/log.js";
import { RedisStore } from "../../../dist/src/server/state/redis-store.js";
import { FREE } from "../../../dist/src/server/state/store.js";
import { need } from "../../support/files.js";
import { freePort, stopAll, startRedis } from "../../support/processes.js";

log.level = "silent";

describe("On a real Redis,", () => {
  let port, redis;
  before(async function () {
    port = await freePort();
    await startRedis(need(this, "redis-server", "redis-server"), port, "--enable-debug-command", "local");
    redis = new Redis(port, "127.0.0.1");
  });
  beforeEach(() => redis.flushall());
  after(() => (redis?.disconnect(), stopAll()));

  describe("stores that it has taken back to a dump", () => {
    const room = "cave";
    const [first, second] = ["first", "second"].map((lease) => ({ lease, room }));
    const loadDump = () => redis.call("DEBUG", "RELOAD", "NOSAVE");
    let one, two;
    beforeEach(async () => {
      [one, two] = await Promise.all([1, 2].map(() => RedisStore.open(`redis://127.0.0.1:${port}`)));
      await Promise.all([one.addLease("first"), two.addLease("second")]);
      await one.create(first);
    });
    afterEach(() => (one.close(), two.close(), mock.restoreAll()));

    it("add nothing to a log that has lost its end, until the room is started afresh", async () => {
      await one.append(first, "log.1", Buffer.from("a"));
      await redis.save();
      await one.append(first, "log.1", Buffer.from("b"));
      await loadDump();
      await assert.rejects(one.append(first, "log.1", Buffer.from("c")), /lost the room's last writes/);
      assert.equal(await one.create(first), true);
      assert.equal(String(await one.read(first, "log.1")), "a");
    });

    for (const order of ["before", "after"]) {
      it(`leave a room to the one that took it over, if the evicted one is back ${order} it`, async () => {
        await redis.save();
        await one.heartbeat("first");
        await two.evict("first");
        await two.move(room, FREE, "second");
        await loadDump();
        for (const store of order === "before" ? [one, two] : [two, one]) await store.freeRooms();
        assert.deepEqual([await one.create(first), await two.create(second)], [false, true]);
      });
    }

    it("offer no free room until the one that runs it has had time to say so", async () => {
      await one.move(room, "first", FREE);
      await redis.save();
      await one.heartbeat("first");
      await two.move(room, FREE, "second");
      await loadDump();
      assert.deepEqual(await one.freeRooms(), []);
      await two.heartbeat("second");
      assert.equal(await one.ownerOf(room), "second");
    });

    it("free a room again that was let go after the dump", async () => {
      await redis.save();
      await one.move(room, "first", FREE);
      await loadDump();
      await one.heartbeat("first");
      const later = performance.now() + 3000;
      mock.method(performance, "now", () => later);
      assert.deepEqual(await one.freeRooms(), [room]);
    });

    it("do not say that another's room is gone just after it has lost everything", async () => {
      await redis.flushall();
      await assert.rejects(two.ownerOf(room), /lost data/);
      await one.heartbeat("first");
      assert.equal(await two.ownerOf(room), "first");
    });
  });

  describe("the listing fence", () => {
    it("holds back every write of a closed room, also the insert of a driver that has one", async () => {
      class InsertingDriver extends RedisDriver {
        async insert(room) {
          return (await redis.hsetnx("roomcaches", room.roomId, JSON.stringify(room))) === 1;
        }
      }
      const driver = new InsertingDriver(redis);
      const fence = new ListingFence(driver, () => undefined);
      await driver.insert({ roomId: "cave", processId: "theirs" });
      const ours = { roomId: "cave", processId: "ours" };
      fence.close("cave");
      // Colyseus disposes of a room whose insert is refused, which would delete it from the store.
      assert.equal(await driver.insert(ours), true);
      await Promise.all([driver.persist(ours), driver.update(ours, {}), driver.remove("cave")]);
      assert.equal((await driver.findOne({ roomId: "cave" })).processId, "theirs");
      fence.open("cave");
      assert.equal(await driver.insert(ours), false);
    });

    it("refuses a driver with a method that it does not know", () => {
      class LaterDriver extends RedisDriver {
        upsert() {}
      }
      assert.throws(() => new ListingFence(new LaterDriver(redis), () => undefined), /what its upsert\(\) writes/);
    });
  });

  it("a listing that cannot be written is reported, and does not fail the seat that changed it", async () => {
    const onFailedWrite = mock.fn();
    const driver = createDriver(redis, onFailedWrite);
    await redis.set("roomcaches", "not a hash");
    const listing = { roomId: "cave", clients: 0 };
    await driver.update(listing, { $inc: { clients: 1 } });
    assert.deepEqual([listing.clients, onFailedWrite.mock.callCount()], [1, 1]);
  });
});
