import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";
import { need, write } from "../../support/files.js";
import { freePort, joinRoom, play, stopAll, tickstate, startRedis } from "../../support/processes.js";
import { until } from "../../support/wait.js";
import { gameOnEach, hostOf, roomsOf, startMember } from "../../support/cluster.js";

describe("Processes on one Redis, as they come and go,", () => {
  let program, redisPort, redis, one, two;
  const member = (...args) => startMember(redisPort, ...args);
  const keepsTicking = (game, from = game.tick) => until(() => game.tick > from + 10);

  before(function () {
    program = need(this, "redis-server", "redis-server");
  });
  beforeEach(async () => {
    redisPort = await freePort();
    redis = await startRedis(program, redisPort);
    [one, two] = [await member(), await member()];
  });
  afterEach(stopAll);

  it("go on after SIGKILL of one, and take new joins within 10 s", async () => {
    const [doomed, survivor] = await gameOnEach(one, two);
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
    const games = await gameOnEach(one, two);
    const leaver = await play(one.url, { method: "create" });
    redis.child.kill("SIGKILL");
    await redis.exit;
    await leaver.room.leave();
    await Promise.all(games.map((game) => keepsTicking(game)));
    redis = await startRedis(program, redisPort);
    for (const { room } of games)
      await until(() => play(two.url, { method: "joinById", name: room.roomId }).catch(() => undefined));
    await until(async () => (await roomsOf(one)) + (await roomsOf(two)) === 2);
  });

  it("send no new room to one that is draining", async () => {
    const [, last] = await gameOnEach(one, two);
    two.child.kill("SIGTERM");
    await until(() => last.room.notice);
    for (let i = 0; i < 3; i++) assert.equal(hostOf(await play(one.url, { method: "create" })), one.port);
    assert.equal(hostOf(await play(one.url)), one.port);
  });

  it("keep apart from clusters on other databases", async () => {
    const [first, second, other] = await Promise.all(["/1", "/1", "/2"].map((database) => member(database)));
    for (const { url } of [one, first, other]) for (let i = 0; i < 4; i++) await joinRoom(url, { method: "create" });
    const counts = await Promise.all([one, two, first, second, other].map(roomsOf));
    assert.deepEqual([counts[0] + counts[1], counts[2] + counts[3], counts[4]], [4, 4, 4]);
    assert.ok(!counts.includes(0), String(counts));
  });

  it("answer 503 when the process that was to create the room is at maxRooms", async () => {
    await member("", "--max-rooms=1");
    const createMany = async () => {
      for (let i = 0; i < 20; i++) await joinRoom(one.url, { method: "create" });
    };
    await assert.rejects(createMany, { code: 503, message: /maxRooms/ });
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
});
