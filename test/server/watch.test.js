import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { arenaWith, write } from "../support/files.js";
import { play, serve, stopAll, tickstate } from "../support/processes.js";
import { until } from "../support/wait.js";

describe("serve --watch", () => {
  afterEach(stopAll);

  it("gives running rooms, clients and recordings each saved machine, and keeps the old one for a broken file", async () => {
    const [folder, recordings] = [arenaWith(), write({})];
    const server = await serve([folder, "--watch", `--record=${recordings}`, "--drain-seconds=0"]);
    const game = await play(server.url);
    let inspection;
    game.room.onMessage("inspection", (json) => (inspection = JSON.parse(json)));
    await game.admin({ op: "select", entity: "guard-0" });
    await game.admin({ op: "set", entity: "guard-0", param: "hp", value: 42 });
    const guard = game.entities.get("guard-0");

    write({ "guard.yaml": (text) => text.replace("to: patrol", "to: patorl") }, folder);
    await until(() => inspection?.problems.length > 0);
    assert.match(inspection.problems[0], /guard.yaml:\d+.*patorl/);
    assert.match(server.stderr, /Not reloaded.*patorl/);
    await until(() => guard.states[0] === "patrol");

    write(
      {
        "guard.yaml": (text) =>
          text.replace("to: patorl", "to: doze").replace(/ {6}patrol:\n.*\n.*\n/, "      doze:\n"),
      },
      folder,
    );
    await until(() => guard.states[0] === "idle" && inspection.problems.length === 0);
    await until(() => guard.states[0] === "doze");
    assert.equal(guard.hp, 42);

    write(
      {
        "player.yaml": (text) =>
          text.replace("walkSpeed: 120", "walkSpeed: 300\n  extra: 1").replaceAll("bored", "yawn"),
      },
      folder,
    );
    await until(() => game.info.revision === 2 && game.predictor.ready);
    game.send({ moveX: 1 });
    assert.equal(game.predicted.x, 1610);
    await until(() => game.me.x === 1610);

    server.child.kill("SIGTERM");
    await server.exit;
    const { stdout } = await tickstate("replay", join(recordings, readdirSync(recordings)[0]), "--entity=guard-0");
    assert.match(stdout, /idle -> doze[^]*Every hash matches.\n$/);
  });

  it("takes a room file that was removed and put back, and a module that has changed", async () => {
    const folder = arenaWith({
      "room.yaml": (text) => `${text}module: code/main.mjs\n`,
      "code/main.mjs": "export const actions = { wave() {} };",
    });
    const room = readFileSync(join(folder, "room.yaml"));
    const server = await serve([folder, "--watch", "--log-level=info"]);
    rmSync(join(folder, "room.yaml"));
    await until(() => /Not reloaded.*room.yaml/.test(server.stderr));
    write({ "room.yml": room }, folder);
    await until(() => /Reloaded/.test(server.stderr));
    write({ "code/main.mjs": (text) => `${text}\nconsole.error("the new code ran");` }, folder);
    await until(() => /the new code ran[^]*Reloaded/.test(server.stderr));
  });
});
