import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { mock } from "node:test";
import { Client } from "@colyseus/sdk";
import { WebSocket } from "ws";
import { abandon } from "../../../dist/src/client/connection/socket.js";
import { FolderStore } from "../../../dist/src/server/state/folder-store.js";
import { need, write } from "../../support/files.js";
import {
  COUNTER,
  filesIn,
  hostHere,
  leaveAll,
  leavesFile,
  metric,
  scored,
  stay,
  stop,
  tallyFolder,
} from "../../support/kept.js";
import {
  CLI,
  freePort,
  listening,
  play,
  run,
  serve,
  start,
  stopAll,
  tickstate,
  startRedis,
} from "../../support/processes.js";
import { until } from "../../support/wait.js";

describe("Rooms kept in a folder, through kills and failures,", () => {
  let folder, state, port, leaves, server;
  const up = async (args = [], env = {}) =>
    (server = await serve([folder, `--port=${port}`, `--state=${state}`, ...args], { LEAVES: leaves.path, ...env }));
  const files = () => filesIn(state);
  const roomsIn = (place) => readdirSync(join(state, place));
  const messages = () => server.logs().map(({ msg }) => msg);

  beforeEach(async () => {
    [folder, state, port, leaves] = [tallyFolder(), join(write({}), "state"), await freePort(), leavesFile()];
  });
  afterEach(async () => {
    mock.restoreAll();
    leaveAll();
    await stopAll();
    await server?.stop?.();
  });

  it("lose under a second to SIGKILL, and keep a seat that was taken just before", async () => {
    await up();
    const ada = await scored(await stay(server.url), 5);
    await until(() => ada.tick > 70);
    const bo = await stay(server.url);
    await stop(server, "SIGKILL");
    await up();
    await until(() => ada.isBack() && bo.isBack());
    const { tick } = server.logs().find(({ msg }) => msg === "Room restored.");
    assert.ok(ada.statuses[0].tick - tick <= 30, `from ${ada.statuses[0].tick} to ${tick}`);
    assert.equal(ada.me.params.score, 5);
    assert.ok(!messages().some((message) => message.includes("another way")));
  });

  it("keep every command that was answered before SIGKILL", async () => {
    await up();
    const ada = await stay(server.url);
    for (let kills = 1; kills <= 3; kills++) {
      assert.deepEqual(await ada.fire("add", {}, { details: true }), { taken: true, kept: true });
      await stop(server, "SIGKILL");
      await up();
      await until(() => ada.isBack(kills));
      assert.equal(ada.me.params.score, kills);
    }
  });

  it("keep the seat of a client whose reconnection is overtaken by an earlier request of its own", async () => {
    process.env.LEAVES = leaves.path;
    server = await hostHere(folder, { port, state });
    const { room } = await play(server.url, { name: "tally" });
    abandon(room, "Dropped.");
    await room.left;
    // The reconnection waits for a write that does not end.
    const { append } = FolderStore.prototype;
    let resume;
    const stalled = new Promise((resolve) => (resume = resolve));
    mock.method(FolderStore.prototype, "append", function (...args) {
      return stalled.then(() => append.apply(this, args));
    });
    const [roomId, token] = room.reconnectionToken.split(":");
    const query = `sessionId=${room.sessionId}&reconnectionToken=${token}`;
    const overtaken = new WebSocket(`ws://127.0.0.1:${port}/any/${roomId}?${query}`);
    await once(overtaken, "open");
    const closed = once(overtaken, "close");
    const back = await new Client(server.url).reconnect(room.reconnectionToken);
    back.reconnection.enabled = false;
    await closed;
    assert.deepEqual([back.sessionId, leaves.read()], [room.sessionId, []]);
    resume();
  });

  it("keep their clients waiting while the process has no space for their NPCs", async () => {
    await up();
    const games = [await stay(server.url), await stay(server.url, "tally", { create: true })];
    await stop(server, "SIGTERM");
    await up(["--max-npcs=1"]);
    const back = await until(() => games.find((game) => game.isBack()));
    const waiting = games.find((game) => game !== back);
    await assert.rejects(stay(server.url, "tally", { roomId: waiting.room.roomId }), /on its way/);
    await back.leave();
    await until(() => waiting.isBack());
  });

  it("go on when the disk is full, say so in answers, and are kept again once there is space", async function () {
    const prlimit = need(this, "util-linux", "prlimit");
    const limitFiles = (bytes) => run(prlimit, [`--pid=${server.child.pid}`, `--fsize=${bytes}:`]);
    await up();
    const ada = await stay(server.url);
    await limitFiles(1);
    assert.deepEqual(await ada.fire("add", { amount: 3 }, { details: true }), { taken: true, kept: false });
    await until(() => ada.me.params.score === 3 && messages().some((message) => message.includes("EFBIG")));
    assert.ok((await metric(server, "state_failures_total")) > 0);
    await limitFiles("unlimited");
    await until(() => files().some((path) => path.endsWith("world.2")));
    assert.deepEqual(await ada.fire("add", {}, { details: true }), { taken: true, kept: true });
    await stop(server, "SIGKILL");
    await up();
    await until(() => ada.isBack());
    assert.equal(ada.me.params.score, 4);
  });

  it("take a changed game by name after a crash, and keep one that no longer fits for a rollback", async () => {
    await up();
    const ada = await scored(await stay(server.url), 6);
    await stop(server, "SIGKILL");
    const doubled = JSON.parse(JSON.stringify(COUNTER).replace("add.amount", "add.amount * factor"));
    folder = tallyFolder({ player: { machine: { ...doubled, params: { factor: 2, score: 0 } } } });
    await up();
    await until(() => ada.isBack());
    await ada.fire("add");
    await until(() => ada.me.params.score === 8);

    await stop(server, "SIGTERM");
    const contents = () => filesIn(join(state, "free")).map((path) => [path, readFileSync(path, "latin1")]);
    const [before, fitting] = [contents(), folder];
    folder = tallyFolder({ world: "top" });
    await up();
    await assert.rejects(
      stay(server.url, "tally", { roomId: ada.room.roomId }),
      /this version of the game cannot run it/,
    );
    assert.match(messages().join(), /is left as it is\. .*its world is side, and the game's is top/);
    assert.deepEqual(contents(), before);

    await stop(server, "SIGTERM");
    folder = fitting;
    await up();
    await until(() => ada.isBack(2));
    assert.equal(ada.me.params.score, 8);
  });

  it("set aside one that kills its process each time, and no other", async function () {
    this.timeout(120_000);
    await up();
    const [sick, well] = [await stay(server.url), await stay(server.url, "tally", { create: true })];
    await sick.fire("poison");
    await stop(server, "SIGTERM");
    let deaths = 0;
    for (; ; deaths++) {
      assert.ok(deaths < 8);
      await up([], { POISON: "1" }).catch(() => {});
      await until(() => server.child.signalCode || (roomsIn("set-aside").length > 0 && well.status === "playing"));
      if (!server.child.signalCode) break;
    }
    assert.deepEqual([deaths, roomsIn("set-aside")], [5, [sick.room.roomId]]);
    await until(() => sick.status === "ended");
    await scored(well, 1);
  });

  it("are each kept for its own server when two ports share the folder", async () => {
    const other = await serve([folder, `--state=${state}`], { LEAVES: leaves.path });
    await up();
    const [ada, bo] = [await scored(await stay(server.url), 1), await scored(await stay(other.url), 2)];
    await stop(server, "SIGKILL");
    await until(() => other.stderr.includes("is left for the server of its own"));
    await up();
    await until(() => ada.isBack());
    assert.deepEqual([ada.me.params.score, bo.me.params.score, bo.statuses, leaves.read()], [1, 2, [], []]);
  });

  describe("with no flag,", () => {
    const env = () => ({ LEAVES: leaves.path, TICKSTATE_NO_STATE: undefined });
    const upIn = async (cwd, ...args) =>
      (server = await listening(
        start(process.execPath, [CLI, "serve", folder, `--port=${port}`, ...args], { cwd, env: env() }),
      ));

    it("are in .tickstate, which git ignores, and come back after a kill with no wait for its lease", async function () {
      const [git, cwd] = [need(this, "git", "git"), write({})];
      await upIn(cwd);
      const ada = await scored(await stay(server.url), 3);
      await stop(server, "SIGKILL");
      await upIn(cwd);
      await until(() => ada.isBack());
      assert.deepEqual([ada.me.params.score, readdirSync(cwd)], [3, [".tickstate"]]);
      assert.doesNotMatch(server.stderr, /gone silent/);
      await run(git, ["init"], { cwd });
      assert.equal((await run(git, ["status", "--porcelain"], { cwd })).output, "");
    });

    for (const flag of ["--no-state", "--reconnect-seconds=0"]) {
      it(`are not kept with ${flag}`, async () => {
        const cwd = write({});
        await upIn(cwd, flag);
        const ada = await stay(server.url);
        assert.deepEqual(await ada.fire("add", {}, { details: true }), { taken: true, kept: false });
        assert.deepEqual([ada.info.kept, readdirSync(cwd)], [false, []]);
      });
    }

    it("are in the Redis of --redis", async function () {
      const [cwd, redisPort] = [write({}), await freePort()];
      await startRedis(need(this, "redis-server", "redis-server"), redisPort);
      const cluster = [`--redis=redis://127.0.0.1:${redisPort}`, `--public-address=127.0.0.1:${port}`];
      await upIn(cwd, ...cluster);
      const ada = await scored(await stay(server.url), 3);
      await stop(server, "SIGTERM");
      await upIn(cwd, ...cluster);
      await until(() => ada.isBack());
      assert.deepEqual([ada.me.params.score, readdirSync(cwd)], [3, []]);
    });

    it("are not left behind by a load test", async () => {
      const cwd = write({});
      const args = [CLI, "loadtest", folder, "--clients=1", "--seconds=0.5", "--warmup=0"];
      const { code, output } = await run(process.execPath, args, { cwd, env: { ...process.env, ...env() } });
      assert.deepEqual([code, readdirSync(cwd)], [0, []], output);
    });

    it("are refused at the start, with the cause, on a read-only disk", async function () {
      const [unshare, cwd] = [need(this, "util-linux", "unshare"), write({})];
      const readOnly = (...command) =>
        run(unshare, ["-rm", "sh", "-c", 'mount -t tmpfs -o ro none "$0" && cd "$0" && exec "$@"', cwd, ...command], {
          env: { ...process.env, ...env() },
        });
      // Some systems let no user mount anything.
      if ((await readOnly("true")).code !== 0) this.skip();
      const { code, stderr } = await readOnly(process.execPath, CLI, "serve", folder, "--port=0");
      assert.equal(code, 1);
      assert.match(stderr, /^error: Cannot keep rooms in \S+\.tickstate: EROFS.*or add --no-state\.\n$/);
    });
  });

  it("leave no lease behind when the port is in use", async () => {
    await up();
    const other = write({});
    assert.match((await tickstate("serve", folder, `--port=${port}`, `--state=${other}`)).stderr, /already in use/);
    assert.deepEqual(readdirSync(join(other, "running")), []);
  });

  for (const [args, expected] of [
    [
      ["--state=postgres://user:secret@host/db"],
      /^error: Rooms are kept in a folder, or at a URL such as redis:[^@]*$/,
    ],
    [["--state=/dev/null/state"], /^error: Cannot keep rooms in \/dev\/null\/state: ENOTDIR/],
    [["--state=state", "--reconnect-seconds=0"], /^error: --state needs --reconnect-seconds above 0/],
  ]) {
    it(`are refused with ${args.join(" ")}`, async () => {
      const { code, stderr } = await tickstate("serve", folder, "--port=0", ...args);
      assert.deepEqual(code, 1);
      assert.match(stderr, expected);
    });
  }
});
