import assert from "node:assert/strict";
import { Instances } from "../../dist/src/game/characters/instances.js";
import { openRecords } from "../../dist/src/server/records/open.js";
import { MemoryRecords } from "../../dist/src/server/records/records.js";
import { need, write } from "../support/files.js";
import { freePort, stopAll, startRedis } from "../support/processes.js";

const WRITERS = 6;

for (const store of ["a folder", "Redis"]) {
  describe(`Records in ${store}`, () => {
    let writers = [];
    before(async function () {
      const port = await freePort();
      if (store === "Redis") await startRedis(need(this, "redis-server", "redis-server"), port);
      const location = store === "Redis" ? `redis://127.0.0.1:${port}` : write({});
      writers = await Promise.all(Array.from({ length: WRITERS }, () => openRecords(location, "test")));
    });
    after(() => (writers.forEach((records) => records.close()), stopAll()));

    it("take one of the writes that start from one version", async () => {
      for (let version = 0; version < 5; version++) {
        const taken = await Promise.all(writers.map((one, index) => one.write("c/one", version, Buffer.from([index]))));
        assert.equal(taken.filter(Boolean).length, 1);
        assert.deepEqual(await writers[0].read("c/one"), {
          version: version + 1,
          bytes: Buffer.from([taken.indexOf(true)]),
        });
      }
    });

    it("refuse a write from a version that is long gone", async () => {
      const [records] = writers;
      for (let version = 0; version < 3; version++) await records.write("c/old", version, Buffer.from("new"));
      for (const version of [0, 1, 2]) assert.equal(await records.write("c/old", version, Buffer.from("old")), false);
      assert.deepEqual(await records.read("c/old"), { version: 3, bytes: Buffer.from("new") });
    });

    it("lose no update under contention, and show none that was not made", async () => {
      const seen = new Set();
      const read = async (records) => {
        const { version, bytes } = await records.read("c/list");
        seen.add(String(bytes));
        return { version, text: String(bytes) };
      };
      // A write that says it failed may have been made, so each writer looks for its own.
      const append = async (records, item) => {
        for (let now = await read(records); !now.text.includes(item); now = await read(records))
          await records.write("c/list", now.version, Buffer.from(now.text + item));
      };
      await Promise.all(
        writers.map(async (records, index) => {
          for (let count = 0; count < 8; count++) await append(records, `(${index} ${count})`);
        }),
      );
      const { version, text } = await read(writers[0]);
      assert.deepEqual([version, text.split("(").length - 1], [WRITERS * 8, WRITERS * 8]);
      assert.deepEqual(
        [...seen].filter((earlier) => !text.startsWith(earlier)),
        [],
      );
    });
  });
}

describe("An instance", () => {
  it("is given to one of the rooms that claim it, and to another only once that has ended", async () => {
    const rooms = new Set(["a", "b", "c"]);
    const holders = { stateOf: async (room) => (rooms.has(room) ? "kept" : "gone") };
    const instances = new Instances(new MemoryRecords(), "isles", holders);
    const claimAll = () => Promise.all([...rooms].map((room) => instances.claim("abc1", room)));
    assert.deepEqual(await claimAll(), [true, false, false]);
    assert.ok(await instances.claim("abc2", "c"));
    assert.deepEqual([await claimAll(), await instances.roomOf("abc1")], [[true, false, false], "a"]);
    rooms.delete("a");
    assert.equal(await instances.roomOf("abc1"), undefined);
    assert.deepEqual([await claimAll(), await instances.roomOf("abc2")], [[true, false], "c"]);
  });
});
