import { ColyseusTestServer } from "@colyseus/testing";
import { Room, Server } from "colyseus";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { StateReader } from "tickstate/protocol";
import { WorkshopRoom } from "../../dist/rooms/workshop/room.js";
import { freePort, TOKEN } from "../support/processes.js";
import { until } from "../support/wait.js";

// Importing "colyseus" has every Room check tokens by its own secret, which would refuse those of later tests.
Room.onAuth = async () => true;

/** Call in a `describe`. Before each test, `onJoined` is given a client in a new workshop room. */
export function useWorkshop(onJoined) {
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
    onJoined({ port, client, smith, entered, controls });
  });
  afterEach(() => colyseus.cleanup());
  after(() => {
    if (TICKSTATE_ADMIN_TOKEN) Object.assign(process.env, { TICKSTATE_ADMIN_TOKEN });
    else delete process.env.TICKSTATE_ADMIN_TOKEN;
    return colyseus.shutdown();
  });
}
