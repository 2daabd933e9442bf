import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { type Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { setAdminToken } from "./http/admin.js";
import { listenOrThrow } from "./colyseus/workarounds/requests/listen.js";
import { wrapRouter } from "./colyseus/workarounds/requests/router.js";
import { applyGuards, GUARD_OPTIONS, type GuardOptions } from "./guards/guard.js";
import { colyseusLogger } from "./log.js";
import { Peers } from "./cluster/peers.js";
import { withRoutes } from "./http/routes.js";
import { keeperOf } from "./state/keep-rooms.js";
import { refuseUnknown } from "./options.js";

/** The longest text fits, of any characters. Tickstate's client sends no larger command. */
const MAX_MESSAGE_BYTES = 32 * 1024;

/** How long rooms get to close once their clients have been disconnected. */
const CLOSING_SECONDS = 2;

/** A subclass of Colyseus's `Room`. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a room with any state and any input
export type RoomClass = new () => Room<any>;

/** The options of `host`. */
export interface HostOptions extends GuardOptions {
  /** 2567 by default; 0 for any free one. */
  port?: number;
  /** Loopback by default. */
  host?: string;
  /** For `/metrics` and `/stats`, which refuse everyone without it. `inspect` and `mountGame` take it too. */
  adminToken?: string;
  /** Joins the cluster on this Redis. Needs `publicAddress`. */
  redis?: string;
  /** The host and port, with no scheme, at which clients reach this process. */
  publicAddress?: string;
  /** Called with the server before it listens. This is the place for `mountGame` with `state`. */
  beforeListen?: (server: Server) => unknown;
  /** @internal A folder of files to serve. */
  page?: string;
  /** @internal The rooms' names in order, since an object puts a key such as 2048 first. */
  games?: string[];
  /** @internal Answers further routes, and passes the rest on. */
  routes?(next: RequestListener): RequestListener;
}

const HOST_OPTIONS = {
  port: true,
  host: true,
  adminToken: true,
  redis: true,
  publicAddress: true,
  beforeListen: true,
  ...GUARD_OPTIONS,
  page: false,
  games: false,
  routes: false,
};

/** A server that `host` has started. */
export interface Host {
  /** The port that it listens on. */
  port: number;
  /** The Colyseus server, for `mountGame` and for defining more rooms. */
  server: Server;
  /**
   * Takes no one new, tells the clients, and closes the rooms when they are empty or after `seconds`.
   * A second call can bring that time forward. Kept rooms are handed over at once. If any could not be saved, it
   * rejects once the server has closed, with an error that names them.
   */
  drain(seconds?: number): Promise<void>;
}

const LISTEN_ERRORS: Record<string, string> = {
  EADDRINUSE: "the port is already in use. Stop what is using it, or choose another with --port",
  EACCES: "this user may not open that port. Choose one above 1023 with --port",
  EADDRNOTAVAIL: "that is not an address of this machine. Check --host",
  ENOTFOUND: "that host name is unknown. Check --host",
};

export function cannotListen(address: string, port: number, error: NodeJS.ErrnoException): Error {
  return new Error(`Cannot listen on ${address}:${port}: ${LISTEN_ERRORS[error.code ?? ""] ?? error.message}.`);
}

/**
 * Hosts any rooms with guards, `/healthz`, `/metrics` and, if asked, Redis. Colyseus allows one server a process.
 * ```ts
 * const { port, drain } = await host({ workshop: WorkshopRoom }, { port: 2567 });
 * ```
 */
export async function host(rooms: Record<string, RoomClass>, options: HostOptions = {}): Promise<Host> {
  refuseUnknown("host", options, HOST_OPTIONS);
  return startHost(rooms, options);
}

/** `host` for `serve`, which has checked its options and has more of them. */
export async function startHost(rooms: Record<string, RoomClass>, options: HostOptions): Promise<Host> {
  const { port = 2567, host: address = "127.0.0.1", redis, publicAddress } = options;
  if (redis && !publicAddress) throw new Error("A cluster needs --public-address: where clients reach this process.");
  const cluster = redis ? await (await import("./cluster/cluster.js")).joinCluster(redis, publicAddress!) : undefined;

  const peers = new Peers();
  const select = cluster?.options.selectProcessIdToCreateRoom;

  const http = createServer();
  // Node's closeAllConnections() leaves out those that were upgraded to WebSockets.
  const connections = new Set<Socket>();
  http.on("connection", (socket) => connections.add(socket.once("close", () => connections.delete(socket))));
  const transport = new WebSocketTransport({ server: http, maxPayload: MAX_MESSAGE_BYTES });
  const server = new Server({
    transport,
    publicAddress,
    ...cluster?.options,
    selectProcessIdToCreateRoom: select && (async (...request) => peers.divert(await select(...request))),
    greet: false,
    gracefullyShutdown: false,
    logger: colyseusLogger,
  });
  if (options.adminToken) setAdminToken(server, options.adminToken);
  for (const [name, room] of Object.entries(rooms)) server.define(name, room);
  await options.beforeListen?.(server);
  cluster?.watch(http);
  const admission = applyGuards(server, options, peers);
  const keeper = await keeperOf(server);

  await listenOrThrow(server, http, port, address).catch(async (error: NodeJS.ErrnoException) => {
    await keeper?.handOver();
    throw cannotListen(address, port, error);
  });
  const whyUnready = () => {
    if (admission.draining) return "draining";
    return cluster && !cluster.isUp() ? "Redis is unavailable" : undefined;
  };
  wrapRouter(http, (router) =>
    withRoutes(options.routes?.(router) ?? router, options.adminToken, options.page, whyUnready, options.games),
  );
  cluster?.start();
  if (cluster) await peers.start(http, admission);

  let deadline = Infinity;
  let closing: Promise<void> | undefined;
  const announce = (seconds: number) => {
    for (const room of admission.rooms) {
      void room.lock();
      room.broadcast("shutdown", { seconds });
    }
  };
  const closeWhenDue = async () => {
    while (performance.now() < deadline && [...admission.rooms].some(({ clients }) => clients.length > 0))
      await delay(50);
    const closed = once(http, "close");
    const close = async () => {
      await server.gracefullyShutdown(false);
      http.closeAllConnections();
      await closed;
    };
    await Promise.race([close(), delay(CLOSING_SECONDS * 1000, undefined, { ref: false })]);
    // A room's hook may hang, and a silent client never answers the closing handshake.
    if (http.listening) transport.shutdown();
    for (const socket of connections) socket.destroy();
    await closed;
  };

  return {
    port: (http.address() as AddressInfo).port,
    server,
    async drain(seconds = 0) {
      const due = performance.now() + seconds * 1000;
      const isSooner = due < deadline;
      deadline = Math.min(deadline, due);
      admission.draining = true;
      cluster?.leave();
      const unsaved = keeper && (await keeper.handOver());
      if (isSooner) announce(seconds);
      await (closing ??= closeWhenDue());
      if (unsaved) throw unsaved;
    },
  };
}
