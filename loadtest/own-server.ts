// The process that a user's own server runs in. It tells its parent the port, and then its figures when asked.
import { Server } from "node:net";
import { importModule, Sources } from "../src/content/internal.js";
import { takeStats } from "../src/server/internal.js";

const START_SECONDS = 60;
const [entry] = process.argv.splice(2);
const fail = (failure: string) => process.send!({ failure });

const timeout = setTimeout(
  () => fail(`${entry} did not listen for WebSockets within ${START_SECONDS} s. Name the file that calls listen().`),
  START_SECONDS * 1000,
);
process.on("disconnect", () => process.exit());
// Until it listens, only the entry's own work keeps this process alive.
timeout.unref();
process.channel!.unref();
process.once("beforeExit", () => fail(`${entry} ended without listening. Name the file that calls listen().`));

// Whatever ports the entry asks for, it gets free ones on loopback: a test must not clash, nor be open to others.
const { listen } = Server.prototype;
Server.prototype.listen = function (this: Server, ...args: unknown[]) {
  this.once("listening", () => {
    // Deferred, so that the transport's own listener runs first.
    setImmediate(() => {
      if (this.listenerCount("upgrade") > 0) announce((this.address() as { port: number }).port);
    });
  });
  const callback = args.find((arg) => typeof arg === "function") as (() => void) | undefined;
  return listen.call(this, { port: 0, host: "127.0.0.1" }, callback);
};

function announce(port: number): void {
  clearTimeout(timeout);
  process.channel!.ref();
  process.on("message", ({ collect }: { collect: boolean }) => process.send!({ stats: takeStats(collect) }));
  process.send!({ port });
}

// An entry may start only if it is the main module.
process.argv[1] = entry;
const sources = new Sources();
try {
  sources.assertClean(await importModule(entry, sources));
} catch (error) {
  fail((error as Error).message);
}
