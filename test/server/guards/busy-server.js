// A server whose ticks take as long as a client says, for overload.test.js.
import { Room } from "@colyseus/core";
import { host, runTicks } from "tickstate/server";

const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

class Busy extends Room {
  onCreate() {
    let tickMs = 0;
    this.onMessage("tickMs", (_client, ms) => (tickMs = ms));
    runTicks(this, { tickRate: 30, tick: () => block(tickMs) });
  }
  onDrop(client) {
    this.allowReconnection(client, 30);
  }
}

const [port, redis] = process.argv.slice(2);
const options = { port: Number(port), redis, publicAddress: `127.0.0.1:${port}`, overloadSeconds: 1 };
await host({ arena: Busy }, { ...options, adminToken: process.env.TICKSTATE_ADMIN_TOKEN });
console.log(`http://127.0.0.1:${port}/`);
