import assert from "node:assert/strict";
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
  const member = async () => {
    const port = await freePort();
    return serve([`--port=${port}`, `--public-address=127.0.0.1:${port}`], {
      TICKSTATE_REDIS: `redis://127.0.0.1:${redisPort}`,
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

  it("spread a burst of rooms evenly", async () => {
    await Promise.all(Array.from({ length: 20 }, () => joinRoom(one.url, { method: "create" })));
    const counts = [await roomsOf(one), await roomsOf(two)];
    assert.ok(counts[0] + counts[1] === 20 && Math.abs(counts[0] - counts[1]) <= 2, String(counts));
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
