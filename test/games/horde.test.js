import assert from "node:assert/strict";
import { join } from "node:path";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import { ROOT } from "../support/files.js";

const BLAST = 4;

describe("The horde", function () {
  this.timeout(60_000);
  let world;
  const ghouls = () => [...world.entities()].filter(({ kind }) => kind === "ghoul");

  function playUntil(state, frameAt = () => ({})) {
    for (let tick = 0; world.match.states[0] !== state; tick++) {
      assert.ok(tick < 3000, `The match is still in ${world.match.states}.`);
      world.step([["ada", frameAt(tick)]]);
    }
  }

  beforeEach(async () => {
    world = new World(await loadGame(join(ROOT, "rooms/horde")), { seed: 1 });
    world.join("ada");
  });

  it("overruns a player who does nothing, and starts again", () => {
    playUntil("lost");
    assert.deepEqual([world.entity("ada").hp, ghouls().length], [0, 100]);
    playUntil("rest");
    assert.deepEqual([world.entity("ada").hp, ghouls().length, world.match.params.best], [100, 0, 1]);
  });

  it("brings each ghoul of a wave round the walls to the player, who is credited with them all", () => {
    world.tune("ghoul", "damage", 0);
    world.tune("match", "waves", 2);
    playUntil("won", (tick) => ({ buttons: tick % 2 ? BLAST : 0 }));
    assert.equal(world.entity("ada").params.kills, 100 + 400);
  });
});
