import assert from "node:assert/strict";
import { once } from "node:events";
import { mock } from "node:test";
import { matchMaker, Room, Server } from "@colyseus/core";
import { Client } from "@colyseus/sdk";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { SignJWT } from "jose";
import { guardServer, host } from "tickstate/server";
import { abandon } from "../../../dist/src/client/connection/socket.js";
import { admit } from "../../../dist/src/game/room/hooks.js";
import { identify } from "../../../dist/src/server/guards/auth.js";
import { log } from "../../../dist/src/server/log.js";
import { captureLog, leaveAll, stay, tallyFolder } from "../../support/kept.js";
import { useHost } from "../../support/page-host.js";
import { startProxy } from "../../support/proxy.js";
import { times, until } from "../../support/wait.js";

const never = () => new Promise(() => {});

describe("A guarded server", () => {
  let hosted, logs, restore;
  class Plain extends Room {
    messages = { ping: () => "pong" };
    onDrop(client) {
      this.allowReconnection(client, 20);
    }
  }
  const start = async (options, rooms = { plain: Plain }) => {
    hosted = await host(rooms, { port: 0, ...options });
    return `http://127.0.0.1:${hosted.port}`;
  };
  beforeEach(() => ({ logs, restore } = captureLog()));
  afterEach(async () => {
    await hosted?.drain();
    hosted = undefined;
    matchMaker.removeRoomType("plain");
    restore();
  });

  it("refuses a JWT that names an audience when it has none, and takes one with no aud or exp", async () => {
    const jwtSecret = "s".repeat(32);
    const client = new Client(await start({ jwtSecret }));
    const joinWith = async (claims) => {
      client.auth.token = await new SignJWT(claims).setProtectedHeader({ alg: "HS256" }).sign(Buffer.from(jwtSecret));
      return client.create("plain");
    };
    for (const claims of [{ aud: "password-reset" }, { aud: ["a", "b"] }, { aud: "" }, { exp: 1 }])
      await assert.rejects(joinWith(claims), { code: 401 });
    assert.ok(logs.some(({ msg }) => msg.includes("--jwt-audience")));
    await (await joinWith({ sub: "ada" })).leave();
  });

  for (const [options, method, admitted] of [
    [{ maxRooms: 10 }, "create", 5],
    [{ maxPlayers: 12 }, "joinOrCreate", 3],
    [{ maxRooms: 10, maxRoomsPerAddress: 7 }, "create", 7],
  ]) {
    it(`gives one address ${admitted} with ${JSON.stringify(options)}`, async () => {
      const url = await start({ ...options, trustProxy: ["loopback"] });
      // The address is only text in a header. The request goes to loopback.
      const { http } = new Client(url, { headers: { "X-Forwarded-For": "203.0.113.1" } });
      for (let i = 0; i < admitted; i++) await http.post(`/matchmake/${method}/plain`, { body: {} });
      await assert.rejects(http.post(`/matchmake/${method}/plain`, { body: {} }), { code: 429 });
    });
  }

  it("goes on counting a client's messages after it reconnects", async () => {
    const client = new Client(await start({ maxMessageRate: 10 }));
    const now = performance.now();
    const clock = mock.method(performance, "now", () => now);
    try {
      const pings = (room) => Promise.all(times(12).map(() => room.request("ping")));
      const first = await client.create("plain");
      await pings(first);
      abandon(first, "Dropped.");
      const second = await client.reconnect(first.reconnectionToken);
      second.reconnection.enabled = false;
      await assert.rejects(pings(second), /closed/);
      assert.ok(logs.some(({ reason }) => reason === "maxMessageRate"));
    } finally {
      clock.mock.restore();
    }
  });

  it("leaves nothing on a room type, which the next server can then use", async () => {
    await start({});
    const handler = matchMaker.getHandler("plain");
    await hosted.drain();
    assert.deepEqual([handler.klass, handler.listenerCount("create")], [Plain, 0]);
    await (await new Client(await start({}, {})).create("plain")).leave();
  });

  it("is closed by drain though a client has gone silent, and the next server takes joins", async () => {
    const proxy = await startProxy(new URL(await start({})).port);
    (await new Client(proxy.url).create("plain")).reconnection.enabled = false;
    const closed = mock.fn();
    hosted.server.transport.server.once("close", closed);
    proxy.blackHole();
    await hosted.drain();
    assert.equal(closed.mock.callCount(), 1);
    await (await new Client(await start({})).create("plain")).leave();
  });

  it("of a user's own leaves the next server's guards alone, though its last socket closes late", async () => {
    const server = new Server({ transport: new WebSocketTransport(), greet: false, gracefullyShutdown: false });
    server.define("plain", Plain);
    guardServer(server, { maxRooms: 1 });
    await server.listen(0, "127.0.0.1");
    const http = server.transport.server;
    const proxy = await startProxy(http.address().port);
    (await new Client(proxy.url).create("plain")).reconnection.enabled = false;
    proxy.blackHole();
    await server.gracefullyShutdown(false);

    const client = new Client(await start({ maxRooms: 2 }));
    const rooms = [await client.create("plain"), await client.create("plain")];
    proxy.cut();
    await once(http, "close");
    await assert.rejects(client.create("plain"), { code: 503, message: /maxRooms/ });
    await Promise.all(rooms.map((room) => room.leave()));
  });

  it("logs an error without the fields in which a library leaves secrets", () => {
    const command = { name: "auth", args: ["hunter2"] };
    log.error({ err: Object.assign(new Error("WRONGPASS"), { command, code: "E" }) }, "Failed.");
    assert.deepEqual([logs[0].err.message, logs[0].err.code], ["WRONGPASS", "E"]);
    assert.doesNotMatch(JSON.stringify(logs), /hunter2/);
  });

  it("refuses a client whose onJoin or auth hook has not answered in 10 s", async () => {
    mock.timers.enable({ apis: ["setTimeout"] });
    const [admitted, identified] = [admit({ onJoin: never }, undefined, {}), identify(never)];
    mock.timers.tick(10_000);
    mock.timers.reset();
    await assert.rejects(admitted, { message: "The game's onJoin did not answer within 10 s." });
    await assert.rejects(identified, { code: 401 });
  });
});

