import assert from "node:assert/strict";
import { ColyseusTestServer } from "@colyseus/testing";
import { Server } from "colyseus";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { activeStates, StateReader } from "tickstate/protocol";
import { WorkshopRoom } from "../../dist/rooms/workshop/room.js";
import { freePort } from "../support/processes.js";
import { sendPaced, times, until } from "../support/wait.js";

describe("The hand-written workshop room", () => {
  let colyseus, client, smith, entered;
  const controls = {
    send(frame) {
      Object.assign(client.input().data, { moveX: 0, moveY: 0, hammer: false, cancel: false }, frame);
      client.input().send();
    },
  };

  before(async () => {
    const server = new Server({ transport: new WebSocketTransport(), greet: false, gracefullyShutdown: false });
    server.define("workshop", WorkshopRoom);
    // As boot() does, but on loopback and a free port.
    await server.listen(await freePort(), "127.0.0.1");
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
  after(() => colyseus.shutdown());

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
});
