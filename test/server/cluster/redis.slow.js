import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { Redis } from "ioredis";
import { need, ROOT, write } from "../../support/files.js";
import { leaveAll, leavesFile, metric, scored, stay, stop, tallyFolder } from "../../support/kept.js";
import { freePort, listening, serve, start, stopAll, tickstate, startRedis } from "../../support/processes.js";
import { until } from "../../support/wait.js";
import { hostOf } from "../../support/cluster.js";

/** An address that leads new connections to `target`, as a load balancer or the name of a hosted Redis does. */
async function startEndpoint(target) {
  const sockets = [];
  const server = createServer((client) => {
    const upstream = connect(endpoint.target, "127.0.0.1");
    sockets.push(client, upstream);
    client.on("error", () => upstream.destroy()).pipe(upstream);
    upstream.on("error", () => client.destroy()).pipe(client);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = server.address();
  const endpoint = {
    target,
    port,
    url: `http://127.0.0.1:${port}`,
    silence: () => sockets.forEach((each) => each.unpipe()),
  };
  return endpoint;
}

describe("A cluster with kept rooms, as its Redis fails,", () => {
  let program, folder, leaves, dir, port, redisServer, redis, clients;
  const clientOf = (port) => clients[clients.push(new Redis(port, "127.0.0.1").on("error", () => {})) - 1];
  const member = async (redisPort = port, env = {}) => {
    const [own, url] = [await freePort(), `redis://127.0.0.1:${redisPort}`];
    const flags = [`--port=${own}`, `--public-address=127.0.0.1:${own}`, `--redis=${url}`, `--state=${url}`];
    return serve([folder, ...flags, "--overload-seconds=0"], { LEAVES: leaves.path, ...env });
  };
  const create = (server) => stay(server.url, "tally", { create: true });
  const healthIs = (status, ...servers) =>
    Promise.all(servers.map(({ url }) => until(async () => (await fetch(`${url}/healthz`)).status === status)));
  const isStored = async ({ room }) => (await redis.keys(`*${room.roomId}*`)).length > 0;
  const snapshotsOf = async ({ room }, client = redis) => (await client.keys(`*${room.roomId}:world.*`)).sort().join();
  const end = async (game) => (await game.leave(), until(async () => !(await isStored(game))));
  const restartRedis = async () => {
    await stop(redisServer, "SIGKILL");
    redisServer = await startRedis(program, port, `--dir`, dir);
  };
  const ask = async ({ url }, method = "create", name = "tally") => {
    const request = { method: "POST", body: "{}", headers: { "Content-Type": "application/json" } };
    const response = await fetch(`${url}/matchmake/${method}/${name}`, {
      ...request,
      signal: AbortSignal.timeout(15_000),
    });
    return [response.status, (await response.json()).error];
  };
  const UNAVAILABLE = [503, "The server cannot take players just now. Try again."];

  before(function () {
    program = need(this, "redis-server", "redis-server");
  });
  beforeEach(async () => {
    [folder, leaves, dir, port, clients] = [tallyFolder(), leavesFile(), write({}), await freePort(), []];
    redisServer = await startRedis(program, port, "--dir", dir);
    redis = clientOf(port);
  });
  afterEach(() => {
    leaveAll();
    for (const client of clients) client.disconnect();
    return stopAll();
  });

  it("goes by what its processes know when Redis comes back from an old dump", async () => {
    const one = await member();
    const door = await startEndpoint(one.port);
    const [ended, running] = [await scored(await create(door), 1), await scored(await create(door), 2)];
    await redis.save();
    await scored(ended, 10);
    await end(ended);
    const late = await scored(await create(door), 3);
    await scored(running, 20);
    const dumped = await snapshotsOf(running);
    await restartRedis();

    await until(async () => (await snapshotsOf(running)) !== dumped && (await snapshotsOf(late)));
    await until(async () => !(await isStored(ended)) && !(await redis.hexists("roomcaches", ended.room.roomId)));
    await (await stay(one.url)).leave();
    await until(() => leaves.read().length === 2);
    await Promise.all([scored(running, 100), scored(late, 100)]);
    const two = await member();
    door.target = two.port;
    await stop(one, "SIGKILL");
    await until(() => running.isBack() && late.isBack());
    assert.deepEqual([running.me.params.score, late.me.params.score], [122, 103]);
    assert.deepEqual([await metric(two, "rooms"), leaves.read().length], [2, 2]);
  });

  it("neither doubles nor revives a room when the dump is from before a deploy", async () => {
    const old = await member();
    const door = await startEndpoint(old.port);
    const [endedBefore, endedAfter, moved] = [await create(door), await create(door), await create(door)];
    await redis.save();
    await end(endedBefore);
    const servers = await Promise.all([member(), member()]);
    door.target = servers[0].port;
    await stop(old, "SIGTERM");
    await until(() => moved.isBack() && endedAfter.isBack());
    await end(endedAfter);
    await scored(moved, 7);
    await restartRedis();

    // The dump has the old process's lease, which is evicted in time.
    await until(() => servers.some(({ stderr }) => stderr.includes("gone silent")));
    await until(async () => (await redis.hkeys("roomcaches")).join() === moved.room.roomId);
    const friend = await stay(servers[1].url, "tally", { roomId: moved.room.roomId });
    const total = async (name) => (await metric(servers[0], name)) + (await metric(servers[1], name));
    assert.deepEqual([await isStored(endedBefore), await isStored(endedAfter)], [false, false]);
    assert.deepEqual([await total("restored_rooms_total"), await total("lost_rooms_total")], [2, 0]);
    assert.deepEqual([hostOf(friend), moved.statuses.length, moved.me.params.score], [hostOf(moved), 2, 7]);
    assert.equal(leaves.read().length, 2);
  });

  it("follows a failover, and fails /healthz and joins until there is a primary", async () => {
    const nextPort = await freePort();
    await redis.config("SET", "repl-diskless-sync-delay", "0");
    await startRedis(program, nextPort, "--replicaof", "127.0.0.1", `${port}`);
    const next = clientOf(nextPort);
    const endpoint = await startEndpoint(port);
    const [one, two] = await Promise.all([member(endpoint.port), member(endpoint.port)]);
    const games = [await create(one), await create(one)];
    const remote = games.find((game) => hostOf(game) === two.port);
    await until(() => snapshotsOf(remote, next));

    await next.replicaof("NO", "ONE");
    await redis.replicaof("127.0.0.1", `${await freePort()}`);
    await healthIs(503, one, two);
    assert.deepEqual(await ask(one, "joinOrCreate"), UNAVAILABLE);
    await scored(remote, 5);
    const before = await snapshotsOf(remote, next);

    endpoint.target = nextPort;
    await healthIs(200, one, two);
    await until(async () => (await next.pubsub("CHANNELS", "p:*")).length === 2);
    assert.equal(hostOf(await stay(one.url, "tally", { roomId: remote.room.roomId })), two.port);
    await until(async () => (await snapshotsOf(remote, next)) !== before);
    assert.deepEqual(await stop(two, "SIGTERM"), [0, null]);
    await until(() => remote.isBack());
    assert.equal(remote.me.params.score, 5);
  });

  it("connects again when its connections go silent", async () => {
    const endpoint = await startEndpoint(port);
    const one = await member(endpoint.port);
    const game = await create(one);
    const before = await snapshotsOf(game);
    endpoint.silence();
    assert.deepEqual(await ask(one), UNAVAILABLE);
    await healthIs(503, one);
    await healthIs(200, one);
    await create(one);
    await until(async () => (await snapshotsOf(game)) !== before);
  });

  it("tells a client nothing of an error from Redis, and takes joins once that has passed", async () => {
    const one = await member();
    await redis.set("roomcaches", "not a hash");
    for (const [method, name] of [["joinOrCreate"], ["create"], ["joinById", "abc"]])
      assert.deepEqual(await ask(one, method, name), UNAVAILABLE);
    assert.match(one.stderr, /WRONGTYPE/);
    await redis.del("roomcaches");
    await stay(one.url);
  });

  for (const [what, command] of [
    ["full", ["CONFIG", "SET", "maxmemory", "1"]],
    ["read-only", ["REPLICAOF", "127.0.0.1", "0"]],
  ]) {
    it(`names the rooms that SIGTERM could not save to a Redis that is ${what}, and exits with a failure`, async () => {
      const one = await member();
      const game = await create(one);
      await redis.call(...command);
      await scored(game, 1);
      assert.deepEqual(await stop(one, "SIGTERM"), [1, null]);
      assert.deepEqual(one.logs().find(({ msg }) => msg.includes("not saved")).rooms, [game.room.roomId]);
      assert.doesNotMatch(one.stderr, /handed over/);
    });
  }

  it("has a user's own server exit with a failure too", async () => {
    const own = await freePort();
    const script = `
      import { Server } from "@colyseus/core";
      import { WebSocketTransport } from "@colyseus/ws-transport";
      import { mountGame } from "tickstate/game";
      const server = new Server({ transport: new WebSocketTransport(), greet: false });
      await mountGame(server, ${JSON.stringify(folder)}, { state: "redis://127.0.0.1:${port}" });
      await server.listen(${own}, "127.0.0.1");
      console.log("http://127.0.0.1:${own}/");`;
    const server = await listening(start(process.execPath, ["--input-type=module", "-e", script], { cwd: ROOT }));
    const { room } = await create(server);
    await redis.config("SET", "maxmemory", "1");
    assert.deepEqual(await stop(server, "SIGTERM"), [1, null]);
    assert.ok(server.stderr.includes(`not saved: ${room.roomId}`));
  });

  it("evicts only a dead process while the processes' clocks jump back and forth", async () => {
    const jumping = `const { now } = Date; Date.now = () => now() + (Math.floor(now() / 1000) % 3 - 1) * 3600e3;`;
    const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(jumping)}` };
    const [one, two] = await Promise.all([member(port, env), member(port, env)]);
    const games = [await create(one), await create(one)];
    await until(() => games.every(({ tick }) => tick > 100));
    assert.deepEqual(
      [games.map(hostOf).sort(), games.flatMap(({ statuses }) => statuses)],
      [[one.port, two.port].sort(), []],
    );
    await stop(two, "SIGKILL");
    await until(() => games.some((game) => game.isBack()));
    assert.equal(await metric(one, "rooms"), 2);
  });

  it("saves its rooms on SIGTERM if Redis has space again in time", async () => {
    const one = await member();
    const game = await create(one);
    await redis.config("SET", "maxmemory", "1");
    await scored(game, 4);
    one.child.kill("SIGTERM");
    await until(() => game.status === "reconnecting");
    await redis.config("SET", "maxmemory", "0");
    assert.deepEqual(await one.exit, [0, null]);
    await serve([folder, `--port=${one.port}`, `--state=redis://127.0.0.1:${port}`]);
    await until(() => game.isBack());
    assert.equal(game.me.params.score, 4);
  });

  for (const [what, flags, expected] of [
    ["in cluster mode", ["--cluster-enabled", "yes", "--cluster-port"], /is in cluster mode, which Tickstate does not/],
    ["a replica", ["--replicaof", "127.0.0.1"], /is a read-only replica\. Give the address of its primary/],
  ]) {
    it(`does not start on a Redis that is ${what}`, async () => {
      const other = await freePort();
      await startRedis(program, other, ...flags, `${await freePort()}`);
      for (const flag of ["--redis", "--state"]) {
        const url = `redis://127.0.0.1:${other}`;
        const { code, stderr } = await tickstate("serve", folder, "--port=0", "--public-address=a", `${flag}=${url}`);
        assert.equal(code, 1);
        assert.match(stderr, expected);
      }
    });
  }
});
