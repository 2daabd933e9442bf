// The fixture is what a release left in its store when it was killed. It is never rewritten.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { hostname } from "node:os";
import { fixture, gameWith } from "../support/files.js";
import { islesFolder, leaveIsles, visit } from "../support/games/isles.js";
import { hostHere } from "../support/kept.js";

const keys = JSON.parse(readFileSync(fixture("characters-format-1/guest-keys.json")));

describe("A character of format 1", () => {
  let server;
  const logIn = async (name) => {
    const { mapName, me } = await visit(server.url, { guestKey: keys[name] });
    return [mapName, me.name, me.x, me.y, me.params.gold, me.params.bag];
  };
  before(async () => {
    // With this host's name, and an id that no process can have, its lease is known at once to be dead.
    const files = { "running/DsYc5F0kD.0/process": `${2 ** 22 + 1} ${hostname()}` };
    server = await hostHere(islesFolder(), { state: gameWith(fixture("characters-format-1"), files) });
  });
  after(async () => {
    await leaveIsles();
    await server.stop();
  });

  it("comes back where it logged out", async () => {
    assert.deepEqual(await logIn("Ada"), ["cave", "Ada", 256, 64, 57, { gem: 2 }]);
  });

  it("comes back with what it had won in the room that had it", async () => {
    assert.deepEqual(await logIn("Bo"), ["pit", "Bo", 64, 96, 59, { gem: 4 }]);
  });
});
