// Releases made these fixtures. Never rewrite them: a difference is a broken promise.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import { replay } from "../../dist/src/game/index.js";
import { compileRules, hashFormat1, hashWorld } from "../../dist/src/world/internal.js";
import { pastRules } from "../../dist/src/world/past/rules.js";
import * as oddCode from "../fixtures/release-be6a2ba/code.mjs";
import * as quarryCode from "../fixtures/release-f1b2f30/quarry/code.mjs";
import { fixture, write } from "../support/files.js";
import { longRun } from "./long-run.js";
import { randomFrames } from "../support/generated/random.js";

const text = (name) => readFileSync(fixture(name), "utf8");
const headerOf = (name) => JSON.parse(text(name).split("\n")[0]);

describe("A recording of an earlier release", () => {
  for (const [file, ticks, players, code] of [
    ["release-f1b2f30/arena.jsonl", 1500, 5],
    ["release-f1b2f30/quarry.jsonl", 1500, 5, { ...quarryCode }],
    ["edition-2/skirmish.jsonl", undefined, 4],
    ["edition-2/dice.jsonl", undefined, 4],
  ]) {
    it(`replays exactly: ${file}`, () => {
      const result = replay(fixture(file), { code });
      assert.deepEqual([result.differsAt, result.complete, result.players.length], [undefined, true, players]);
      assert.equal(result.ticks, ticks ?? text(file).match(/^\{"tick"/gm).length);
    });
  }

  it("needs the rules that its header names", () => {
    const [, ...records] = text("release-f1b2f30/arena.jsonl").split("\n");
    const under = (rulesVersion) => {
      const header = JSON.stringify({ ...headerOf("release-f1b2f30/arena.jsonl"), rulesVersion });
      return replay(`${write({ "arena.jsonl": [header, ...records].join("\n") })}/arena.jsonl`);
    };
    assert.ok(under(3).differsAt > 0);
    assert.throws(() => under(99), /played by version 99 of the rules; this release knows 1 to \d+\. Use a newer/);
  });
});

describe("The recordings of release be6a2ba", () => {
  const files = readdirSync(fixture("release-be6a2ba")).filter((name) => name.endsWith(".jsonl"));
  const differing = () =>
    files.filter(
      (name) => replay(fixture(`release-be6a2ba/${name}`), { code: { ...oddCode } }).differsAt !== undefined,
    );

  it("replay exactly", () => assert.deepEqual(differing(), []));

  for (const rule of Object.keys(pastRules(2)).filter((name) => pastRules(2)[name])) {
    it(`need the past rule ${rule}`, () => {
      pastRules(2)[rule] = false;
      try {
        assert.notDeepEqual(differing(), []);
      } finally {
        pastRules(2)[rule] = true;
      }
    });
  }
});

describe("The rules of an earlier release", () => {
  for (const [rate, hashes] of Object.entries(JSON.parse(text("release-f1b2f30/arena-hashes.json")))) {
    it(`play its arena as it did at ${rate} Hz`, () => {
      const { game } = headerOf("release-f1b2f30/arena.jsonl");
      const rules = compileRules({ ...game, tickRate: Number(rate) });
      assert.deepEqual(
        longRun(new World(rules, { seed: Number(rate), npcs: 300, rulesVersion: 1 }), hashFormat1),
        hashes,
      );
    });
  }

  it("play its raid as it did", async () => {
    const { data, code } = await loadGame(fixture("edition-2/raid"));
    // That release stored a command's trigger as it was written.
    const stored = JSON.parse(JSON.stringify(data).replaceAll('{"ready":{}}', '"ready"'));
    const world = new World(compileRules(stored, code), { seed: 1, rulesVersion: 2, takeJob() {} });
    const players = ["knight", "mage"].map((kind, index) => [kind, randomFrames(index)]);
    for (const [kind] of players) {
      world.join(kind, { kind });
      world.fire(kind, "ready");
    }
    for (let tick = 0; tick < 3000; tick++) world.step(players.map(([name, next]) => [name, next()]));
    assert.deepEqual([world.match.states, hashWorld(world)], [["raid"], 1639387145]);
  });
});
