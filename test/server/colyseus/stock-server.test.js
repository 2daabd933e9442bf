// Each test shows, from outside, the stock behaviour that the named file of src/server/colyseus works around.
// When one fails after an upgrade of Colyseus, the patch is no longer needed or must change.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { getMessageBytes, Protocol } from "@colyseus/core";
import { RedisPresence } from "@colyseus/redis-presence";
import { WebSocket } from "ws";
import { need, ROOT, write } from "../../support/files.js";
import { freePort, joinRoom, listening, run, start, stopAll, WITHOUT_PM2 } from "../../support/processes.js";
import { delay, until } from "../../support/wait.js";

const startStock = (...args) =>
  start(process.execPath, [...WITHOUT_PM2, join(ROOT, "test/server/colyseus/stock-server.js"), ...args]);

describe("A stock Colyseus server still needs", () => {
  let server;
  const create = (name, options) => joinRoom(server.url, { method: "create", name, options });
  const printed = (pattern, from = server) => until(() => pattern.exec(from.stdout));
  const reconnect = (room) => {
    const token = room.reconnectionToken.split(":").at(-1);
    const query = `sessionId=${room.sessionId}&reconnectionToken=${token}`;
    return new WebSocket(`ws://127.0.0.1:${server.port}/process/${room.roomId}?${query}`).on("error", () => {});
  };
  before(async () => {
    server = await listening(startStock());
  });
  after(stopAll);

  it("request-filter.ts: the router goes ahead of a listener that was put first", () => {
    assert.match(server.stdout, /first listener: the router/);
  });

  it("base-url.ts: a list in X-Forwarded-Proto is an unhandled rejection", async () => {
    fetch(server.url, { headers: { "X-Forwarded-Proto": "https,http" } }).catch(() => {});
    await printed(/unhandled: .*https,http/);
  });

  it("request-body.ts: a body that is cut off prints a stack", async () => {
    const head = "POST /matchmake/create/plain HTTP/1.1\r\nHost: x\r\nContent-Type: application/json";
    connect(server.port, "127.0.0.1").end(`${head}\r\nContent-Length: 9\r\n\r\n{`).resume();
    await until(() => /SERVER_ERROR.*aborted/.test(server.stderr));
  });

  it("request-body.ts: a chunked body of a megabyte is accepted", async () => {
    const response = await fetch(`${server.url}/matchmake/create/plain`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: new Blob([JSON.stringify({ padding: "x".repeat(1 << 20) })]).stream(),
      duplex: "half",
    });
    assert.equal((await response.json()).name, "plain");
  });

  it("spectator-seats.ts: a full room seats nobody, whatever the options", async () => {
    const { roomId } = await create("single");
    const watching = joinRoom(server.url, { method: "joinById", name: roomId, options: { spectate: true } });
    await assert.rejects(watching, /is locked/);
  });

  it("cors.ts: a wildcard goes with credentials, and without Vary", async () => {
    const { headers } = await fetch(server.url, { method: "OPTIONS" });
    assert.equal(headers.get("access-control-allow-origin"), "*");
    assert.equal(headers.get("access-control-allow-credentials"), "true");
    assert.equal(headers.get("vary"), null);
  });

  it("router.ts: an endpoint sends a large response but never ends it", async () => {
    const reader = (await fetch(`${server.url}/large`)).body.getReader();
    let size = 0;
    while (size < 1 << 20) size += (await reader.read()).value.length;
    assert.equal(await Promise.race([reader.read(), delay(200, "still open")]), "still open");
    await reader.cancel();
  });

  it("listen.ts: listen() neither resolves nor rejects when the port is taken", async () => {
    const second = startStock(String(server.port));
    await printed(/still waiting after EADDRINUSE/, second);
    assert.match(second.stderr, /EADDRINUSE/);
  });

  it("transport.ts: the transport keeps its socket server in wss", () => {
    assert.match(server.stdout, /transport has wss: true/);
  });

  it("channels.ts: a presence on one Redis database lists the channels of another", async function () {
    const port = await freePort();
    const settings = ["--port", String(port), "--bind", "127.0.0.1", "--save", "", "--dir", write({})];
    await printed(/Ready to accept/, start(need(this, "redis-server", "redis-server"), settings));
    const [one, two] = [1, 2].map((database) => new RedisPresence(`redis://127.0.0.1:${port}/${database}`));
    await one.subscribe("topic", () => {});
    const channels = await two.channels();
    for (const presence of [one, two]) presence.shutdown();
    assert.deepEqual(channels, ["topic"]);
  });

  it("closing-waits.ts: onDispose waits for the room list", async () => {
    await (await create("storeStalled")).leave();
    assert.equal((await printed(/disposed before the store answered: (\w+)/))[1], "false");
  });

  it("processes.ts: a process listens on a channel named p: and its id", async () => {
    const { channels, processId } = await (await fetch(`${server.url}/channels`)).json();
    assert.deepEqual(channels, [`p:${processId}`]);
  });

  it("matchmaking.ts: a client's options reach onCreate unmarked", async () => {
    const room = await create("plain", { npcs: 1e6 });
    assert.deepEqual(await room.request("options"), { npcs: 1e6 });
  });

  it("matchmaking.ts: a full room and a missing one differ only in the message", async () => {
    const errorOf = (name) => joinRoom(server.url, { method: "joinById", name }).catch((error) => error);
    const full = await errorOf((await create("single")).roomId);
    const missing = await errorOf("missing");
    assert.match(full.message, /is locked/);
    assert.equal(full.code, missing.code);
  });

  it("room-class.ts: the create event comes after onCreate", async () => {
    await create("watched");
    await printed(/onCreate ran\n[^]*create event/);
  });

  it("room-class.ts: plugins join a room's hooks after its constructor", async () => {
    await create("plugged");
    await printed(/plugin hook in the constructor: false\n[^]*plugin hook later: true/);
  });

  it("room-auth.ts: a static onAuth's result skips the instance's refusal, and sets the session id", async () => {
    assert.equal((await create("auth")).sessionId, "from-the-token");
  });

  it("room-errors.ts: a throw in a timestep, a timer or a patch is uncaught", async () => {
    for (const where of ["setFixedTimestep", "setTimestep", "setTimeout", "setInterval", "patch"]) {
      const room = await create("ticks", { where });
      await printed(new RegExp(`uncaught: in ${where}\n`));
      await room.leave();
    }
  });

  it("room-errors.ts: a room goes on ticking after a throw in onDispose", async () => {
    await (await create("dispose")).leave();
    await printed(/ticked after onDispose/);
  });

  it("reconnection.ts: allowReconnection in a closing room is an unhandled rejection", async () => {
    (await create("closing")).send("close");
    await printed(/unhandled: disposing/);
  });

  it("unhandled-rejections.ts: a failed write to the room list is an unhandled rejection", async () => {
    await create("storeDown");
    await printed(/unhandled: the store is down/);
  });

  it("global-websocket.ts: a reconnection fails without the global", async () => {
    const room = await create("plain");
    room.reconnection.enabled = false;
    room.connection.close(4010);
    const [answer] = await once(reconnect(room), "message");
    assert.match(String(answer), /WebSocket is not defined/);
  });

  it("stale-socket.ts: a reconnection waits for as long as the old socket is open", async () => {
    const room = await create("plain");
    const socket = reconnect(room);
    const answered = Promise.race([once(socket, "message"), once(socket, "close")]);
    await once(socket, "open");
    assert.equal(await Promise.race([answered, room.left, delay(200, "waiting")]), "waiting");
    socket.terminate();
  });

  it("close-reason.ts: a long unknown message type makes ws throw", async () => {
    (await create("plain")).send("x".repeat(100));
    await printed(/uncaught: .*123 bytes/);
  });

  it("socket-send.ts: megabytes are queued for a client that does not read", async () => {
    const room = await create("plain");
    room.reconnection.enabled = false;
    const reservation = await fetch(`${server.url}/matchmake/joinById/${room.roomId}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: "{}",
    });
    const { sessionId } = await reservation.json();
    const socket = new WebSocket(`ws://127.0.0.1:${server.port}/process/${room.roomId}?sessionId=${sessionId}`);
    await once(socket, "message");
    socket.pause();
    socket.send(Uint8Array.of(Protocol.JOIN_ROOM));
    socket.send(getMessageBytes.raw(Protocol.ROOM_DATA, "flood"));
    const [, queued] = await printed(/queued: (\d+), open: true/);
    socket.terminate();
    assert.ok(Number(queued) > 8 << 20, `${queued} bytes were queued`);
  });

  it("frame-filter.ts: a throw in a message handler is uncaught", async () => {
    (await create("plain")).send("throw");
    await printed(/uncaught: in a handler/);
  });

  it("frame-filter.ts: simulated latency hands a frame to the room from a timer", async () => {
    const args = [...WITHOUT_PM2, join(ROOT, "test/server/colyseus/stock-server.js")];
    const slow = await listening(start(process.execPath, args, { env: { COLYSEUS_LATENCY: "10" } }));
    (await joinRoom(slow.url, { name: "plain" })).send("stack");
    const [, stack] = await printed(/stack: (.*)\n/, slow);
    assert.match(stack, /_onMessage.*listOnTimeout/);
  });

  it("frame-filter.ts: three bytes of unreliable input hang the process", async () => {
    const doomed = await listening(startStock());
    const room = await joinRoom(doomed.url, { name: "plain" });
    room.reconnection.enabled = false;
    await room.request("options");
    room.connection.send(Uint8Array.of(Protocol.ROOM_INPUT_UNRELIABLE, 0x00, 0xff));
    const outcome = await Promise.race([room.request("options"), room.left, delay(300, "no answer")]);
    doomed.child.kill("SIGKILL");
    assert.equal(outcome, "no answer");
  });

  it("patch-timer.ts: a client is told room.patchRate, and nothing once that is cleared", async () => {
    assert.equal((await create("plain")).input().patchRate, 50);
    assert.equal((await create("plain", { patchRate: null })).input().patchRate, undefined);
  });

  it("well-formed-text.ts: half of a surrogate pair is written one byte longer than it is said to be", async () => {
    const script = `
      import { encode } from "@colyseus/schema";
      const [bytes, at] = [new Uint8Array(8), { offset: 0 }];
      encode.string(bytes, "\\ud83d", at);
      console.log(String(bytes[0] & 31), String(at.offset - 1));`;
    const { stdout } = await run(process.execPath, ["--input-type=module", "-e", script], { cwd: ROOT });
    assert.equal(stdout, "3 4\n");
  });
});
