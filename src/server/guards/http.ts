import { type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { normalizeBaseUrl } from "../colyseus/workarounds/requests/base-url.js";
import { holdBody } from "../colyseus/workarounds/requests/request-body.js";
import { filterRequests } from "../colyseus/workarounds/requests/request-filter.js";
import { pastLimit } from "../limits.js";
import { refusal } from "../metrics.js";
import { originChecker } from "./origins.js";
import { joinThrottle } from "./join-throttle.js";

const METHODS = new Set(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]);
const REQUEST_SECONDS = 10;

type Refused = [status: number, message: string];

/** Checks each request before Colyseus sees it, and paces those that join. */
export function guardHttp(server: Server, maxBodyBytes: number, origins: string[]): void {
  server.headersTimeout = server.requestTimeout = REQUEST_SECONDS * 1000;
  const isAllowed = originChecker(origins);
  const throttle = joinThrottle();
  filterRequests(server, {
    request(request, response, proceed) {
      const refused = checkHead(request, maxBodyBytes, isAllowed);
      if (refused) return refuse(response, refused);
      // A request is destroyed, and its body lost, if its client goes while it waits.
      const proceedThrottled = () =>
        throttle(() => {
          if (!request.destroyed) proceed();
        });
      holdBody(request, maxBodyBytes, {
        onWhole: request.url!.includes("/matchmake/") ? proceedThrottled : proceed,
        onTooLarge: () => refuse(response, tooLarge(maxBodyBytes)),
      });
    },
    upgrade(request, socket, proceed) {
      const refused = checkHead(request, maxBodyBytes, isAllowed);
      // An error with no listener would end the process. Node has removed its own, and `ws` has not yet added one.
      socket.on("error", () => socket.destroy());
      if (refused) refuseUpgrade(socket, refused);
      else throttle(proceed);
    },
  });
}

/** A request that gets this far has an allowed origin, or none. A wildcard must never go with credentials. */
export function corsHeaders(origin: string | null): Record<string, string> {
  return { "Access-Control-Allow-Origin": origin ?? "null", Vary: "Origin" };
}

function checkHead(
  request: IncomingMessage,
  maxBodyBytes: number,
  isAllowed: (origin: string, host: string) => boolean,
): Refused | undefined {
  const { headers, url = "", method = "" } = request;
  if (!normalizeBaseUrl(request))
    return [400, refusal("malformed", "The Host or X-Forwarded-Proto header is not valid.")];
  if (!url.startsWith("/") || !METHODS.has(method))
    return [400, refusal("malformed", "The method or the path is not valid.")];
  if (headers.origin !== undefined && !isAllowed(headers.origin, headers.host ?? "")) {
    return [403, refusal("origin", "This origin is not among the allowed origins (--origins).")];
  }
  // No SDK sends a form, and Colyseus prints a stack for one that it cannot parse.
  if (url.includes("/matchmake/") && /multipart\/form-data/i.test(headers["content-type"] ?? "")) {
    return [415, refusal("malformed", "Matchmaking takes JSON.")];
  }
  return Number(headers["content-length"]) > maxBodyBytes ? tooLarge(maxBodyBytes) : undefined;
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
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n${message}`, () =>
    socket.destroy(),
  );
}
