import assert from "node:assert/strict";
import { once } from "node:events";
import { CloseCode, Protocol } from "@colyseus/core";
import WebSocket from "ws";
import { keep } from "../support/games/keep.js";
import { joinRoom } from "../support/processes.js";
import { openTable } from "../support/table.js";
import { delay, until } from "../support/wait.js";

const DESCRIBE = Buffer.of(Protocol.ROOM_DATA, 0xa8, ...Buffer.from("describe"));
const TOO_MANY = { code: CloseCode.WITH_ERROR, reason: "Too many game requests." };

describe("The message describe", () => {
  let table;
  beforeEach(async () => (table = await openTable({ folder: keep() })));
  afterEach(() => table.close());

  async function join() {
    const room = await joinRoom(table.url);
    room.descriptions = [];
    room.onMessage("description", (text) => room.descriptions.push(text));
    return room;
  }

  it("gets what the request game does, and turns on no checkpoints", async () => {
    const room = await join();
    const hosted = table.roomOf({ room });
    const step = async (ticks) => {
      for (let tick = 0; tick < ticks; tick++) hosted.stepNow();
      await until(() => room.state.tick === hosted.state.tick);
    };
    room.send("describe");
    await until(() => room.descriptions.length > 0);
    await step(60);
    assert.equal(room.state.checkpoints?.size ?? 0, 0);
    const names = ({ kinds }) => Array.from(kinds, ({ name }) => name);
    assert.deepEqual(names(JSON.parse(room.descriptions[0])), names(room.state));

    assert.deepEqual(room.descriptions, [await room.request("game")]);
    await step(2);
    assert.equal(room.state.checkpoints.size, 1);
  });

  it("closes a client that sends it too often", async () => {
    const room = await join();
    for (let i = 0; i < 30; i++) room.send("describe");
    assert.deepEqual(await room.left, TOO_MANY);
    assert.ok(room.descriptions.length >= 10 && room.descriptions.length <= 20);
  });

  /** A socket that has been let in, and has not yet acknowledged that. */
  async function openSocket() {
    const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: "{}" };
    const seat = await (await fetch(`${table.url}/matchmake/joinOrCreate/arena`, post)).json();
    const path = `/${seat.processId}/${seat.roomId}?sessionId=${seat.sessionId}`;
    const socket = new WebSocket(table.url.replace("http", "ws") + path);
    await once(socket, "message");
    return socket;
  }

  // The C# SDK may return from a join before it acknowledges it.
  it("is answered if it comes before the join is acknowledged", async () => {
    const socket = await openSocket();
    const frames = [];
    socket.on("message", (frame) => frames.push(frame));
    socket.send(DESCRIBE);
    socket.send(Buffer.of(Protocol.JOIN_ROOM));
    const answer = await until(() => frames.find(([code]) => code === Protocol.ROOM_DATA));
    assert.match(String(answer), /description.*"tileWidth":32/s);
    socket.close();
  });

  it("does not pile up answers for a client that never acknowledges its join", async () => {
    const socket = await openSocket();
    let closed;
    socket.on("close", (code, reason) => (closed = { code, reason: String(reason) }));
    for (let i = 0; i < 10; i++) socket.send(DESCRIBE);
    await delay(1100);
    socket.send(DESCRIBE);
    assert.deepEqual(await until(() => closed, 3000), TOO_MANY);
  });
});
