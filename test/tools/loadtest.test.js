import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { findCapacity, findMax } from "../../dist/loadtest/capacity.js";
import { htmlReport } from "../../dist/loadtest/report.js";
import { rowsOf } from "../../dist/loadtest/table.js";
import { write } from "../support/files.js";
import { islesFolder } from "../support/games/isles.js";
import { serve, stopAll, tickstate } from "../support/processes.js";
import { smallFolder } from "../support/games/small-game.js";

/** A run whose tick takes 1 ms for each 1,000 NPCs, and whose rooms take 5 MB and 100 bytes for each NPC. */
function resultWith(npcs) {
  const ms = npcs / 1000;
  const server = { tickMs: { p99: ms }, cpuMsPerTick: ms, phaseMs: {}, droppedTicks: 0, memoryBytes: 5e6 + 100 * npcs };
  return { label: "cave", npcs, rooms: 1, tickRate: 25, bytesPerClient: 500, latencyMs: {}, errors: [], server };
}

// The runs that measure take real time, and are in loadtest.slow.js.
describe("tickstate loadtest", () => {
  afterEach(stopAll);

  it("refuses, before measuring, what it could not measure or write", async () => {
    const folder = write({});
    for (const [args, message] of [
      [[smallFolder({}), "--npcs=2000"], /has no NPC spawn to multiply/],
      [[smallFolder({}), "--find-max"], /leave out --find-max/],
      [[smallFolder({ maxPlayers: 3 })], /seats 3. For 4 clients, give --rooms 2/],
      [["--baseline", smallFolder({ maxPlayers: 3 })], /seats 3/],
      [["--server=s.ts"], /--server needs --room/],
      [["--room=mine"], /--room goes with/],
      [[islesFolder(), "--map=cav"], /no map "cav". Did you mean "cave"/],
      [["--server=s.ts", "--room=mine", "--map=cave"], /--map needs a server that loadtest starts/],
      [["--npcs=1,000"], /Write a thousand as 1000/],
      [[`--html=${folder}`], /is a folder/],
      [[`--html=${folder}/r`, `--json=${folder}/r`], /the same file/],
    ]) {
      const { code, stderr } = await tickstate("loadtest", ...args, "--clients=4");
      assert.deepEqual([code, stderr.includes("joining")], [1, false]);
      assert.match(stderr, message);
    }
  });

  it("follows its bots from map to map, and calls the bot again in each", async () => {
    const bot = `const visits = [0, 0];
      export default (room, { index }) => {
        const map = visits[index]++ % 2 ? "town" : "cave";
        room.request("fire", { name: "go", fields: { map } }).catch(() => {});
      };`;
    const folder = islesFolder({ "bot.js": bot });
    const json = `${folder}/results.json`;
    const { code, output } = await tickstate(
      "loadtest",
      folder,
      "--clients=2",
      "--seconds=2",
      "--warmup=0",
      `--json=${json}`,
    );
    assert.equal(code, 0, output);
    const [{ travels, errors }] = JSON.parse(readFileSync(json, "utf8")).results;
    assert.deepEqual([travels > 2, errors], [true, []]);
  });

  it("starts its bots on the map that is asked for", async () => {
    const folder = islesFolder();
    const json = `${folder}/results.json`;
    const flags = ["--map=cave", "--npcs=7", "--clients=2", "--seconds=0.5", "--warmup=0", `--json=${json}`];
    const { code, output } = await tickstate("loadtest", folder, ...flags);
    assert.equal(code, 0, output);
    // The town has no NPC to multiply.
    assert.equal(JSON.parse(readFileSync(json, "utf8")).results[0].npcs, 7);
  });

  it("lets a running server choose the rooms of a game with several maps", async () => {
    const folder = islesFolder({ "room.yaml": (text) => `maxPlayers: 2${text}` });
    const { url } = await serve([folder]);
    const { code, output } = await tickstate(
      "loadtest",
      folder,
      `--url=${url}`,
      "--clients=3",
      "--seconds=1",
      "--warmup=0",
    );
    assert.equal(code, 0, output);
  });

  it("searches within the budgets, and answers with the count that the game kept", async () => {
    const search = (budgets, kept = (npcs) => npcs) =>
      findCapacity(1000, 4e6, async (npcs) => resultWith(kept(npcs)), budgets);
    for (const [found, limit] of [
      [await search({}), 40_000],
      [await search({ budgetP99: 5 }), 5000],
      [await search({ budgetP99: 5 }, (npcs) => 2 * npcs + 7), 5000],
    ]) {
      assert.ok(found.npcs <= limit && found.npcs >= limit / 1.1, found.note);
      assert.ok(found.note.startsWith(`cave holds ${found.npcs.toLocaleString("en")} NPCs`), found.note);
    }
    for (const [found, cause] of [
      [await search({ budgetBytes: 10 }), /bytes a second a client came to 500, over 10/],
      [await search({}, () => 3), /It kept only 3 of/],
    ]) {
      assert.equal(found.npcs, 0);
      assert.match(found.note, cause);
    }
  });

  it("reports what a further NPC costs without the rooms' own memory, and says what figures mean", () => {
    const results = [100, 200, 50_000].map(resultWith);
    assert.deepEqual(
      rowsOf(results)
        .find(([name]) => /further NPC/.test(name))
        .slice(1),
      ["-", "-", "100"],
    );
    const html = htmlReport(results, [], "");
    assert.match(html, /<th>Memory<\/th><th scope="col">cave<small>100 NPCs/);
    assert.match(html, /Tick p99, ms<small>99 of 100 were quicker/);
    assert.doesNotMatch(html, /Input confirmed/);
  });

  it("searches to within a tenth of the most that holds", async () => {
    for (const limit of [0, 150, 999, 123_456, 5e6]) {
      const found = await findMax(1000, 4e6, async (npcs) => npcs <= limit);
      assert.ok(found <= limit && found >= Math.min(limit, 4e6) / 1.1, `${found} for ${limit}`);
    }
  });
});
