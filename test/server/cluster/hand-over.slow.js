import assert from "node:assert/strict";
import { join } from "node:path";
import { Redis } from "ioredis";
import { raider } from "../../../dist/rooms/raid/bot.js";
import * as code from "../../../dist/rooms/raid/moves.js";
import { need, ROOT, write } from "../../support/files.js";
import { leaveAll, leavesFile, metric, stay, stop, tallyFolder } from "../../support/kept.js";
import { freePort, serve, stopAll, TOKEN, startRedis } from "../../support/processes.js";
import { seeded } from "../../support/generated/random.js";
import { until } from "../../support/wait.js";

describe("Rooms kept on the Redis of a cluster", () => {
  let program, redisPort, redisServer, redis, leaves, playing;
  const member = async (folder, ...args) => {
    const [port, url] = [await freePort(), `redis://127.0.0.1:${redisPort}`];
    const flags = [`--port=${port}`, `--public-address=127.0.0.1:${port}`, `--redis=${url}`, `--state=${url}`];
    return serve([folder, ...flags, ...args], { LEAVES: leaves.path, RAID_SCORES: write({}) });
  };
  const hostOf = (game) => Number(new URL(game.room.connection.url).port);
  const restoredAt = (server) => server.logs().find(({ msg }) => msg === "Room restored.").tick;

  /** Clients come in through `door`, and their room is on `owner`. */
  async function twoProcesses(folder, name, options, ...args) {
    const [door, owner] = await Promise.all([member(folder, ...args), member(folder, ...args)]);
    // With one room of its own, a process sends the next to the other.
    await stay(door.url, name, { ...options[0], create: true });
    const first = await stay(door.url, name, { ...options[0], create: true });
    const second = await stay(door.url, name, { ...options[1], roomId: first.room.roomId });
    assert.equal(hostOf(first), owner.port);
    return { door, owner, games: [first, second] };
  }

  async function midRaid() {
    const options = ["knight", "mage"].map((kind) => ({ kind, code }));
    const cluster = await twoProcesses(join(ROOT, "rooms/raid"), "raid", options);
    const bots = cluster.games.map((game, index) => raider(game, seeded(index + 1)));
    playing = setInterval(() => bots.forEach((act) => act().catch(() => {})), 1000 / 30);
    await until(() => cluster.games.every(({ me, match }) => match.states.includes("raid") && me.x > 600), 30000);
    return cluster;
  }

  /** Returns how many ticks that its clients had seen were lost. */
  async function goesOnAt(door, games, interrupt) {
    const seats = () => games.map(({ room, me, match }) => [room.roomId, me.id, me.kind, match.states]);
    const before = seats();
    await interrupt();
    await until(() => games.every((game) => game.isBack()));
    assert.deepEqual([seats(), games.map(hostOf)], [before, [door.port, door.port]]);
    const places = games.map(({ me }) => me.x);
    await until(() => games.every(({ me }, index) => me.x !== places[index]));
    assert.ok(!door.stderr.includes("another way"));
    return games[0].statuses[0].tick - restoredAt(door);
  }

  before(function () {
    program = need(this, "redis-server", "redis-server");
  });
  beforeEach(async () => {
    [redisPort, leaves] = [await freePort(), leavesFile()];
    redisServer = await startRedis(program, redisPort);
    redis = new Redis(redisPort, "127.0.0.1").on("error", () => {});
  });
  afterEach(() => {
    clearInterval(playing);
    leaveAll();
    redis.disconnect();
    return stopAll();
  });

  it("are all listed by each process's inspector, with the address of the one that has them", async () => {
    const { door, owner, games } = await twoProcesses(tallyFolder(), "tally", [{}, {}]);
    const listed = await fetch(`${door.url}/inspector/rooms`, { headers: { Authorization: `Bearer ${TOKEN}` } });
    const rooms = (await listed.json()).map(({ id, address }) => [id === games[0].room.roomId, address]);
    assert.deepEqual(rooms.sort(), [
      [false, undefined],
      [true, `127.0.0.1:${owner.port}`],
    ]);
  });

  it("go to another process in a deploy, in mid-raid, with nothing lost", async () => {
    const { door, owner, games } = await midRaid();
    assert.ok((await goesOnAt(door, games, () => stop(owner, "SIGTERM"))) < 0);
    assert.deepEqual(await owner.exit, [0, null]);
  });

  it("are taken over after a crash, in mid-raid, with under a second lost", async () => {
    const { door, owner, games } = await midRaid();
    assert.ok((await goesOnAt(door, games, () => stop(owner, "SIGKILL"))) <= 30);
  });

  it("are taken from a frozen process in mid-raid, which wakes to write nothing more", async () => {
    const { door, owner, games } = await midRaid();
    const { roomId } = games[0].room;
    const [lease] = (await redis.hkeys("tickstate:state:leases")).filter((id) =>
      id.startsWith(new URL(games[0].room.connection.url).pathname.split("/")[1]),
    );
    assert.ok((await goesOnAt(door, games, () => owner.child.kill("SIGSTOP"))) <= 30);
    const listing = await redis.hget("roomcaches", roomId);
    const monitor = await redis.monitor();
    const commands = [];
    monitor.on("monitor", (_time, args, source) => commands.push({ args, source }));
    owner.child.kill("SIGCONT");
    await until(() => owner.stderr.includes("Room stopped for a move."));
    const { tick } = games[0];
    await until(() => games[0].tick > tick + 30);
    monitor.disconnect();

    const ofRoom = commands.filter(({ args }) => args.includes(roomId));
    assert.ok(ofRoom.length > 0);
    assert.deepEqual(
      ofRoom.filter(({ args }) => args.includes("roomcaches") && /^h(set|del)$/i.test(args[0])),
      [],
    );
    assert.deepEqual(
      ofRoom.filter(({ args }) => args.includes(lease)),
      [],
    );
    assert.equal(await redis.hget("roomcaches", roomId), listing);
    assert.deepEqual([await metric(owner, "rooms"), await metric(owner, "lost_rooms_total")], [0, 1]);
    assert.deepEqual(
      games.map(({ statuses }) => statuses.length),
      [2, 2],
    );
    // It takes new rooms again.
    assert.equal(hostOf(await stay(owner.url, "raid", { code, create: true })), owner.port);
  });

  it("call no onLeave in a process that wakes after its seats' time has run out", async () => {
    const { owner, games } = await twoProcesses(tallyFolder(), "tally", [{}, {}], "--reconnect-seconds=2");
    const { room } = games[1];
    owner.child.kill("SIGSTOP");
    // This waits in the frozen process's socket.
    void room.leave();
    await until(() => games[0].isBack());
    owner.child.kill("SIGCONT");
    await until(() => owner.stderr.includes("Room stopped for a move."));
    assert.ok(leaves.read().length <= 1 && games[0].players.has(games[0].me.id));
    await games[1].leave();
    await until(() => games[0].players.size === 1);
    assert.equal(leaves.read().length, 1);
  });

  it("go on while Redis is down, are written again when it is back empty, and are deleted when they end", async () => {
    const { door, owner, games } = await twoProcesses(tallyFolder(), "tally", [{}, {}]);
    const { roomId } = games[0].room;
    await stop(redisServer, "SIGKILL");
    await until(() => owner.stderr.includes("The store of kept rooms failed"));
    const { tick } = games[0];
    await games[0].fire("add", { amount: 9 });
    await until(() => games[0].tick > tick + 90);
    assert.ok((await metric(owner, "state_failures_total")) > 0);

    await startRedis(program, redisPort);
    await until(async () => (await redis.keys(`tickstate:state:room:${roomId}:world.*`)).length > 0);
    assert.deepEqual(games[0].statuses, []);
    await stop(owner, "SIGKILL");
    await until(() => games.every((game) => game.isBack()));
    assert.deepEqual([games[0].me.params.score, hostOf(games[0])], [9, door.port]);
    await Promise.all(games.map((game) => game.leave()));
    await until(async () => (await redis.keys(`*${roomId}*`)).length === 0);
  });
});
