import { createHash, timingSafeEqual } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import type { IncomingMessage, OutgoingHttpHeaders, RequestListener } from "node:http";
import { extname, join } from "node:path";
import { matchMaker } from "@colyseus/core";
import { refusal, registry, takeStats } from "./metrics.js";

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
};
const PAGE_HEADERS = {
  "Content-Security-Policy": "default-src 'self'; connect-src *; img-src 'self' data:; frame-ancestors 'none'",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-cache",
};

/** Takes the same time however much of the token is right. */
export function isToken(given: unknown, token: string | undefined): boolean {
  const digest = (text: string) => createHash("sha256").update(text).digest();
  return typeof given === "string" && !!token && timingSafeEqual(digest(given), digest(token));
}

type Answer = [status: number, headers: OutgoingHttpHeaders, body: string | Buffer];
type Route = (request: IncomingMessage) => Answer | Promise<Answer>;

const text = (status: number, body: string): Answer => [status, { "Content-Type": "text/plain" }, `${body}\n`];
const json = (value: unknown): Answer => [200, { "Content-Type": "application/json" }, JSON.stringify(value)];

/** Answers our routes and passes the rest on. */
export function withRoutes(
  next: RequestListener,
  adminToken: string | undefined,
  page: string | undefined,
  isDraining: () => boolean,
): RequestListener {
  const forAdmin =
    (route: Route): Route =>
    (request) =>
      isToken(request.headers.authorization?.replace(/^Bearer /i, ""), adminToken)
        ? route(request)
        : text(401, refusal("admin", "This needs the admin token, as Authorization: Bearer <token>."));
  const routes = new Map<string, Route>([
    ["GET /healthz", () => (isDraining() ? text(503, "draining") : text(200, "ok"))],
    ["GET /games", () => json(Object.keys(matchMaker.getAllHandlers()))],
    ["GET /metrics", forAdmin(async () => [200, { "Content-Type": registry.contentType }, await registry.metrics()])],
    ["POST /stats", forAdmin(({ url }) => json(takeStats(url!.endsWith("?collect"))))],
  ]);
  for (const name of page ? readdirSync(page) : []) {
    const answer: Answer = [
      200,
      { ...PAGE_HEADERS, "Content-Type": CONTENT_TYPES[extname(name)] },
      readFileSync(join(page!, name)),
    ];
    routes.set(name === "index.html" ? "GET /" : `GET /${name}`, () => answer);
  }

  return async (request, response) => {
    const route = routes.get(`${request.method === "HEAD" ? "GET" : request.method} ${request.url!.split("?")[0]}`);
    if (!route) return next(request, response);
    const [status, headers, body] = await route(request);
    response.writeHead(status, { ...headers, "Content-Length": Buffer.byteLength(body) }).end(body);
  };
}
