import assert from "node:assert/strict";
import { hostOf, startMember } from "../support/cluster.js";
import { need, write } from "../support/files.js";
import { earn, go, islesFolder, leaveIsles, visit } from "../support/games/isles.js";
import { stop } from "../support/kept.js";
import { freePort, serve, stopAll, startRedis } from "../support/processes.js";
import { until } from "../support/wait.js";

const PATIENT = "--overload-seconds=0";

describe("Characters in several processes", () => {
  afterEach(async () => {
    await leaveIsles();
    await stopAll();
  });

  async function startTwo(test, ...flags) {
    const [port, folder] = [await freePort(), islesFolder()];
    await startRedis(need(test, "redis-server", "redis-server"), port);
    const start = () => startMember(port, "", folder, `--state=redis://127.0.0.1:${port}`, PATIENT, ...flags);
    return Promise.all([start(), start()]);
  }

  it("travel from one to another, are told why they cannot, and are taken over across them", async function () {
    const [one, two] = await startTwo(this);
    const host = await visit(one.url);
    const game = await earn(await go(await earn(await visit(one.url), 7, 2), "cave", { at: "entrance" }), 1);
    assert.notEqual(hostOf(game), hostOf(host));
    await host.fire("go", { map: "cave", at: "attic" });
    await until(() => host.me.params.failed);
    await until(() => /has no object \\"attic/.test(one.stderr + two.stderr));

    const second = await visit(one.url, { guestKey: game.guestKey });
    await until(() => game.status === "ended");
    assert.match(game.reason, /logged in somewhere else/);
    assert.deepEqual([second.mapName, second.me.x, second.me.params.gold], ["cave", 256, 58]);
    assert.deepEqual((await go(second, "town")).me.params.bag, { gem: 2 });
    assert.equal(second.room.roomId, host.room.roomId);
  });

  /** Fills the other process with two who go to the cave, and gives the player who is left behind. */
  async function fillTheOther(test, more) {
    const [one] = await startTwo(test, "--max-players=2");
    const [host, first] = [await visit(one.url), await visit(one.url)];
    await go(first, "cave", more);
    const second = await until(() => visit(one.url).catch(() => {}));
    await go(second, "cave", more);
    assert.notEqual(hostOf(second), hostOf(host));
    return host;
  }

  it("stay where they are if the process of their instance is full", async function () {
    const host = await fillTheOther(this, { party: "a" });
    await host.fire("go", { map: "cave", party: "a" });
    await until(() => host.me.params.failed);
    assert.deepEqual([host.statuses, host.me.params.gold], [[], 50]);
  });

  it("get a room in their own process if any will do, and the other is full", async function () {
    const host = await fillTheOther(this);
    const port = hostOf(host);
    await go(host, "cave");
    assert.deepEqual([host.mapName, hostOf(host), host.me.params.gold], ["cave", port, 50]);
  });

  it("wait for the room of an instance whose process has been killed", async function () {
    const servers = await startTwo(this);
    const friend = await visit(servers[0].url);
    const url = `http://127.0.0.1:${hostOf(friend)}`;
    const game = await go(await visit(url), "pit", { party: "a" });
    assert.notEqual(hostOf(game), hostOf(friend));
    await stop(
      servers.find(({ port }) => port === hostOf(game)),
      "SIGKILL",
    );
    assert.equal((await go(friend, "pit", { party: "a" })).room.roomId, game.room.roomId);
  });

  it("come back from a folder with both halves of a trade after SIGKILL in a doorway", async () => {
    const args = [islesFolder(), `--state=${write({})}`, `--port=${await freePort()}`, PATIENT];
    const server = await serve(args);
    const [ada, bo] = [await visit(server.url), await visit(server.url)];
    await ada.fire("give", { to: bo.me.ref, gold: 7 });
    await bo.fire("go", { map: "cave" });
    await stop(server, "SIGKILL");
    await serve(args);
    const isBack = ({ status, statuses }) => status === "playing" && statuses.length > 0;
    await until(() => isBack(ada) && isBack(bo) && bo.mapName === "cave", 40_000);
    assert.deepEqual([ada.me.params.gold, bo.me.params.gold], [43, 57]);
  });
});