describe("A player's limits", () => {
  const hostGame = useHost();
  const code = "export const actions = { crash() {} };";
  /** The limits refill only as the test moves `clock.now`. */
  function stopClock() {
    const clock = { now: performance.now() };
    mock.method(performance, "now", () => clock.now);
    return clock;
  }
  afterEach(() => (mock.restoreAll(), leaveAll()));

  async function reconnect(url, old) {
    abandon(old, "Dropped.");
    const room = await new Client(url).reconnect(old.reconnectionToken);
    room.reconnection.enabled = false;
    return room;
  }

  it("on commands go on across a reconnection", async () => {
    const { url } = await hostGame(tallyFolder({ code }), { name: "tally" });
    const fire = async (room) => (await room.request("fire", { name: "none" })).error;
    const clock = stopClock();
    const first = await new Client(url).create("tally");
    for (let i = 0; i < 20; i++) assert.match(await fire(first), /no command/);
    const second = await reconnect(url, first);
    assert.match(await fire(second), /at most 20 commands a second/);
    clock.now += 60;
    assert.match(await fire(second), /no command/);
    await second.leave();
  });

  it("make a large description wait, across a reconnection too, and close a client that asks meanwhile", async () => {
    const rows = times(400).map((_, y) => (y < 4 ? ".." : "#.").repeat(200));
    const { url } = await hostGame(tallyFolder({ code, rows }), { name: "tally" });
    await (await stay(url)).leave();
    const clock = stopClock();
    const first = await new Client(url).create("tally");
    const { length } = await first.request("game");
    const burst = Math.floor(2 ** 21 / length);
    assert.equal(burst, 3);
    for (let i = 1; i < burst; i++) await first.request("game");
    const second = await reconnect(url, first);
    let answers = 0;
    second.onMessage("description", () => answers++);
    second.send("describe");
    await second.request("fire", { name: "none" });
    assert.equal(answers, 0);
    clock.now += (1000 * length) / 2 ** 18;
    await until(() => answers === 1);
    const left = new Promise((resolve) => second.onLeave((_code, reason) => resolve(reason)));
    second.send("describe");
    second.send("describe");
    assert.deepEqual([await left, answers], ["Too many game requests.", 1]);
  });
});
