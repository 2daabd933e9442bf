// Rooms that use Colyseus's documented features, for features.test.js. Each prints what happens to it, a line each.
// The argument is JSON: `guards` holds the options of guardServer(), and `authSecret` turns @colyseus/auth on.
import { definePlugins, matchMaker, Room, RoomPlugin, Server, ServerError, validate } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { WebSocket } from "ws";
import { z } from "zod";
import { delay } from "../../support/wait.js";

const { guards, authSecret } = JSON.parse(process.argv[2]);
// Loaded only where it is used, so that the server without guards is a stock one.
const tickstate = () => import("tickstate/server");
// Stock Colyseus needs the global of Node 22 to reconnect a client.
if (!guards) globalThis.WebSocket ??= WebSocket;
if (authSecret) {
  const { JWT } = await import("@colyseus/auth");
  JWT.settings.secret = authSecret;
  JWT.settings.revocationCheck = ({ revoked }) => !revoked;
}

const State = schema({ count: t.int32() }, "State");
const Input = schema({ moveX: t.int8() }, "Input");
const fail = (message) => () => {
  throw new Error(message);
};

class Base extends Room {
  state = new State({ count: 0 });
  messages = {
    auth: (client) => ({ auth: client.auth ?? null }),
    created: () => this.options,
    joined: (client) => client.userData,
    throw: fail("in a handler"),
  };
  note(event) {
    console.log(`${this.roomId} ${event}`);
  }
  onCreate(options) {
    this.options = options;
    this.note("create");
  }
  onJoin(client, options) {
    client.userData = options;
    this.note("join");
  }
  onLeave(client, code) {
    this.note(`leave ${code}`);
  }
  onDispose() {
    this.note("dispose");
  }
}

class Notes extends RoomPlugin {
  messages = { plugin: () => "from the plugin" };
  onCreate = () => this.room.note("plugin create");
  onAuth = (client, { banned }) => (banned ? fail("banned by the plugin")() : this.room.note("plugin auth"));
  onJoin = () => this.room.note("plugin join");
  onLeave = () => this.room.note("plugin leave");
  onDispose = () => this.room.note("plugin dispose");
}

class Throwing extends Base {
  onCreate() {
    this.onMessage("throwIn", (client, where) => {
      let thrown = false;
      const once = () => !thrown && (thrown = true) && fail(where)();
      if (where === "patch") {
        this.setFixedTimestep(() => this.broadcastPatch(), 50);
        this.patchRate = null;
        this.onBeforePatch = once;
      } else if (where === "async") this.clock.setTimeout(async () => once(), 1);
      else if (where in this.clock) this.clock[where](once, 1);
      else this[where](once, 50);
    });
  }
}

const rooms = {
  plain: Base,
  filtered: Base,
  plugins: class extends Base {
    plugins = definePlugins({ notes: new Notes() });
  },
  staticAuth: class extends Base {
    static async onAuth(token, options) {
      if (options.banned) throw new ServerError(418, "The account is locked.");
      options.checked = true;
      return !options.refused && { saw: Object.keys(options) };
    }
  },
  echoAuth: class extends Base {
    static onAuth = async (token, options) => ({ ...options, role: "guest" });
  },
  defining: class extends Base {
    onCreate() {
      this.onMessage("createLate", async (client, name) => {
        matchMaker.defineRoomType(name, Base);
        await matchMaker.createRoom(name, {});
      });
    }
  },
  instanceAuth: class extends Base {
    onAuth = (client, options) => options.answer ?? { saw: Object.keys(options), claims: client.auth };
  },
  bothAuth: class extends Base {
    static onAuth = async (token, options) => options.first;
    onAuth(client, options) {
      return options.second;
    }
  },
  reconnecting: class extends Base {
    onDrop(client) {
      this.note("drop");
      this.allowReconnection(client, client.userData.seconds);
    }
    onReconnect() {
      this.note("reconnect");
    }
  },
  timers: class extends Base {
    async onJoin() {
      this.clock.setTimeout((word) => this.note(word), 1000 / 60, "timeout");
      this.clock.setTimeout(() => this.note("cleared"), 1).clear();
      await this.clock.duration(40);
      const interval = this.clock.setInterval(() => ++this.state.count === 3 && interval.clear(), 1);
      this.setFixedTimestep(({ tick, dt }) => tick === 1 && this.note(`step ${dt}`), 50);
    }
  },
  messages: class extends Base {
    inputs = this.defineInput(Input, { sanitize: ({ moveX }) => console.warn(`sanitized ${moveX}`) });
    onCreate() {
      const { format, handler } = validate(z.number(), (client, n) => n * 2);
      this.onMessage("double", format, handler);
      this.onMessage("later", (client, word) => delay(1, word));
      this.onMessage(7, (client, word) => this.broadcast("heard", word, { afterNextPatch: true }));
      this.onMessageBytes("bytes", (client, bytes) => client.send("heard", [...bytes]));
      this.onMessage("*", (client, type) => client.send("heard", type));
    }
  },
  catching: class extends Throwing {
    onUncaughtException(error, method) {
      this.note(`${method}: ${error.message}`);
    }
  },
  rethrowing: class extends Throwing {
    onUncaughtException(error) {
      throw error;
    }
  },
  failsEarly: class extends Base {
    autoDispose = false;
    async onCreate() {
      this.clock.setTimeout(fail("while being created"), 1);
      await delay(150);
    }
    onDispose() {
      console.log("failsEarly is closed");
    }
  },
  ticking: class extends Base {
    inputs = this.defineInput(Input);
    async onCreate() {
      (await tickstate()).runTicks(this, { tickRate: 30, patchEvery: 6, tick: () => this.state.count++ });
    }
  },
  farewell: class extends Base {
    onBeforeShutdown() {
      this.note("shutdown");
      this.clock.setTimeout(() => this.disconnect(4321), 1);
    }
  },
};

const server = new Server({ transport: new WebSocketTransport(), greet: false });
const handlers = Object.fromEntries(Object.entries(rooms).map(([name, room]) => [name, server.define(name, room)]));
handlers.filtered.filterBy(["mode"]);
server.onShutdown(() => console.log("server shutdown"));
if (guards) (await tickstate()).guardServer(server, guards);
await server.listen(0, "127.0.0.1");
console.log(`http://127.0.0.1:${server.transport.server.address().port}/`);
