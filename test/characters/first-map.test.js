import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { go, islesFolder, leaveIsles, visit } from "../support/games/isles.js";
import { serve, stopAll } from "../support/processes.js";
import { until } from "../support/wait.js";

describe("A server with --map", () => {
  afterEach(async () => {
    await leaveIsles();
    await stopAll();
  });

  it("starts new players there, also after a reload, and logs the map of each room", async () => {
    const folder = islesFolder();
    const server = await serve([folder, "--map=pit", "--watch"]);
    const logged = (message) => server.logs().filter(({ msg }) => msg.startsWith(message));
    await go(await visit(server.url), "town");
    appendFileSync(join(folder, "bat.yaml"), "\n# changed");
    await until(() => logged("Reloaded.").length > 0);
    assert.equal((await visit(server.url)).info.mapName, "pit");
    assert.deepEqual(
      logged("Room opened.")
        .map(({ map }) => map)
        .slice(0, 2),
      ["pit", "town"],
    );
  });
});
