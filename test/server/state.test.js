import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@colyseus/sdk";
import { SignJWT } from "jose";
import { WebSocket } from "ws";
import { write } from "../support/files.js";
import { COUNTER, leaveAll, leavesFile, metric, stay, stop, tallyFolder } from "../support/kept.js";
import { freePort, play, run, serve, stopAll, tickstate } from "../support/processes.js";
import { until } from "../support/wait.js";

describe("Rooms kept in a folder", () => {
  let folder, state, port, leaves, server;
  const up = async (args = [], env = {}) =>
    (server = await serve([folder, `--port=${port}`, `--state=${state}`, ...args], { LEAVES: leaves.path, ...env }));
  const files = (under = "") =>
    readdirSync(join(state, under), { recursive: true })
      .map((name) => join(state, under, name))
      .filter((path) => !statSync(path).isDirectory());
  const roomsIn = (place) => readdirSync(join(state, place));
  const messages = () => server.logs().map(({ msg }) => msg);
  const scored = async (game, amount) => {
    const before = game.me.params.score;
    assert.equal(await game.fire("add", { amount }), true);
    await until(() => game.me.params.score === before + amount);
    return game;
  };
  const isStored = (game, tick = game.tick) =>
    until(() => files().some((path) => /log/.test(path) && readFileSync(path, "utf8").includes(`"tick":${tick},`)));

  beforeEach(async () => {
    [folder, state, port, leaves] = [tallyFolder(), join(write({}), "state"), await freePort(), leavesFile()];
  });
  afterEach(() => (leaveAll(), stopAll()));

  it("come back after SIGTERM with the same id and seats, nothing lost and no command applied twice", async () => {
    await up();
    const [ada, bo] = [await stay(server.url, "tally", { name: "Ada" }), await stay(server.url)];
    const before = [ada.room.roomId, ada.me.id, bo.me.id];
    const answers = [];
    const firing = setInterval(() => answers.push(ada.fire("add").catch(() => "rejected")), 60);
    await until(() => ada.me.params.score > 3);
    assert.deepEqual(await stop(server, "SIGTERM"), [0, null]);
    clearInterval(firing);
    assert.deepEqual([roomsIn("free"), roomsIn("running")], [[before[0]], []]);

    await up();
    await until(() => ada.isBack() && bo.isBack());
    assert.deepEqual([ada.room.roomId, ada.me.id, bo.me.id], before);
    assert.ok(ada.statuses[1].tick > ada.statuses[0].tick);
    const taken = (await Promise.all(answers)).filter((answer) => answer === true).length;
    assert.equal(ada.me.params.score, taken);
    assert.deepEqual([bo.players.get(ada.me.id).name, leaves.read()], ["Ada", []]);
    assert.equal((await stay(server.url)).room.roomId, before[0]);
    assert.deepEqual([await metric(server, "clients"), await metric(server, "restored_rooms_total")], [3, 1]);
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

  it("take back a client that has only the SDK's own reconnection", async () => {
    await up();
    const errors = [];
    const [{ error }, game] = [console, await play(server.url, { name: "tally" })];
    await scored(game, 2);
    console.error = (...parts) => errors.push(parts);
    try {
      await stop(server, "SIGTERM");
      const { tick } = game;
      await up();
      await until(() => game.tick > tick + 10, 30000);
      await scored(game, 1);
    } finally {
      console.error = error;
    }
    assert.deepEqual(
      [game.me.params.score, [...game.entities.keys()].sort(), errors],
      [3, [game.me.id, "slime-0"].sort(), []],
    );
  });

  it("give a seat only to its own client, and store no token where others could read it", async () => {
    const secret = "a secret that is long enough for HS256";
    const authToken = await new SignJWT({ sub: "ada" }).setProtectedHeader({ alg: "HS256" }).sign(Buffer.from(secret));
    await up([], { TICKSTATE_JWT_SECRET: secret });
    const { room } = await play(server.url, { name: "tally", token: authToken });
    room.reconnection.enabled = false;
    const { roomId, sessionId, reconnectionToken } = room;
    await stop(server, "SIGTERM");
    const stored = files().map((path) => readFileSync(path, "latin1"));
    for (const text of [reconnectionToken.split(":")[1], authToken]) assert.ok(!stored.join().includes(text));
    assert.deepEqual(new Set([state, ...files()].map((path) => statSync(path).mode & 0o077)), new Set([0]));

    await up([], { TICKSTATE_JWT_SECRET: secret });
    const client = new Client(server.url);
    await assert.rejects(client.reconnect(`${roomId}:guessed`), /invalid or expired/);
    const [hash] = /(?<="tokenHashes":\[")[^"]+/.exec(stored.join());
    await assert.rejects(client.reconnect(`${roomId}:${hash}`), /invalid or expired/);
    await assert.rejects(client.consumeSeatReservation({ name: "tally", processId: "any", roomId, sessionId }));
    const back = await client.reconnect(reconnectionToken);
    assert.equal(back.sessionId, sessionId);
    await until(() => back.state.entities?.has(sessionId));
    await assert.rejects(client.reconnect(reconnectionToken), /invalid or expired/);
    await back.leave();
    assert.equal((await until(() => leaves.read()[0])).auth.sub, "ada");
  });

  it("keep the seat of a client whose reconnection is overtaken by an earlier request of its own", async () => {
    await up();
    const { room } = await play(server.url, { name: "tally" });
    room.reconnection.enabled = false;
    room.connection.close(4010);
    await room.left;
    // A write to a pipe that nobody reads never ends, so the reconnection waits for the store.
    const log = files().find((path) => path.endsWith("log.1"));
    await run("mkfifo", [`${log}.pipe`]);
    renameSync(`${log}.pipe`, log);
    const [roomId, token] = room.reconnectionToken.split(":");
    const query = `sessionId=${room.sessionId}&reconnectionToken=${token}`;
    const overtaken = new WebSocket(`ws://127.0.0.1:${port}/any/${roomId}?${query}`);
    await once(overtaken, "open");
    const closed = once(overtaken, "close");
    const back = await new Client(server.url).reconnect(room.reconnectionToken);
    back.reconnection.enabled = false;
    await closed;
    assert.deepEqual([back.sessionId, leaves.read()], [room.sessionId, []]);
  });

  it("hold the seats of a full room against newcomers, and end it when nobody returns", async () => {
    folder = tallyFolder({ maxPlayers: 1 });
    await up();
    const ada = await scored(await stay(server.url), 7);
    const { roomId } = ada.room;
    await stop(server, "SIGTERM");
    await until(() => ada.status === "reconnecting");
    await ada.leave();
    await up(["--reconnect-seconds=1.5"]);
    await assert.rejects(stay(server.url, "tally", { roomId }), /locked/);
    await until(() => leaves.read().length > 0 && files().length === 0);
    assert.deepEqual(
      leaves.read().map(({ params }) => params.score),
      [7],
    );
    assert.deepEqual([await metric(server, "rooms"), await metric(server, "clients")], [0, 0]);
    await assert.rejects(stay(server.url, "tally", { roomId }), /not found/);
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

  it("fall back to the snapshot before one that was cut off, and lose nothing by it", async () => {
    await up();
    const ada = await scored(await stay(server.url), 4);
    await stop(server, "SIGTERM");
    truncateSync(join(state, "free", ada.room.roomId, "world.2"), 1000);
    await up();
    await until(() => ada.isBack());
    assert.ok(ada.statuses[1].tick > ada.statuses[0].tick);
    assert.equal(ada.me.params.score, 4);
    assert.ok(messages().includes("A snapshot is cut off or damaged, and is passed over."));
  });

  it("go on when the disk is full, count it, and are kept again once there is space", async () => {
    await up();
    const ada = await stay(server.url);
    const log = files().find((path) => path.endsWith("log.1"));
    rmSync(log);
    symlinkSync("/dev/full", log);
    await until(() => messages().some((message) => message.includes("ENOSPC")));
    await scored(ada, 3);
    assert.ok((await metric(server, "state_failures_total")) > 0);
    rmSync(log);
    await until(() => files().some((path) => path.endsWith("world.2")));
    await scored(ada, 1);
    await isStored(ada);
    await stop(server, "SIGKILL");
    await up();
    await until(() => ada.isBack());
    assert.equal(ada.me.params.score, 4);
  });

  it("take a changed game by name after a crash, and leave a room untouched that no longer fits", async () => {
    await up();
    const ada = await scored(await stay(server.url), 6);
    await isStored(ada);
    await stop(server, "SIGKILL");
    const doubled = JSON.parse(JSON.stringify(COUNTER).replace("add.amount", "add.amount * factor"));
    folder = tallyFolder({ player: { machine: { ...doubled, params: { factor: 2, score: 0 } } } });
    await up();
    await until(() => ada.isBack());
    await ada.fire("add");
    await until(() => ada.me.params.score === 8);

    await stop(server, "SIGTERM");
    const contents = () => files().map((path) => [path, readFileSync(path, "latin1")]);
    const before = contents();
    folder = tallyFolder({ world: "top" });
    await up();
    await until(() => ada.status === "ended");
    assert.match(messages().join(), /is left as it is\. .*its world is side, and the game's is top/);
    assert.deepEqual(contents(), before);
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

  it("go on being recorded, in a second file that replays", async () => {
    const record = write({});
    await up([`--record=${record}`]);
    const ada = await scored(await stay(server.url), 1);
    await stop(server, "SIGTERM");
    await up([`--record=${record}`]);
    await until(() => ada.isBack());
    ada.send({ moveX: 1 });
    await scored(ada, 1);
    await stop(server, "SIGTERM");
    const names = readdirSync(record).sort();
    assert.deepEqual(
      names.map((name) => name.split(ada.room.roomId)[1]),
      [".jsonl", "-2.jsonl"],
    );
    for (const name of names) {
      const { code, output } = await tickstate("replay", join(record, name), "--module", folder);
      assert.equal(code, 0, output);
      assert.doesNotMatch(output, /cut short|not closed/);
    }
  });

  for (const [args, expected] of [
    [["--state=postgres://user:secret@host/db"], /^error: --state takes a folder, or a URL such as redis:[^@]*$/],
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
