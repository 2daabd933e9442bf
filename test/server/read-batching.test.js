import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import { mock } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { batchReads } from "../../dist/src/server/read-batching.js";
import { joinRoom, serve, stopAll } from "../support/processes.js";
import { delay } from "../support/wait.js";

const describeUnlessWindows = process.platform === "win32" ? describe.skip : describe;

describeUnlessWindows("Batching reads", () => {
  let now, tickIn, http, wait;

  beforeEach(() => {
    [now, tickIn] = [0, 33];
    mock.method(performance, "now", () => now);
    wait = mock.method(Atomics, "wait", () => "timed-out");
  });
  afterEach(() => mock.restoreAll());

  /** Returns how long each pause was, for inputs that each come in a turn of their own. */
  async function pausesAfter(count, { batchMs = 3, gap = 0, afterLast = () => {} } = {}) {
    http = new EventEmitter();
    const onInput = batchReads(http, batchMs, () => tickIn && now + tickIn);
    wait.mock.resetCalls();
    for (let sent = 1; sent <= count; sent++) {
      onInput();
      if (sent === count) afterLast();
      await nextTurn();
      now += gap;
    }
    return wait.mock.calls.map((call) => call.arguments[3]);
  }

  it("pauses once, for the rest of a batch, when four inputs have come in it", async () => {
    assert.deepEqual(await pausesAfter(4), [3]);
    assert.deepEqual(await pausesAfter(12, { gap: 0.5 }), [1.5, 1.5]);
    assert.deepEqual(await pausesAfter(9, { gap: 1 }), []);
    assert.deepEqual(await pausesAfter(9, { gap: 1, batchMs: 5 }), [2, 2]);
  });

  it("takes the time of other work out of the pause, and is never longer than a batch", async () => {
    assert.deepEqual(await pausesAfter(4, { afterLast: () => (now += 2) }), [1]);
    assert.deepEqual(await pausesAfter(4, { afterLast: () => (now += 3) }), []);
    assert.deepEqual(await pausesAfter(4, { afterLast: () => (now -= 1000) }), [3]);
  });

  it("does not pause for 20 ms after a new connection", async () => {
    const connectAfter = (ms) => ({
      batchMs: 30,
      afterLast() {
        http.emit("connection");
        now += ms;
      },
    });
    assert.deepEqual(await pausesAfter(4, connectAfter(19)), []);
    assert.deepEqual(await pausesAfter(4, connectAfter(20)), [10]);
  });

  it("ends a pause 3 ms before a tick, and makes none while no room ticks", async () => {
    tickIn = 5;
    assert.deepEqual(await pausesAfter(4), [2]);
    tickIn = 3;
    assert.deepEqual(await pausesAfter(4), []);
    tickIn = undefined;
    assert.deepEqual(await pausesAfter(4), []);
  });
});

describeUnlessWindows("tickstate serve", () => {
  afterEach(stopAll);

  /** Sends bursts of eight, until the server has paused or 40 have gone. */
  async function pausesFor(flags, send) {
    const preload = new URL("report-pauses.js", import.meta.url).href;
    const server = await serve(["--npcs=0", ...flags], { NODE_OPTIONS: `--import=${preload}` });
    const room = await joinRoom(server.url);
    for (let burst = 0; burst < 40 && !server.stdout.includes("paused"); burst++) {
      for (let i = 0; i < 8; i++) send(room);
      await delay(25);
    }
    return server.stdout.includes("paused");
  }
  const sendInput = (room) => room.input().send();

  it("batches the reads of inputs, and of no other message", async () => {
    assert.equal(await pausesFor([], sendInput), true);
    assert.equal(await pausesFor([], (room) => room.ping(() => {})), false);
  });

  it("does not with --read-batch-ms 0", async () => {
    assert.equal(await pausesFor(["--read-batch-ms=0"], sendInput), false);
  });
});
