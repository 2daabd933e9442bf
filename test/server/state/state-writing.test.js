import assert from "node:assert/strict";
import { appendFileSync, promises, readdirSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { mock } from "node:test";
import { log } from "../../../dist/src/server/log.js";
import { FolderStore } from "../../../dist/src/server/state/folder-store.js";
import { readGenerations } from "../../../dist/src/server/state/generations.js";
import { FREE } from "../../../dist/src/server/state/store.js";
import { RoomWriter } from "../../../dist/src/server/state/writer.js";
import { write } from "../../support/files.js";
import { delay, until } from "../../support/wait.js";

log.level = "silent";

describe("Writing rooms to a folder", () => {
  const [cave, town] = ["cave", "town"].map((room) => ({ lease: "ours", room }));
  let root, store, other;
  const add = (held, text) => store.append(held, "log.1", Buffer.from(text), "grouped");
  const freed = async ({ room }) => String(await other.read({ lease: FREE, room }, "log.1"));

  beforeEach(async () => {
    root = write({});
    [store, other] = [await FolderStore.open(root), await FolderStore.open(root)];
    await store.addLease("ours");
  });
  afterEach(() => (mock.restoreAll(), syncBuiltinESMExports(), store.close()));

  describe("in groups", () => {
    beforeEach(async () => {
      for (const held of [cave, town]) {
        await store.create(held);
        await store.append(held, "log.1", Buffer.from(">"), "whole");
      }
    });

    it("leaves all that was flushed to whoever evicts the lease, and takes nothing after that", async () => {
      await Promise.all([add(cave, "é"), add(town, "b"), add(cave, "🙂\n")]);
      await add(town, "c");
      appendFileSync(join(root, "running/ours/ahead.1"), '0badc0de [["cave/log.1",0,"cut o');
      await other.evict("ours");
      await assert.rejects(add(cave, "late"), /ENOENT/);
      assert.deepEqual([await freed(cave), await freed(town)], [">é🙂\n", ">bc"]);
    });

    // No kill can show this, since the system still writes what a dead process left in its cache.
    it("writes a group once, to a file whose writes wait for the disk", async () => {
      const { open } = promises;
      const writes = [];
      mock.method(promises, "open", async (path, flags, mode) => {
        const file = await open(path, flags, mode);
        const append = file.appendFile.bind(file);
        file.appendFile = (line) => append(line).then(() => writes.push(flags));
        return file;
      });
      syncBuiltinESMExports();
      await Promise.all([add(cave, "a"), add(town, "b")]);
      assert.deepEqual(writes, ["as"]);
    });

    it("brings a room up to date before it moves, and leaves no segment behind", async () => {
      await add(cave, "a");
      await store.move("cave", "ours", FREE);
      assert.deepEqual([await freed(cave), readdirSync(join(root, "running/ours"))], [">a", ["process", "town"]]);
    });

    it("writes nothing old into a part that was made anew, or a room that has ended", async () => {
      await add(cave, "old");
      await store.drop(cave, "log.1");
      await store.append(cave, "log.1", Buffer.from("new"), "whole");
      await Promise.all([add(cave, "!"), add(town, "gone")]);
      await store.remove(town);
      await other.evict("ours");
      assert.deepEqual([await freed(cave), await other.freeRooms()], ["new!", ["cave"]]);
    });
  });

  it("keeps what was flushed after a snapshot that failed, while the next ones fail too", async () => {
    let [isDue, skippedMs, failures] = [false, 0, 0];
    const now = performance.now.bind(performance);
    mock.method(performance, "now", () => now() + skippedMs);
    let snapshot = async () => Buffer.from("world");
    const source = { snapshot: () => snapshot(), isSnapshotDue: () => isDue, metadata: () => ({ game: "cave" }) };
    const writer = new RoomWriter(store, cave, source, assert.fail);
    assert.equal(await writer.flush(), true);

    let fail;
    snapshot = () => new Promise((_, reject) => (fail = reject));
    await until(() => ((isDue = true), writer.maintain(), fail));
    writer.write({ op: "buy" });
    await until(() => writer.flush());
    snapshot = () => (failures++, Promise.reject(new Error("ENOSPC")));
    fail(new Error("ENOSPC"));
    for (; failures < 3; skippedMs += 3000) {
      writer.maintain();
      await delay(5);
    }
    await writer.stop();

    const parts = await store.parts(cave);
    const { value } = await readGenerations(parts, (part) => store.read(cave, part)).next();
    assert.deepEqual(value.entries, [{ op: "buy" }]);
    assert.ok(parts.length <= 4, parts.join());
  });
});
