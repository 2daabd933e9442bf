// The fixtures are what users have stored, each with what it held and how it went on. They are never rewritten.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import { compileRules, hashWorld, readSave, RULES_VERSION } from "../../dist/src/world/internal.js";
import * as busyCode from "../fixtures/saved-world-format-1/busy.mjs";
import { fixture } from "../support/files.js";
import { finish } from "../support/saves.js";
import { steps } from "../support/games/small-game.js";

const read = (name) => readFileSync(fixture(`saved-world-format-1/${name}`));
const fromFolder = (folder) => () => loadGame(fixture(folder));
const asSaved = (code) => (bytes) => compileRules(finish(readSave(bytes)).game, code);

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
    const bytes = read(`${name}.world`);
    const { entities, match, tasks, hash, future } = JSON.parse(read(`${name}.json`));

    it(`has a save of ${name} that opens whole, and goes on under today's rules`, async () => {
      const started = [];
      const world = World.restore(await rulesFor(bytes), bytes, { takeJob: ({ state }) => started.push(state) });
      assert.deepEqual([[...world.entities()], world.match, started], [entities, match, tasks]);
      const again = World.restore(world.rules, world.save(), { takeJob() {} });
      assert.equal(finish(readSave(again.save())).rulesVersion, RULES_VERSION);
      for (const { frames, ticks } of future) for (const one of [world, again]) steps(one, ticks, frames);
      assert.notDeepEqual([...world.entities()].concat(world.match), entities.concat(match));
      assert.equal(hashWorld(again), hashWorld(world));
    });

    it(`has a save of ${name} from which a replay goes on as it did`, async () => {
      const { game, rulesVersion } = finish(readSave(bytes));
      const { code } = await rulesFor(bytes);
      const world = World.restore(compileRules(game, code), bytes, { rulesVersion, takeJob() {} });
      assert.equal(hashWorld(world), hash);
      for (const { frames, ticks, hash } of future)
        assert.equal(hashWorld(steps(world, ticks, frames)), hash, `It differs by tick ${world.tick}.`);
    });
  }
});
