import assert from "node:assert/strict";
import { ColyseusTestServer } from "@colyseus/testing";
import { Client } from "@colyseus/sdk";
import { Server } from "colyseus";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { activeStates, StateReader, syncedParams } from "tickstate/protocol";
import { predictSmith } from "../../dist/rooms/workshop/client.js";
import { WorkshopRoom } from "../../dist/rooms/workshop/room.js";
import { IDLE } from "../../dist/rooms/workshop/smith.js";
import { ROOT } from "../support/files.js";
import { CLI, freePort, run, TOKEN } from "../support/processes.js";
import { startProxy } from "../support/proxy.js";
import { sendPaced, times, until } from "../support/wait.js";

describe("The hand-written workshop room", () => {
  const { TICKSTATE_ADMIN_TOKEN } = process.env;
  let colyseus, port, client, smith, entered;
  const controls = {
    send(frame) {
      Object.assign(client.input().data, { moveX: 0, moveY: 0, hammer: false, cancel: false }, frame);
      client.input().send();
    },
  };

  before(async () => {
    process.env.TICKSTATE_ADMIN_TOKEN = TOKEN;
    const server = new Server({ transport: new WebSocketTransport(), greet: false, gracefullyShutdown: false });
    server.define("workshop", WorkshopRoom);
    // As boot() does, but on loopback and a free port.
    port = await freePort();
    await server.listen(port, "127.0.0.1");
    colyseus = new ColyseusTestServer(server);
  });
  beforeEach(async () => {
    client = await colyseus.connectTo(await colyseus.createRoom("workshop"));
    smith = await until(() => client.state.figures?.get(client.sessionId));
    const reader = new StateReader(client.state.kinds, smith.states);
    entered = [];
    client.onStateChange(() => entered.push(...reader.read().map(({ to }) => to)));
  });
  afterEach(() => colyseus.cleanup());
  after(() => {
    if (TICKSTATE_ADMIN_TOKEN) Object.assign(process.env, { TICKSTATE_ADMIN_TOKEN });
    else delete process.env.TICKSTATE_ADMIN_TOKEN;
    return colyseus.shutdown();
  });

  it("counts a hold in the client's frames, and shows every state", async () => {
    await sendPaced(controls, [...times(14, { hammer: true }), {}, ...times(15, { hammer: true }), ...times(10)]);
    await until(() => entered.length === 5);
    assert.deepEqual(entered, ["windup", "standing", "windup", "strike", "standing"]);
  });

  it("moves in two dimensions, and a golem written as state classes follows", async () => {
    const golem = client.state.figures.get("golem-150");
    const stateOf = () => activeStates(client.state.kinds, golem.states)[0].name;
    assert.equal(stateOf(), "waiting");
    await sendPaced(controls, [...times(20, { moveX: 1 }), ...times(5, { moveY: 1 }), {}]);
    await until(() => stateOf() === "resting");
    assert.deepEqual([smith.x, smith.y, golem.x, golem.y], [80, 20, 90, 20]);
  });

  it("shows its smiths and golems in the inspector", async () => {
    const call = (route, query, init) =>
      fetch(`http://127.0.0.1:${port}/inspector/${route}?room=${client.roomId}${query}`, {
        ...init,
        headers: { Authorization: `Bearer ${TOKEN}` },
      });
    const events = (await call("events", "")).body.pipeThrough(new TextDecoderStream()).getReader();
    const { viewer } = JSON.parse((await events.read()).value.slice("data: ".length));
    const response = await call("requests", `&viewer=${viewer}`, { method: "POST", body: '{"op":"search","text":""}' });
    const names = (await response.json()).found.flatMap(({ instances }) => instances.map(({ name }) => name));
    await events.cancel();
    assert.deepEqual(names, ["golems/0", "golems/1", `smiths/${client.sessionId}/0`]);
  });

  it("takes a load test with its bot", async () => {
    const flags = "--server rooms/workshop/server.ts --room workshop --bot rooms/workshop/bot.ts --clients 3";
    const budgets = "--seconds 1 --warmup 0 --budget-bytes 20000 --budget-p99 1000";
    const { code, output } = await run(process.execPath, [CLI, "loadtest", ...`${flags} ${budgets}`.split(" ")], {
      cwd: ROOT,
    });
    assert.equal(code, 0, output);
  });

  describe("with a predicting client 200 ms away", () => {
    let room, me;
    const play = (frames) =>
      sendPaced({ send: (frame) => (me.predict.tick(), me.send({ ...IDLE, ...frame })) }, frames);
    const confirmed = () => until(() => (me.predict.tick(), room.input().pendingCount === 0));

    beforeEach(async () => {
      const proxy = await startProxy(port, { delay: 90, jitter: 20 });
      room = await new Client(proxy.url).joinById(client.roomId);
      await until(() => room.state.figures?.get(room.sessionId));
      me = predictSmith(room);
    });
    afterEach(() => room.leave());

    it("answers at once, and is never corrected in undisturbed play", async () => {
      me.send({ ...IDLE, moveX: 1 });
      assert.deepEqual([me.predicted.x, me.predicted.state, me.figure.x], [4, "walking", 0]);
      const blow = (frames) => [...times(frames, { hammer: true }), ...times(8, { moveY: 1 })];
      // Stopping takes one frame, so the first hold is one too short.
      await play([...times(14, { moveX: 1 }), ...blow(15), ...blow(16), ...times(3)]);
      await confirmed();
      assert.equal(me.corrections, 0);
      assert.deepEqual(me.predicted, { x: 60, y: 32, state: "standing", bruises: 0 });
      assert.deepEqual([me.figure.x, me.figure.y], [60, 32]);
      assert.equal(client.state.figures.get(room.sessionId).saved, undefined);
    });

    it("is corrected once for another's blow, whose damage everyone is sent", async () => {
      await Promise.all([
        sendPaced(controls, [...times(15, { hammer: true }), {}]),
        play([...times(3, { moveX: 1 }), ...times(57)]),
      ]);
      await confirmed();
      assert.equal(me.corrections, 1);
      assert.deepEqual(me.predicted, { x: 12, y: 0, state: "standing", bruises: 28 });
      const { kinds, figures } = client.state;
      assert.deepEqual(syncedParams(kinds, figures.get(room.sessionId).states), { bruises: 28 });
    });
  });
});
