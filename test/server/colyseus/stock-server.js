// A Colyseus server with nothing of Tickstate in it, for stock-server.test.js. It prints what it observes, a line each.
import { createServer } from "node:http";
import { createEndpoint, createRouter, matchMaker, Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

// As on Node 20, the oldest that the package supports.
delete globalThis.WebSocket;
process.on("uncaughtException", (error) => console.log(`uncaught: ${error.message}`));
process.on("unhandledRejection", (error) => console.log(`unhandled: ${error.message}`));

const Input = schema({ moveX: t.int8() }, "Input");
const fail = (message) => () => {
  throw new Error(message);
};

class Plain extends Room {
  inputs = this.defineInput(Input);
  onCreate(options) {
    this.onMessage("options", () => options);
    if ("patchRate" in options) this.patchRate = options.patchRate;
    this.onMessage("stack", () => console.log(`stack: ${JSON.stringify(new Error().stack)}`));
    this.onMessage("throw", fail("in a handler"));
    this.onMessage("flood", (client) => {
      for (let i = 0; i < 32; i++) client.sendBytes("flood", new Uint8Array(1 << 20));
      setTimeout(() => console.log(`queued: ${client.ref.bufferedAmount}, open: ${client.readyState === 1}`), 50);
    });
  }
  onDrop(client) {
    this.allowReconnection(client, 10);
  }
}

const rooms = {
  plain: Plain,
  watched: class extends Room {
    onCreate() {
      console.log("onCreate ran");
    }
  },
  plugged: class extends Room {
    plugins = { hooks: { onCreate() {} } };
    constructor() {
      super();
      console.log(`plugin hook in the constructor: ${"onCreate" in this}`);
    }
    onJoin() {
      console.log(`plugin hook later: ${"onCreate" in this}`);
    }
  },
  single: class extends Room {
    maxClients = 1;
  },
  auth: class extends Room {
    static onAuth = async () => ({ sessionId: "from-the-token" });
    onAuth = () => false;
  },
  ticks: class extends Room {
    onCreate({ where }) {
      const throwing = fail(`in ${where}`);
      if (where === "patch") this.onBeforePatch = throwing;
      else if (where in this.clock) this.clock[where](throwing, 10);
      else this[where](throwing, 50);
    }
  },
  dispose: class extends Room {
    onCreate() {
      this.setTimestep(() => this.disposed && console.log("ticked after onDispose"));
    }
    onDispose() {
      this.disposed = true;
      throw new Error("in onDispose");
    }
  },
  closing: class extends Room {
    onCreate() {
      this.onMessage("close", () => this.disconnect(4002));
    }
    onDrop(client) {
      this.allowReconnection(client, 10);
    }
  },
  storeStalled: class extends Room {
    onCreate() {
      matchMaker.driver.remove = async (roomId) => {
        delete matchMaker.driver.remove;
        await new Promise((resolve) => setTimeout(resolve, 50));
        console.log(`disposed before the store answered: ${this.disposed === true}`);
        return matchMaker.driver.remove(roomId);
      };
    }
    onDispose() {
      this.disposed = true;
    }
  },
  storeDown: class extends Room {
    onJoin() {
      matchMaker.driver.update = async () => {
        delete matchMaker.driver.update;
        throw new Error("the store is down");
      };
      this.maxClients = 8;
    }
  },
};

const http = createServer();
const server = new Server({
  transport: new WebSocketTransport({ server: http }),
  greet: false,
  gracefullyShutdown: false,
});
server.router = createRouter({
  large: createEndpoint("/large", { method: "GET" }, async () => new Response("x".repeat(1 << 20))),
  channels: createEndpoint("/channels", { method: "GET" }, async () => ({
    channels: await matchMaker.presence.channels("p:*"),
    processId: matchMaker.processId,
  })),
});
for (const [name, room] of Object.entries(rooms)) server.define(name, room);
matchMaker.getHandler("watched").on("create", () => console.log("create event"));

const ours = () => {};
http.prependListener("request", ours);
http.on("error", (error) => setTimeout(() => console.log(`still waiting after ${error.code}`), 50));
await server.listen(Number(process.argv[2] ?? 0), "127.0.0.1").catch(() => process.exit(1));
console.log(`first listener: ${http.listeners("request")[0] === ours ? "ours" : "the router"}`);
console.log(`transport has wss: ${"wss" in server.transport}`);
console.log(`http://127.0.0.1:${http.address().port}/`);
