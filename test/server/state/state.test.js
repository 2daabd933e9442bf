import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { mock } from "node:test";
import { Server } from "@colyseus/core";
import { Client } from "@colyseus/sdk";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { SignJWT } from "jose";
import { mountGame } from "tickstate/game";
import { host } from "tickstate/server";
import { FolderStore } from "../../../dist/src/server/state/folder-store.js";
import { write } from "../../support/files.js";
import {
  captureLog,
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
import { freePort, play, serve, stopAll, tickstate } from "../../support/processes.js";
import { delay, until } from "../../support/wait.js";

describe("Rooms kept in a folder", () => {
  let folder, state, port, leaves, server;
  const up = async (options) => (server = await hostHere(folder, { port, state, ...options }));
  const command = async () => (server = await serve([folder, `--port=${port}`, `--state=${state}`]));
  const files = () => filesIn(state).filter((path) => !/(\.gitignore|process|ahead\.\d+)$/.test(path));
  const roomsIn = (owner) => readdirSync(join(state, owner));
  const messages = () => server.logs().map(({ msg }) => msg);

  beforeEach(async () => {
    [folder, state, port, leaves] = [tallyFolder(), join(write({}), "state"), await freePort(), leavesFile()];
    process.env.LEAVES = leaves.path;
  });
  afterEach(async () => {
    leaveAll();
    await stopAll();
    await server?.stop?.();
    server = undefined;
    mock.restoreAll();
  });

  it("come back after SIGTERM with the same id and seats, nothing lost and no command applied twice", async () => {
    await command();
    const [ada, bo] = [await stay(server.url, "tally", { name: "Ada" }), await stay(server.url)];
    const before = [ada.room.roomId, ada.me.id, bo.me.id];
    const answers = [];
    const firing = setInterval(() => answers.push(ada.fire("add").catch(() => "rejected")), 60);
    await until(() => ada.me.params.score > 3);
    assert.deepEqual(await stop(server, "SIGTERM"), [0, null]);
    clearInterval(firing);
    assert.deepEqual([roomsIn("free"), roomsIn("running")], [[before[0]], []]);

    await command();
    await until(() => ada.isBack() && bo.isBack());
    assert.deepEqual([ada.room.roomId, ada.me.id, bo.me.id], before);
    assert.ok(ada.statuses[1].tick > ada.statuses[0].tick);
    const taken = (await Promise.all(answers)).filter((answer) => answer === true).length;
    assert.equal(ada.me.params.score, taken);
    assert.deepEqual([bo.players.get(ada.me.id).name, leaves.read()], ["Ada", []]);
    assert.equal((await stay(server.url)).room.roomId, before[0]);
    assert.deepEqual([await metric(server, "clients"), await metric(server, "restored_rooms_total")], [3, 1]);
  });

  it("are kept by mountGame on a user's own server, for each of its games, and handed over at its shutdown", async () => {
    const { restore } = captureLog();
    const listen = async () => {
      const own = new Server({ transport: new WebSocketTransport(), greet: false, gracefullyShutdown: false });
      server = { stop: () => own.gracefullyShutdown(false) };
      await Promise.all(["one", "two"].map((name) => mountGame(own, folder, { name, state })));
      await assert.rejects(mountGame(own, folder, { state: write({}) }), /A server has one store/);
      await own.listen(port, "127.0.0.1");
      await assert.rejects(mountGame(own, folder, { state }), /before the server listens/);
    };
    try {
      await listen();
      const url = `http://127.0.0.1:${port}`;
      const games = [await scored(await stay(url, "one"), 1), await scored(await stay(url, "two"), 2)];
      const seats = () => games.map(({ room, me }) => [room.name, room.roomId, me.id, me.params.score]);
      const before = seats();
      await server.stop();
      assert.deepEqual([roomsIn("free").length, roomsIn("running")], [2, []]);
      await listen();
      await until(() => games.every((game) => game.isBack()));
      assert.deepEqual([seats(), leaves.read()], [before, []]);
    } finally {
      restore();
    }
  });

  it("take back a client that has only the SDK's own reconnection", async () => {
    await up();
    const errors = [];
    const [{ error }, game] = [console, await play(server.url, { name: "tally" })];
    await scored(game, 2);
    console.error = (...parts) => errors.push(parts);
    try {
      await server.stop();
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
    await up({ jwtSecret: secret });
    const { room } = await play(server.url, { name: "tally", token: authToken });
    room.reconnection.enabled = false;
    const { roomId, sessionId, reconnectionToken } = room;
    await server.stop();
    const stored = filesIn(state).map((path) => readFileSync(path, "latin1"));
    for (const text of [reconnectionToken.split(":")[1], authToken]) assert.ok(!stored.join().includes(text));
    assert.deepEqual(new Set([state, ...filesIn(state)].map((path) => statSync(path).mode & 0o077)), new Set([0]));

    await up({ jwtSecret: secret });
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

  it("take a newcomer who comes while they are still being restored", async () => {
    await up();
    const { roomId } = (await stay(server.url)).room;
    await server.stop();
    const { freeRooms } = FolderStore.prototype;
    mock.method(FolderStore.prototype, "freeRooms", function slowly() {
      return delay(200).then(() => freeRooms.call(this));
    });
    await up();
    assert.equal((await stay(server.url)).room.roomId, roomId);
  });

  it("hold the seats of a full room against newcomers, and end it when nobody returns", async () => {
    folder = tallyFolder({ maxPlayers: 1 });
    await up();
    const ada = await scored(await stay(server.url), 7);
    const { roomId } = ada.room;
    await server.stop();
    await until(() => ada.status === "reconnecting");
    await ada.leave();
    await up({ reconnectSeconds: 1.5 });
    await assert.rejects(stay(server.url, "tally", { roomId }), /locked/);
    await until(() => leaves.read().length > 0 && files().length === 0);
    assert.deepEqual(
      leaves.read().map(({ params }) => params.score),
      [7],
    );
    assert.deepEqual([await metric(server, "rooms"), await metric(server, "clients")], [0, 0]);
    await assert.rejects(stay(server.url, "tally", { roomId }), /not found/);
  });

  it("keep their players and take no newcomers once the settings were edited, until the edit is undone", async () => {
    await up();
    const [original, ada] = [folder, await scored(await stay(server.url), 3)];
    const { roomId } = ada.room;
    assert.equal(ada.info.isOutdated, false);
    await server.stop();
    folder = tallyFolder({ maxPlayers: 3 });
    await up();
    await until(() => server.logs().some(({ msg }) => msg === "Room restored."));
    const bo = await stay(server.url);
    assert.deepEqual([bo.room.roomId === roomId, bo.info.isOutdated, bo.info.maxPlayers], [false, false, 3]);
    await assert.rejects(stay(server.url, "tally", { roomId }), /locked/);
    await until(() => ada.isBack());
    assert.deepEqual([ada.room.roomId, ada.me.params.score, ada.info.isOutdated], [roomId, 3, true]);

    await server.stop();
    folder = original;
    await up();
    await until(() => ada.isBack(2));
    assert.equal(ada.info.isOutdated, false);
    assert.equal((await stay(server.url, "tally", { roomId })).room.roomId, roomId);
  });

  it("store their map once and not in each snapshot, and keep it after the game's is edited", async () => {
    const rowsWith = (tile) => [...Array(400).fill(".#".repeat(100)), tile.repeat(200)];
    const settings = (tile) => ({
      rows: [".".repeat(200), ".".repeat(200), ".".repeat(200), ".".repeat(200), ...rowsWith(tile)],
    });
    folder = tallyFolder(settings("#"));
    await up();
    const ada = await stay(server.url);
    const { map } = ada.info;
    await server.stop();
    const sizeOf = (part) => statSync(join(state, "free", ada.room.roomId, part)).size;
    assert.ok(map.runs.length > 100_000 && sizeOf("world.2") < 20_000, `${sizeOf("world.2")} bytes`);

    folder = tallyFolder(settings("."));
    for (const times of [1, 2]) {
      await up();
      await until(() => ada.isBack(times));
      assert.deepEqual([ada.info.isOutdated, ada.info.map], [true, map]);
      await server.stop();
    }
  });

  it("mend a damaged map from the game's own", async () => {
    await up();
    const ada = await scored(await stay(server.url), 2);
    await server.stop();
    const path = join(state, "free", ada.room.roomId, "map");
    const whole = readFileSync(path);
    truncateSync(path, 10);
    await up();
    await until(() => ada.isBack());
    await server.stop();
    assert.deepEqual([ada.me.params.score, readFileSync(path)], [2, whole]);
  });

  it("are left alone by a server of another port or game, until a client looks for one there", async () => {
    await up();
    const ada = await scored(await stay(server.url), 2);
    const { roomId, reconnectionToken } = ada.room;
    await server.stop();
    await until(() => ada.status === "reconnecting");
    await ada.leave();
    for (const other of [{ name: "other" }, { port: 0 }]) {
      await server.stop();
      await up(other);
      await until(() => messages().some((message) => message.includes("is left for the server of its own")));
      assert.deepEqual([roomsIn("free"), messages().length], [[roomId], 1]);
    }
    const back = await new Client(server.url).reconnect(reconnectionToken);
    assert.equal(back.roomId, roomId);
    await back.leave();
  });

  it("answer the command that ends their match before they close", async () => {
    const match = { triggers: ["quit"], states: { on: { transitions: [{ on: "quit", do: ["close"] }] } } };
    folder = tallyFolder({
      match: "match.json",
      files: { "match.json": JSON.stringify({ id: "match", ...match }) },
      commands: ["quit"],
      patchEvery: 1,
    });
    await up();
    const ada = await stay(server.url);
    assert.equal(await ada.fire("quit"), true);
    await until(() => ada.status === "ended");
  });

  it("fall back to the snapshot before one that was cut off, and lose nothing by it", async () => {
    await up();
    const ada = await scored(await stay(server.url), 4);
    await server.stop();
    truncateSync(join(state, "free", ada.room.roomId, "world.2"), 1000);
    await up();
    await until(() => ada.isBack());
    assert.ok(ada.statuses[1].tick > ada.statuses[0].tick);
    assert.equal(ada.me.params.score, 4);
    assert.ok(messages().includes("A snapshot is cut off or damaged, and is passed over."));
  });

  it("go on being recorded, in a second file that replays", async () => {
    const record = write({});
    await up({ record });
    const ada = await scored(await stay(server.url), 1);
    await server.stop();
    await up({ record });
    await until(() => ada.isBack());
    ada.send({ moveX: 1 });
    await scored(ada, 1);
    await server.stop();
    const names = readdirSync(record).sort((a, b) => a.length - b.length);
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

  for (const [options, expected] of [
    [{ state: "postgres://user:secret@host/db" }, /: Rooms are kept in a folder, or at a URL such as redis:[^@]*$/],
    [{ state: "/dev/null/state" }, /Cannot keep rooms in \/dev\/null\/state: ENOTDIR/],
    [{ reconnectSeconds: 0 }, /: Kept rooms need reconnectSeconds above 0/],
  ]) {
    it(`are refused by mountGame with ${JSON.stringify(options)}`, () =>
      assert.rejects(
        host({}, { port, beforeListen: (own) => mountGame(own, folder, { state, ...options }) }),
        expected,
      ));
  }
});
