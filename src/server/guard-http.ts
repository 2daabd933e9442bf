import { type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { holdChunkedBody } from "./colyseus/chunked-body.js";
import { filterRequests } from "./colyseus/request-filter.js";
import { pastLimit } from "./limits.js";
import { refusal } from "./metrics.js";

const HOST = /^(?:[\w.-]+|\[[\da-f:.]+\])(?::\d{1,5})?$/i;
const LOOPBACK = new Set(["localhost", "127.0.0.1", "[::1]"]);
const METHODS = new Set(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]);
const REQUEST_SECONDS = 10;

type Refused = [status: number, message: string];

/** Checks each request before Colyseus sees it. */
export function guardHttp(server: Server, maxBodyBytes: number, origins: string[]): void {
  server.headersTimeout = server.requestTimeout = REQUEST_SECONDS * 1000;
  filterRequests(server, {
    request(request, response, proceed) {
      const refused = checkHead(request, maxBodyBytes, origins);
      if (refused) return refuse(response, refused);
      if (request.headers["transfer-encoding"] === undefined) return proceed();
      holdChunkedBody(request, maxBodyBytes, {
        onWhole: proceed,
        onTooLarge: () => refuse(response, tooLarge(maxBodyBytes)),
      });
    },
    upgrade(request, socket, proceed) {
      const refused = checkHead(request, maxBodyBytes, origins);
      if (refused) refuseUpgrade(socket, refused);
      else proceed();
    },
  });
}

/** A request that gets this far has an allowed origin, or none. A wildcard must never go with credentials. */
export function corsHeaders(origin: string | null): Record<string, string> {
  return { "Access-Control-Allow-Origin": origin ?? "null", Vary: "Origin" };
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

function refuse(response: ServerResponse, [code, error]: Refused): void {
  response
    .writeHead(code, { "Content-Type": "application/json", Connection: "close" })
    .end(JSON.stringify({ code, error }));
}

function refuseUpgrade(socket: Duplex, [status, message]: Refused): void {
  socket.on("error", () => socket.destroy());
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n${message}`, () =>
    socket.destroy(),
  );
}
