// The fixtures are what users of edition 2 and recording format 2 have stored. They are never rewritten.
import assert from "node:assert/strict";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import { hashWorld } from "../dist/src/world/save/hash.js";
import { fixture } from "./support/files.js";
import { tickstate } from "./support/processes.js";
import { randomFrames } from "./support/random.js";

describe("Edition 2", () => {
  for (const game of ["skirmish", "dice"]) {
    it(`has a recording of ${game} that replays exactly`, async () => {
      const { stdout } = await tickstate("replay", fixture(`edition-2/${game}.jsonl`));
      assert.match(stdout, /with 4 players. Every hash matches.\n$/);
    });
  }

  it("has a folder that plays the same", async () => {
    const world = new World(await loadGame(fixture("edition-2/raid")), { seed: 1, takeJob() {} });
    const players = ["knight", "mage"].map((kind, index) => [kind, randomFrames(index)]);
    for (const [kind] of players) {
      world.join(kind, { kind });
      world.fire(kind, "ready");
    }
    for (let tick = 0; tick < 3000; tick++) world.step(players.map(([name, next]) => [name, next()]));
    assert.deepEqual([world.match.states, hashWorld(world)], [["raid"], 1639387145]);
  });
});
