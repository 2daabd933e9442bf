import { createHash, timingSafeEqual } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { createEndpoint, createRouter, type Endpoint, matchMaker } from "@colyseus/core";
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

export function createRoutes(adminToken: string | undefined, page: string | undefined, isDraining: () => boolean) {
  const endpoints: Record<string, Endpoint> = {};
  const route = (method: "GET" | "POST", path: string, answer: (request: Request) => Response | Promise<Response>) => {
    endpoints[path] = createEndpoint(path, { method, disableBody: true }, async ({ request }) => answer(request!));
  };
  const forAdmin = (answer: (request: Request) => Promise<Response>) => (request: Request) => {
    if (isToken(request.headers.get("authorization")?.replace(/^Bearer /i, ""), adminToken)) return answer(request);
    const message = refusal("admin", "This needs the admin token, as Authorization: Bearer <token>.");
    return new Response(`${message}\n`, { status: 401, headers: { "WWW-Authenticate": "Bearer" } });
  };

  route("GET", "/healthz", () => (isDraining() ? new Response("draining\n", { status: 503 }) : new Response("ok\n")));
  route("GET", "/games", () => Response.json(Object.keys(matchMaker.getAllHandlers())));
  route(
    "GET",
    "/metrics",
    forAdmin(async () => new Response(await registry.metrics(), { headers: { "Content-Type": registry.contentType } })),
  );
  route(
    "POST",
    "/stats",
    forAdmin(async ({ url }) => Response.json(takeStats(new URL(url).searchParams.has("collect")))),
  );

  for (const name of page && existsSync(page) ? readdirSync(page) : []) {
    const body = readFileSync(join(page!, name));
    const headers = { ...PAGE_HEADERS, "Content-Type": CONTENT_TYPES[extname(name)] ?? "application/octet-stream" };
    route("GET", name === "index.html" ? "/" : `/${name}`, () => new Response(body, { headers }));
  }
  return createRouter(endpoints);
}
