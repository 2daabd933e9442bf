import assert from "node:assert/strict";
import { findMax } from "../../dist/loadtest/measure.js";
import { write } from "../support/files.js";
import { tickstate } from "../support/processes.js";
import { smallFolder } from "../support/small-game.js";

// The runs that measure take real time, and are in loadtest.slow.js.
describe("tickstate loadtest", () => {
  it("refuses, before measuring, what it could not measure or write", async () => {
    const folder = write({});
    for (const [args, message] of [
      [[smallFolder({}), "--npcs=2000"], /has no NPC spawn to multiply/],
      [[smallFolder({}), "--find-max"], /leave out --find-max/],
      [[smallFolder({ maxPlayers: 3 })], /seats 3. For 4 clients, give --rooms 2/],
      [["--server=s.ts"], /--server needs --room/],
      [["--room=mine"], /--room goes with/],
      [["--npcs=1,000"], /Write a thousand as 1000/],
      [[`--html=${folder}`], /is a folder/],
      [[`--html=${folder}/r`, `--json=${folder}/r`], /the same file/],
    ]) {
      const { code, stderr } = await tickstate("loadtest", ...args, "--clients=4");
      assert.deepEqual([code, stderr.includes("joining")], [1, false]);
      assert.match(stderr, message);
    }
  });

  it("searches to within a tenth of the most that holds", async () => {
    for (const limit of [0, 150, 999, 123_456, 5e6]) {
      const found = await findMax(1000, 4e6, async (npcs) => npcs <= limit);
      assert.ok(found <= limit && found >= Math.min(limit, 4e6) / 1.1, `${found} for ${limit}`);
    }
  });
});
