import type { IncomingMessage, OutgoingHttpHeaders, RequestListener } from "node:http";
import { matchMaker } from "@colyseus/core";
import { isAdmin } from "./admin.js";
import { refusal, registry, takeStats } from "../metrics.js";
import { withPage } from "./page.js";

type Answer = [status: number, headers: OutgoingHttpHeaders, body: string];
type Route = (request: IncomingMessage) => Answer | Promise<Answer>;

const text = (status: number, body: string): Answer => [status, { "Content-Type": "text/plain" }, `${body}\n`];
const json = (value: unknown): Answer => [200, { "Content-Type": "application/json" }, JSON.stringify(value)];

/** Answers our routes and passes the rest on. `whyUnready` says why the process takes no players, if it takes none. */
export function withRoutes(
  next: RequestListener,
  adminToken: string | undefined,
  page: string | undefined,
  whyUnready: () => string | undefined,
  games?: string[],
): RequestListener {
  const forAdmin =
    (route: Route): Route =>
    (request) =>
      isAdmin(request, adminToken)
        ? route(request)
        : text(401, refusal("admin", "This needs the admin token, as Authorization: Bearer <token>."));
  const health = () => {
    const reason = whyUnready();
    return reason ? text(503, reason) : text(200, "ok");
  };
  const routes = new Map<string, Route>([
    ["GET /healthz", health],
    ["GET /games", () => json(games ?? Object.keys(matchMaker.getAllHandlers()))],
    ["GET /metrics", forAdmin(async () => [200, { "Content-Type": registry.contentType }, await registry.metrics()])],
    ["POST /stats", forAdmin(({ url }) => json(takeStats(url!.endsWith("?collect"))))],
  ]);
  const rest = page ? withPage(next, page) : next;

  return async (request, response) => {
    const route = routes.get(`${request.method === "HEAD" ? "GET" : request.method} ${request.url!.split("?")[0]}`);
    if (!route) return rest(request, response);
    const [status, headers, body] = await route(request);
    response.writeHead(status, { ...headers, "Content-Length": Buffer.byteLength(body) }).end(body);
  };
}
