import assert from "node:assert/strict";
import { on, once } from "node:events";
import { mock } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Protocol, Room } from "@colyseus/core";
import { runTicks } from "tickstate/server";
import { WebSocket, WebSocketServer } from "ws";
import { nextTickAt } from "../../dist/src/server/colyseus/tick-timer.js";
import { guardSocket } from "../../dist/src/server/guard-socket.js";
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
    now = Math.ceil(Math.max(now, performance.now())) + 1000;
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

  /** Returns how long each pause was that the message led to. `work` is the rest of that turn of the event loop. */
  async function pausesAfter(message, work = () => {}) {
    wait.mock.resetCalls();
    client.send(message);
    await messages.next();
    work();
    await nextTurn();
    return wait.mock.calls.map((call) => call.arguments[3]);
  }

  it("pauses for the rest of a millisecond after inputs that come close together", async () => {
    assert.deepEqual(await pausesAfter(INPUT), []);
    now += 0.25;
    assert.deepEqual(await pausesAfter(INPUT), [1]);
    assert.deepEqual(await pausesAfter(INPUT, () => (now += 0.75)), [0.25]);
  });

  it("does not pause for inputs that are far apart, or for other messages", async () => {
    await pausesAfter(INPUT);
    now += 0.5;
    assert.deepEqual(await pausesAfter(INPUT), []);
    assert.deepEqual(await pausesAfter(Buffer.of(Protocol.PING)), []);
  });

  it("does not pause in a process that is busy", async () => {
    await pausesAfter(INPUT);
    assert.deepEqual(await pausesAfter(INPUT, () => (now += 1)), []);
  });

  it("does not pause just before a tick, or while no room ticks", async () => {
    await pausesAfter(INPUT);
    // With the clock stopped, a room's next tick is always one interval away.
    startRoom(500);
    assert.deepEqual(await pausesAfter(INPUT), []);
    await stopRooms();
    assert.deepEqual(await pausesAfter(INPUT), []);
    startRoom(250);
    assert.deepEqual(await pausesAfter(INPUT), [1]);
  });
});
