// Each test shows, in this process, the stock behaviour that the named file of src/server/colyseus works around.
// When one fails after an upgrade of Colyseus, the patch is no longer needed or must change.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { mock } from "node:test";
import { isDeepStrictEqual } from "node:util";
import {
  ClientState,
  createAuthContext,
  Deferred,
  matchMaker,
  Protocol,
  ProtocolModifier,
  Room,
  SchemaSerializer,
  Server,
} from "@colyseus/core";
import { decode, Decoder, Encoder, schema, StateView, t } from "@colyseus/schema";
import { divertInputs, readInput } from "../../../dist/src/server/colyseus/formats/own-inputs.js";
import { stateFrame } from "../../../dist/src/server/colyseus/formats/state-frames.js";
import { ROOT } from "../../support/files.js";
import { delay } from "../../support/wait.js";

describe("Stock Colyseus's classes still need", () => {
  it("no patch that lacks a test here or in stock-server.test.js", () => {
    const tests = ["stock-classes", "stock-server"]
      .map((name) => readFileSync(new URL(`${name}.test.js`, import.meta.url), "utf8"))
      .join("");
    const tested = [...tests.matchAll(/^ {2}it\("(\S+):/gm)].map(([, file]) => file);
    const untested = ["private", "formats", "workarounds"]
      .flatMap((folder) => readdirSync(join(ROOT, "src/server/colyseus", folder), { recursive: true }))
      .filter((path) => path.endsWith(".ts"))
      .map((path) => basename(path))
      // These two are no patches. members.test.js tests them.
      .filter((file) => ![...tested, "members.ts", "wrap-method.ts"].includes(file));
    assert.deepEqual(untested, []);
  });

  it("client-address.ts: context.ip is what the client says it is", () => {
    const context = createAuthContext({ headers: { "x-real-ip": "203.0.113.1" }, remoteAddress: "127.0.0.1" });
    assert.equal(context.ip, "203.0.113.1");
  });

  it("held-seats.ts: a reserved seat is kept in _reservedSeats, and hasReservedSeat misses one kept for a reconnection", async () => {
    const room = new Room();
    await room._reserveSeat("away", true, undefined, 1, true);
    assert.ok("away" in room._reservedSeats);
    assert.equal(room.hasReservedSeat("away"), false);
  });

  it("dispose.ts: a room that has disconnected its clients is not disposed while a seat is reserved", async () => {
    await matchMaker.setup();
    matchMaker.defineRoomType("reserved", Room);
    const room = matchMaker.getLocalRoomById((await matchMaker.create("reserved")).roomId);
    const onDispose = (room.onDispose = mock.fn());
    room.clients.push({ sessionId: "here", ref: { removeListener() {}, removeAllListeners() {} }, leave() {} });
    const disconnected = room.disconnect();
    await delay(50);
    assert.deepEqual([room.clients.length, onDispose.mock.callCount()], [0, 0]);
    room._events.emit("dispose");
    await disconnected;
    assert.equal(onDispose.mock.callCount(), 1);
    matchMaker.removeRoomType("reserved");
  });

  it("room-search.ts: a newcomer's room is the driver's first with locked: false", async () => {
    const findOne = mock.fn(async () => "the first");
    await matchMaker.setup(undefined, { findOne });
    matchMaker.defineRoomType("searched", Room);
    assert.equal(await matchMaker.findOneRoomAvailable("searched", {}), "the first");
    assert.equal(findOne.mock.calls[0].arguments[0].locked, false);
    matchMaker.removeRoomType("searched");
    await matchMaker.setup();
  });

  it("tick-timer.ts: the timestep runs from an interval timer in _simulationInterval", async () => {
    const room = new Room();
    const { promise, resolve } = new Deferred();
    room.clock.start();
    room.setFixedTimestep(() => resolve(room._simulationInterval), 100);
    const timer = await promise;
    assert.equal(typeof timer.refresh, "function");
    clearInterval(timer);
  });

  it("current-server.ts: a server with no transport given has none at once, and says when only in a private field", async () => {
    const server = new Server({ gracefullyShutdown: false, greet: false });
    assert.equal(server.transport, undefined);
    assert.ok((await server._onTransportReady).server);
  });

  it("ref-counts.ts: the encoder remembers every object that it has removed", () => {
    const Item = schema({ value: t.uint8() });
    const state = new (schema({ items: t.map(Item) }))();
    const encoder = new Encoder(state);
    for (let i = 0; i < 10; i++) {
      state.items.set("only", new Item());
      encoder.encode();
      encoder.discardChanges();
    }
    assert.equal(Object.values(encoder.root.refCount).filter((count) => count === 0).length, 9);
  });

  it("room-id.ts: createRoom takes no id, and handleCreateRoom does", async () => {
    await matchMaker.setup();
    matchMaker.defineRoomType("named", Room);
    const rooms = [
      await matchMaker.createRoom("named", { roomId: "asked" }, undefined, "asked"),
      await matchMaker.handleCreateRoom("named", {}, undefined, "given"),
    ].map(({ roomId }) => roomId);
    await Promise.all(matchMaker.disconnectAll());
    matchMaker.removeRoomType("named");
    assert.deepEqual([rooms[0] === "asked", rooms[1]], [false, "given"]);
  });

  it("listing-fence.ts: a closing room deletes the listing that another process has written under its id", async () => {
    await matchMaker.setup();
    matchMaker.defineRoomType("moved", Room);
    const { roomId } = await matchMaker.createRoom("moved", {});
    (await matchMaker.driver.findOne({ roomId })).processId = "another";
    await matchMaker.getLocalRoomById(roomId).disconnect();
    matchMaker.removeRoomType("moved");
    assert.equal(await matchMaker.driver.findOne({ roomId }), undefined);
  });

  it("listings.ts: the listing of a room that this process does not have is left as it is", async () => {
    await matchMaker.setup();
    await matchMaker.driver.persist({ roomId: "ended", processId: matchMaker.processId }, true);
    await matchMaker.restoreMissingRoomCaches();
    await matchMaker.healthCheckAllProcesses();
    assert.equal(await matchMaker.driver.remove("ended"), true);
  });

  it("dropped-seats.ts: no seat is kept for a client that has not acknowledged its join", async () => {
    const client = { sessionId: "new", reconnectionToken: "token", _enqueuedMessages: [] };
    await assert.rejects(async () => new Room().allowReconnection(client, 1), { code: "not joined" });
  });

  it("dropped-seats.ts: a client that is cut off during onReconnect has left, and not dropped", async () => {
    const calls = [];
    const room = Object.assign(new Room(), { onDrop: () => calls.push("drop"), onLeave: () => calls.push("leave") });
    const client = { sessionId: "back", state: ClientState.RECONNECTING };
    room.clients.push(client);
    await room._onLeave(client, 4002).catch(() => {});
    assert.deepEqual(calls, ["leave"]);
  });

  it("ref-ids.ts: every encoder gives out the same ids, from its root's nextUniqueId", () => {
    const Item = schema({ value: t.uint8() });
    const State = schema({ items: t.map(Item) });
    const idAfterOneItem = () => {
      const state = new State();
      const { root } = new Encoder(state);
      const before = root.nextUniqueId;
      state.items.set("only", new Item());
      return [before, root.nextUniqueId];
    };
    const [before, after] = idAfterOneItem();
    assert.deepEqual([after, idAfterOneItem()], [before + 1, [before, after]]);
  });

  it("state-frames.ts: the stock serializer frames a state and a patch the same way", () => {
    const State = schema({ tick: t.uint32() });
    const serializer = new SchemaSerializer();
    serializer.reset(new State({ tick: 7 }));
    const sent = [];
    const client = { state: ClientState.JOINED, _inputBuffer: { ackSeq: 70000 }, raw: (frame) => sent.push(frame) };
    const timing = { sNow: 1234.5 };
    sent.push(serializer.getFullState(client, timing));
    serializer.applyPatches([client], undefined, timing);
    const body = Uint8Array.of(128, 7, 0, 0, 0);
    assert.deepEqual(
      sent,
      [true, false].map((isFull) => stateFrame(isFull, timing, 70000, body.subarray(0, 2), body.subarray(2))),
    );
  });

  it("room-types.ts: defining a room type only assigns to the table of handlers", () => {
    const handler = matchMaker.defineRoomType("late", Room);
    assert.equal(Object.getOwnPropertyDescriptor(matchMaker.getAllHandlers(), "late").value, handler);
    matchMaker.removeRoomType("late");
  });

  it("own-inputs.ts: an input is a code, a time if it is marked as timed, and its changed fields", () => {
    const Input = schema({ moveX: t.int8() }, "TimedInput");
    const room = new Room();
    room.defineInput(Input);
    const client = { ref: {}, state: ClientState.JOINED };
    room._inputController.allocate(client);
    const code = Protocol.ROOM_INPUT_RELIABLE;
    const messages = [Buffer.of(code, 128, 1), Buffer.of(code | ProtocolModifier.TIMED, 0xcd, 1, 2, 128, 2)];
    for (const message of messages) room._onMessage(client, message);
    const bodies = [];
    divertInputs(client, { read: (message, offset) => bodies.push([...message.subarray(offset)]) > 0 });
    for (const message of messages) readInput(client.ref, message);
    assert.deepEqual(
      client._inputBuffer.drain().map(({ moveX }) => [128, moveX]),
      bodies,
    );
  });

  it("strict-decoding.ts: malformed bytes are reported on the console, and nothing is thrown", () => {
    const warn = mock.method(console, "warn", () => {});
    const error = mock.method(console, "error", () => {});
    try {
      const Input = schema({ moveX: t.int8() }, "StockInput");
      new Decoder(new Input()).decode(Uint8Array.of(0x85, 1));
      decode.string(Uint8Array.of(0xa1, 0xff), { offset: 0 });
    } finally {
      mock.restoreAll();
    }
    assert.ok(warn.mock.callCount() > 0);
    assert.ok(error.mock.callCount() > 0);
  });

  /** Runs `play` on a room that steps every 50 ms, with timers and a clock that move only when it calls `pass`. */
  function countSteps(play) {
    const timers = [];
    let now = 0;
    let steps = 0;
    mock.method(globalThis, "setInterval", (run, ms) => timers[timers.push({ run, ms, due: now + ms }) - 1]);
    mock.method(globalThis, "clearInterval", (timer) => (timer.due = Infinity));
    try {
      const room = new Room();
      room.autoDispose = false;
      room.clock.now = () => now;
      room.__init();
      const pass = (ms) => {
        now += ms;
        for (const timer of timers.filter(({ due }) => due <= now)) {
          timer.due = now + timer.ms;
          timer.run();
        }
      };
      play({ room, pass, setTimestep: () => room.setFixedTimestep(() => steps++, 20) });
    } finally {
      mock.restoreAll();
    }
    return steps;
  }

  it("patch-timer.ts: clearing patchRate before the timestep is set loses most ticks", () => {
    const stepsInASecond = (clearFirst) =>
      countSteps(({ room, pass, setTimestep }) => {
        if (clearFirst) room.patchRate = null;
        setTimestep();
        if (!clearFirst) room.patchRate = null;
        for (let ms = 0; ms < 1000; ms++) pass(1);
      });
    assert.equal(stepsInASecond(false), 20);
    assert.ok(stepsInASecond(true) < 10);
  });

  it("tick-timer.ts: five steps are run at once after a stall of twenty, and the rest are dropped", () => {
    const steps = countSteps(({ room, pass, setTimestep }) => {
      setTimestep();
      room.patchRate = null;
      pass(1000);
      pass(50);
    });
    assert.equal(steps, 5 + 1);
  });

  it("monotonic-clock.ts: a room reads the system's clock, and stops for as long as that is set back", () => {
    assert.equal(new Room().clock.now, Date.now);
    const steps = countSteps(({ room, pass, setTimestep }) => {
      setTimestep();
      room.patchRate = null;
      room.clock.currentTime += 60_000;
      for (let step = 0; step < 20; step++) pass(50);
    });
    assert.equal(steps, 0);
  });

  it("Encoder.BUFFER_SIZE in src/sync/interest.ts: with views, a state that outgrows the buffer is corrupt", () => {
    const Item = schema({ name: t.string() }, "StockItem");
    const State = schema({ shared: t.array("string"), items: t.map(Item).view() }, "StockState");
    const arrivesWhole = (bufferSize) => {
      const original = Encoder.BUFFER_SIZE;
      Encoder.BUFFER_SIZE = bufferSize;
      mock.method(console, "warn", () => {});
      mock.method(console, "error", () => {});
      try {
        const state = new State();
        const serializer = new SchemaSerializer();
        serializer.reset(state);
        const view = new StateView();
        for (let i = 0; i < 1000; i++) state.shared.push(`shared text number ${i}`);
        state.items.set("item", new Item({ name: "seen" }));
        view.add(state.items.get("item"));
        const received = new State();
        new Decoder(received).decode(serializer.getFullState({ view }), { offset: 1 });
        return isDeepStrictEqual(received.toJSON(), state.toJSON());
      } finally {
        Encoder.BUFFER_SIZE = original;
        mock.restoreAll();
      }
    };
    assert.equal(arrivesWhole(512 * 1024), true);
    assert.equal(arrivesWhole(16 * 1024), false);
  });
});
