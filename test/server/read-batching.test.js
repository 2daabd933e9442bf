import assert from "node:assert/strict";
import { on, once } from "node:events";
import { mock } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Protocol, Room } from "@colyseus/core";
import { runTicks } from "tickstate/server";
import { WebSocket, WebSocketServer } from "ws";
import { nextTickAt } from "../../dist/src/server/colyseus/tick-timer.js";
import { guardSocket } from "../../dist/src/server/guard-socket.js";
import { noteConnection } from "../../dist/src/server/read-batching.js";
import { until } from "../support/wait.js";

const INPUT = Buffer.of(Protocol.ROOM_INPUT_RELIABLE);

describe("Reading a guarded socket", () => {
  let now = 0;
  let server, client, messages, wait;
  const rooms = [];

  function startRoom(tickRate) {
    const room = new Room();
    room.__init();
    runTicks(room, { tickRate, tick() {} });
    rooms.push(room);
  }

  async function stopRooms() {
    for (const room of rooms.splice(0)) clearInterval(room._simulationInterval);
    await until(() => nextTickAt() === undefined);
  }

  beforeEach(async function () {
    if (process.platform === "win32") this.skip();
    await stopRooms();
    // The clock moves only when a test moves it, and never back.
    now = Math.ceil(Math.max(now, performance.now()));
    mock.method(performance, "now", () => now);
    wait = mock.method(Atomics, "wait");
    startRoom(20);
    server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
    await once(server, "listening");
    client = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
    const [[socket]] = await Promise.all([once(server, "connection"), once(client, "open")]);
    guardSocket(socket, { maxMessageRate: 1000, maxSendBufferBytes: 1000 });
    messages = on(socket, "message");
  });

  afterEach(async () => {
    mock.restoreAll();
    client?.terminate();
    server?.close();
    await stopRooms();
  });

  /** Sends messages `gap` ms apart, and returns how long each pause was. The last one's turn takes `busy` ms. */
  async function pausesAfter(count, { message = INPUT, gap = 0, busy = 0, first } = {}) {
    // Every room ticks at the new time, and so is next due one interval after it.
    now += 1000;
    await until(() => (nextTickAt() ?? Infinity) > now);
    wait.mock.resetCalls();
    first?.();
    for (let sent = 1; sent <= count; sent++) {
      client.send(message);
      await messages.next();
      if (sent === count) now += busy;
      await nextTurn();
      now += gap;
    }
    return wait.mock.calls.map((call) => call.arguments[3]);
  }

  it("pauses once, for the rest of 3 ms, when four inputs have come in that time", async () => {
    assert.deepEqual(await pausesAfter(4), [3]);
    assert.deepEqual(await pausesAfter(12, { gap: 0.5 }), [1.5, 1.5]);
  });

  it("does not pause for fewer inputs, or for other messages", async () => {
    assert.deepEqual(await pausesAfter(9, { gap: 1 }), []);
    assert.deepEqual(await pausesAfter(9, { message: Buffer.of(Protocol.PING) }), []);
  });

  it("pauses less in a process that is busy", async () => {
    assert.deepEqual(await pausesAfter(4, { busy: 2 }), [1]);
    assert.deepEqual(await pausesAfter(4, { busy: 3 }), []);
  });

  it("does not pause just after a new connection", async () => {
    const connectAgo = (ms) => () => {
      noteConnection();
      now += ms;
    };
    assert.deepEqual(await pausesAfter(4, { first: connectAgo(19) }), []);
    assert.deepEqual(await pausesAfter(4, { first: connectAgo(20) }), [3]);
  });

  it("ends a pause 2 ms before the first tick of any room, and makes none while no room ticks", async () => {
    startRoom(250);
    assert.deepEqual(await pausesAfter(4), [2]);
    startRoom(500);
    assert.deepEqual(await pausesAfter(4), []);
    await stopRooms();
    assert.deepEqual(await pausesAfter(4), []);
  });
});
