import type { Server as HttpServer } from "node:http";
import { matchMaker, type RegisteredHandler, type Server, ServerError } from "@colyseus/core";
import { jwtVerify } from "jose";
import { WebSocket, type WebSocketServer } from "ws";
import { guardHttp } from "./guard-http.js";
import { type Admission, type AuthHook, FROM_CLIENT, guardRooms } from "./guard-room.js";
import { guardSocket } from "./guard-socket.js";
import { DEFAULT_LIMITS, type Limits } from "./limits.js";
import { log } from "./log.js";
import { refusal } from "./metrics.js";

// Colyseus reads this global on every reconnection, and Node 20 has none.
globalThis.WebSocket ??= WebSocket as never;

export interface GuardOptions extends Partial<Limits> {
  /** Origins of pages that may connect, or `*`. The server's own always may; with none listed, so may loopback. */
  origins?: string[];
  /** Joining needs a JWT signed with this (HS256, HS384 or HS512). Its claims become `client.auth`. */
  jwtSecret?: string;
  /** Decides who may join, after any JWT has been verified. */
  auth?: AuthHook;
}

/**
 * Applies every guard to a Colyseus server on the WebSocket transport, and to all its rooms. Call it before `listen`.
 * ```ts
 * const server = new Server({ transport: new WebSocketTransport() });
 * guardServer(server, { maxRooms: 100, origins: ["https://game.example"] });
 * ```
 */
export function guardServer(server: Server, options: GuardOptions = {}): void {
  applyGuards(server, options);
}

export function applyGuards(server: Server, options: GuardOptions): Admission {
  const { server: http, wss } = (server.transport ?? {}) as { server?: HttpServer; wss?: WebSocketServer };
  if (!http || !wss) throw new Error("guardServer() needs a server made with { transport: new WebSocketTransport() }.");
  const given = Object.entries(DEFAULT_LIMITS).map(([name, value]) => [name, options[name as keyof Limits] ?? value]);
  const limits = Object.fromEntries(given) as Limits;
  const admission: Admission = { limits, auth: authOf(options), draining: false, rooms: new Set() };

  wss.prependListener("connection", (socket) => guardSocket(socket, limits));

  // Rooms can be defined at any time, so each request looks for new ones before it can create one.
  const guarded = new WeakSet<RegisteredHandler>();
  const guardNewRooms = () => {
    for (const handler of Object.values(matchMaker.getAllHandlers())) {
      if (!guarded.has(handler)) guardRooms(handler, admission);
      guarded.add(handler);
    }
  };
  guardNewRooms();
  http.once("listening", guardNewRooms);
  const { controller } = matchMaker;
  const unguarded = { ...controller };
  const invoke = controller.invokeMethod.bind(controller);
  controller.invokeMethod = async (method, name, clientOptions, context) => {
    guardNewRooms();
    if (admission.draining && method !== "reconnect")
      throw new ServerError(503, refusal("draining", "The server is shutting down."));
    return invoke(method, name, { ...clientOptions, [FROM_CLIENT]: true }, context).catch((error: ServerError) => {
      const isFull = /is (locked|already full)/.test(error.message);
      throw isFull
        ? new ServerError(error.code, refusal("maxPlayers", "The room is locked, or at its limit maxPlayers."))
        : error;
    });
  };

  guardHttp(http, limits.maxBodyBytes, options.origins ?? []);

  // Colyseus leaves some promises unhandled, such as those of a Redis that has gone away.
  const onRejection = (error: unknown) => log.error({ err: error }, "A promise was rejected and nothing handled it.");
  process.on("unhandledRejection", onRejection);
  // These are the whole process's, and a test may start another server in it.
  http.once("close", () => {
    Object.assign(controller, unguarded);
    process.off("unhandledRejection", onRejection);
  });
  return admission;
}

function authOf({ jwtSecret, auth }: GuardOptions): AuthHook | undefined {
  if (jwtSecret === undefined) return auth;
  if (jwtSecret === "") throw new Error("The JWT secret is empty.");
  const key = new TextEncoder().encode(jwtSecret);
  return async (token, context) => {
    const { payload } = await jwtVerify(token ?? "", key, { algorithms: ["HS256", "HS384", "HS512"] });
    return auth ? auth(token, context) : payload;
  };
}
