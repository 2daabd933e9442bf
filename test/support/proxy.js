import { once } from "node:events";
import { connect, createServer } from "node:net";
import { seeded } from "./generated/random.js";

/** A TCP proxy to a loopback port that delays, jitters and stalls, and keeps the order of bytes. `onReceive` gets what the server sends. */
export async function startProxy(port, { delay = 0, jitter = 0, onReceive } = {}) {
  const random = seeded(port);
  const sockets = new Set();
  /** Those that pass on nothing more, not even that they have closed. */
  const muted = new Set();
  let stalledUntil = 0;
  let unnoticed = false;
  let answer;
  const relay = (from, to) => {
    let queue = Promise.resolve();
    const later = (act) => {
      if (muted.has(from)) return;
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
    client.on("error", () => {});
    client.once("data", (head) => {
      const request = head.toString().split("\r\n")[0];
      proxy.requests.push(request);
      const reply = answer?.(request);
      if (reply !== undefined) {
        sockets.add(client);
        return reply && client.end(reply);
      }
      const upstream = connect(port, "127.0.0.1");
      if (onReceive) upstream.on("data", onReceive);
      relay(client, upstream);
      relay(upstream, client);
      client.emit("data", head);
    });
  }).listen(0, "127.0.0.1");
  await once(server.unref(), "listening");
  const proxy = {
    url: `http://127.0.0.1:${server.address().port}`,
    /** The first line that each connection sent. */
    requests: [],
    stall: (ms) => (stalledUntil = performance.now() + ms),
    /** Only the client learns of it, as when a phone changes networks. */
    cutClientSide() {
      unnoticed = true;
      [...sockets][sockets.size - 2].destroy();
    },
    cut: () => sockets.forEach((socket) => socket.destroy()),
    /** The present connections stay open and carry nothing. New ones work. */
    blackHole: () => sockets.forEach((socket) => muted.add(socket)),
    /** Sends new connections to another port, as a load balancer does. */
    retarget: (newPort) => (port = newPort),
    /** `reply` gets a new connection's first line. It returns a raw response, "" for silence, or undefined to pass it on. */
    intercept: (reply) => (answer = reply),
  };
  return proxy;
}
