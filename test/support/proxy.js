import { once } from "node:events";
import { connect, createServer } from "node:net";
import { seeded } from "./random.js";

/** A TCP proxy to a loopback port that delays, jitters and stalls, and keeps the order of bytes. */
export async function startProxy(port, { delay = 0, jitter = 0 } = {}) {
  const random = seeded(port);
  const sockets = new Set();
  let stalledUntil = 0;
  let unnoticed = false;
  const relay = (from, to) => {
    let queue = Promise.resolve();
    const later = (act) => {
      const due = performance.now() + delay + random() * jitter;
      queue = queue.then(async () => {
        for (let wait; (wait = Math.max(due, stalledUntil) - performance.now()) > 0;) {
          await new Promise((resolve) => setTimeout(resolve, wait));
        }
        act();
      });
    };
    sockets.add(from.setNoDelay());
    from.on("data", (data) => later(() => to.write(data)));
    from.on("close", () => unnoticed || later(() => to.destroy())).on("error", () => {});
  };
  const server = createServer((client) => {
    const upstream = connect(port, "127.0.0.1");
    relay(client, upstream);
    relay(upstream, client);
  }).listen(0, "127.0.0.1");
  await once(server.unref(), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    stall: (ms) => (stalledUntil = performance.now() + ms),
    /** Only the client learns of it, as when a phone changes networks. */
    cutClientSide() {
      unnoticed = true;
      [...sockets][sockets.size - 2].destroy();
    },
    cut: () => sockets.forEach((socket) => socket.destroy()),
  };
}
