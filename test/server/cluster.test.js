import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createServer } from "node:tls";
import { Redis } from "ioredis";
import { need, write } from "../support/files.js";
import { freePort, joinRoom, play, serve, start, stopAll, tickstate } from "../support/processes.js";
import { until } from "../support/wait.js";

describe("Two processes on one Redis", () => {
  let program, redisPort, redis, one, two;
  const startRedis = async () => {
    redis = start(program, ["--port", String(redisPort), "--bind", "127.0.0.1", "--save", "", "--dir", write({})]);
    await until(() => redis.stdout.includes("Ready to accept"));
  };
  const member = async (database = "", ...args) => {
    const port = await freePort();
    return serve([`--port=${port}`, `--public-address=127.0.0.1:${port}`, ...args], {
      TICKSTATE_REDIS: `redis://127.0.0.1:${redisPort}${database}`,
    });
  };
  const roomsOf = async (server) => Number(/^tickstate_rooms (\d+)/m.exec(await server.metrics())[1]);
  const hostOf = (game) => Number(new URL(game.room.connection.url).port);
  const keepsTicking = (game, from = game.tick) => until(() => game.tick > from + 10);
  /** A game on each process, both asked of the first. */
  const gameOnEach = async () => {
    const games = [await play(one.url, { method: "create" }), await play(one.url, { method: "create" })];
    return [one, two].map(({ port }) => games.find((game) => hostOf(game) === port));
  };

  before(function () {
    program = need(this, "redis-server", "redis-server");
  });
  beforeEach(async () => {
    redisPort = await freePort();
    await startRedis();
    [one, two] = [await member(), await member()];
  });
  afterEach(stopAll);

  it("share a burst of rooms", async () => {
    await Promise.all(Array.from({ length: 20 }, () => joinRoom(one.url, { method: "create" })));
    const counts = [await roomsOf(one), await roomsOf(two)];
    // A room that is listed while it still counts as pending counts twice, so a busy machine skews the shares a little.
    assert.ok(counts[0] + counts[1] === 20 && Math.min(...counts) >= 7, String(counts));
  });

  it("answer 503 when the process that was to create the room is at maxRooms", async () => {
    await member("", "--max-rooms=1");
    const createMany = async () => {
      for (let i = 0; i < 20; i++) await joinRoom(one.url, { method: "create" });
    };
    await assert.rejects(createMany, { code: 503, message: /maxRooms/ });
  });

  it("let a client that asks one join a room on the other", async () => {
    const [, remote] = await gameOnEach();
    const friend = await play(one.url, { method: "joinById", name: remote.room.roomId });
    assert.equal(hostOf(friend), two.port);
    await until(() => remote.entities.has(friend.me.id));
  });

  it("go on after SIGKILL of one, and take new joins within 10 s", async () => {
    const [doomed, survivor] = await gameOnEach();
    doomed.room.reconnection.enabled = false;
    one.child.kill("SIGKILL");
    const joined = await until(() => play(two.url).catch(() => undefined), 10000);
    assert.equal(joined.room.roomId, survivor.room.roomId);
    assert.equal(hostOf(await play(two.url, { method: "create" })), two.port);
    await keepsTicking(survivor);
    const inspector = new Redis(redisPort, "127.0.0.1");
    await until(async () => !(await inspector.hexists("roomcaches", doomed.room.roomId))).finally(() =>
      inspector.disconnect(),
    );
  });

  it("keep games going through a Redis restart, while a player leaves, and list their rooms again", async () => {
    const games = await gameOnEach();
    const leaver = await play(one.url, { method: "create" });
    redis.child.kill("SIGKILL");
    await redis.exit;
    await leaver.room.leave();
    await Promise.all(games.map((game) => keepsTicking(game)));
    await startRedis();
    for (const { room } of games)
      await until(() => play(two.url, { method: "joinById", name: room.roomId }).catch(() => undefined));
    await until(async () => (await roomsOf(one)) + (await roomsOf(two)) === 2);
  });

  it("send no new room to one that is draining", async () => {
    const [, last] = await gameOnEach();
    two.child.kill("SIGTERM");
    await until(() => last.room.notice);
    for (let i = 0; i < 3; i++) assert.equal(hostOf(await play(one.url, { method: "create" })), one.port);
    assert.equal(hostOf(await play(one.url)), one.port);
  });

  for (const [state, signal] of Object.entries({ down: "SIGKILL", frozen: "SIGSTOP" })) {
    it(`close their clients and recordings properly on SIGTERM while Redis is ${state}`, async () => {
      const folder = write({});
      const server = await member("/1", `--record=${folder}`, "--drain-seconds=0.1");
      const [game, leaver] = [await play(server.url), await play(server.url, { method: "create" })];
      redis.child.kill(signal);
      await leaver.room.leave();
      server.child.kill("SIGTERM");
      assert.equal((await game.room.left).code, 4001);
      assert.deepEqual(await server.exit, [0, null]);
      const replays = await Promise.all(readdirSync(folder).map((name) => tickstate("replay", join(folder, name))));
      assert.equal(replays.length, 2);
      for (const { stdout } of replays) assert.match(stdout, /Every hash matches.\n$/);
    });
  }

  it("keep apart from clusters on other databases", async () => {
    const [first, second, other] = await Promise.all(["/1", "/1", "/2"].map((database) => member(database)));
    for (const { url } of [one, first, other]) for (let i = 0; i < 4; i++) await joinRoom(url, { method: "create" });
    const counts = await Promise.all([one, two, first, second, other].map(roomsOf));
    assert.deepEqual([counts[0] + counts[1], counts[2] + counts[3], counts[4]], [4, 4, 4]);
    assert.ok(!counts.includes(0), String(counts));
  });

  it("say so at the start when Redis cannot be reached, without its password", async () => {
    const { code, output } = await tickstate(
      "serve",
      "--port=0",
      `--redis=redis://:hunter2@127.0.0.1:${await freePort()}`,
      "--public-address=127.0.0.1:1",
    );
    assert.match(output, /^error: Cannot reach Redis at 127.0.0.1:\d+: .*\n$/);
    assert.ok(code === 1 && !output.includes("hunter2"));
  });
});

describe("A rediss:// URL", () => {
  it("has its host's name sent in the TLS handshake, and an address not", async () => {
    const names = [];
    const SNICallback = (name, done) => {
      names.push(name);
      done(new Error("no certificate"));
    };
    const server = createServer({ SNICallback }).listen(0, "127.0.0.1");
    await once(server, "listening");
    const connect = (host) =>
      tickstate("serve", "--port=0", `--redis=rediss://${host}:${server.address().port}`, "--public-address=a");
    const results = await Promise.all(["localhost", "127.0.0.1"].map(connect));
    server.close();
    assert.deepEqual(names, ["localhost"]);
    for (const { output } of results) assert.match(output, /^error: Cannot reach Redis at /);
  });
});
