// The fixtures are what users have stored, each with what it held and how it went on. They are never rewritten.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import { compileRules, hashWorld, unpack } from "../dist/src/world/internal.js";
import * as busyCode from "./fixtures/saved-world-format-1/busy.mjs";
import { fixture } from "./support/files.js";
import { finish } from "./support/saves.js";

const read = (name) => readFileSync(fixture(`saved-world-format-1/${name}`));
const fromFolder = (folder) => () => loadGame(fixture(folder));
const asSaved = (code) => (bytes) => compileRules(finish(unpack(bytes)).game, code);

const RULES = {
  arena: fromFolder("release-f1b2f30/arena"),
  quarry: fromFolder("release-f1b2f30/quarry"),
  raid: fromFolder("edition-2/raid"),
  skirmish: asSaved(),
  dice: asSaved(),
  busy: asSaved({ ...busyCode }),
};

describe("Saved-world format 1", () => {
  for (const [name, rulesFor] of Object.entries(RULES)) {
    it(`has a save of ${name} that opens whole and goes on the same`, async () => {
      const bytes = read(`${name}.world`);
      const { entities, match, tasks, hash, future } = JSON.parse(read(`${name}.json`));
      const started = [];
      const world = World.restore(await rulesFor(bytes), bytes, { takeJob: ({ state }) => started.push(state) });
      assert.deepEqual([...world.entities()], entities);
      assert.deepEqual([world.match, started, hashWorld(world)], [match, tasks, hash]);
      for (const { frames, ticks, hash } of future) {
        for (let tick = 0; tick < ticks; tick++) world.step(frames);
        assert.equal(hashWorld(world), hash, `It differs by tick ${world.tick}.`);
      }
    });
  }
});
