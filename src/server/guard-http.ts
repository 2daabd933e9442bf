import { type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { matchMaker } from "@colyseus/core";
import { pastLimit } from "./limits.js";
import { refusal } from "./metrics.js";

const HOST = /^(?:[\w.-]+|\[[\da-f:.]+\])(?::\d{1,5})?$/i;
const LOOPBACK = new Set(["localhost", "127.0.0.1", "[::1]"]);
const METHODS = new Set(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]);
const REQUEST_SECONDS = 10;

type Refused = [status: number, message: string];

/** Checks each request ahead of Colyseus's router, which takes its place at the front of any listeners. */
export function guardHttp(server: Server, maxBodyBytes: number, origins: string[]): void {
  server.headersTimeout = server.requestTimeout = REQUEST_SECONDS * 1000;
  // Whatever reaches the router has an origin that is allowed, but a wildcard must never go with credentials.
  matchMaker.controller.getCorsHeaders = (headers) => ({
    "Access-Control-Allow-Origin": headers.get("origin") ?? "null",
    Vary: "Origin",
  });

  const emit = server.emit.bind(server) as (event: string, ...rest: unknown[]) => boolean;
  server.emit = (event: string, ...rest: unknown[]) => {
    if (event !== "request" && event !== "upgrade") return emit(event, ...rest);
    const request = rest[0] as IncomingMessage;
    const refused = checkHead(request, maxBodyBytes, origins);
    if (event === "upgrade") return refused ? refuseUpgrade(rest[1] as Duplex, refused) : emit(event, ...rest);

    const response = rest[1] as ServerResponse;
    if (refused) refuse(response, refused);
    else if (request.headers["transfer-encoding"] === undefined) emit(event, ...rest);
    else holdBody(request, response, maxBodyBytes, () => emit(event, ...rest));
    return true;
  };
}

function checkHead(
  { headers, url = "", method = "" }: IncomingMessage,
  maxBodyBytes: number,
  origins: string[],
): Refused | undefined {
  const { host = "", origin, "x-forwarded-proto": protocol = "http" } = headers;
  if (!HOST.test(host) || !URL.canParse(`http://${host}`))
    return [400, refusal("malformed", "The Host header is not valid.")];
  if (!url.startsWith("/") || !METHODS.has(method) || !/^(https?|wss?)$/.test(String(protocol))) {
    return [400, refusal("malformed", "The method, the path or X-Forwarded-Proto is not valid.")];
  }
  if (origin !== undefined && !isAllowed(origin, host, origins)) {
    return [403, refusal("origin", "This origin is not among the allowed origins (--origins).")];
  }
  return Number(headers["content-length"]) > maxBodyBytes ? tooLarge(maxBodyBytes) : undefined;
}

function isAllowed(origin: string, host: string, origins: string[]): boolean {
  if (origins.includes("*") || origins.includes(origin)) return true;
  if (!URL.canParse(origin)) return false;
  const url = new URL(origin);
  return url.host === host.toLowerCase() || (origins.length === 0 && LOOPBACK.has(url.hostname));
}

function tooLarge(maxBodyBytes: number): Refused {
  return [413, refusal("maxBodyBytes", pastLimit("maxBodyBytes", maxBodyBytes))];
}

/** A chunked body has no length to check, so it is counted as it comes and only routed once it is whole. */
function holdBody(request: IncomingMessage, response: ServerResponse, maxBodyBytes: number, route: () => void): void {
  const push = request.push.bind(request);
  let size = 0;
  request.push = (chunk: Buffer | null) => {
    if (size > maxBodyBytes) return true;
    size += chunk?.length ?? 0;
    if (size > maxBodyBytes) refuse(response, tooLarge(maxBodyBytes));
    else push(chunk);
    if (chunk === null) route();
    return true;
  };
}

function refuse(response: ServerResponse, [code, error]: Refused): void {
  response
    .writeHead(code, { "Content-Type": "application/json", Connection: "close" })
    .end(JSON.stringify({ code, error }));
}

function refuseUpgrade(socket: Duplex, [status, message]: Refused): boolean {
  socket.on("error", () => socket.destroy());
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n${message}`, () =>
    socket.destroy(),
  );
  return true;
}
