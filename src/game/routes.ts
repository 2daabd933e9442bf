import type { RequestListener } from "node:http";
import type { Rules } from "../world/index.js";
import { kindsOf } from "../world/internal.js";

const ROUTE = /^\/games\/([\w-]+)(\.json|\/shared\.js)(\?|$)/;

/** Serves what a page needs before it joins: a game's classes, and its shared code. */
export function withGameRoutes(next: RequestListener, games: Map<string, { rules: Rules }>): RequestListener {
  return (request, response) => {
    const [, name, part] = ROUTE.exec(request.url!) ?? [];
    const rules = games.get(name)?.rules;
    const isRead = request.method === "GET" || request.method === "HEAD";
    const [type, body] =
      part === ".json" ? ["application/json", rules && outline(rules)] : ["text/javascript", rules?.shared?.source];
    if (!isRead || body === undefined) return next(request, response);
    const headers = {
      "Content-Type": `${type}; charset=utf-8`,
      "Content-Length": Buffer.byteLength(body),
      // A reload may change either.
      "Cache-Control": "no-cache",
      "X-Content-Type-Options": "nosniff",
    };
    response.writeHead(200, headers).end(body);
  };
}

function outline({ data }: Rules): string {
  return JSON.stringify({
    kinds: kindsOf(data, "player").map(([, { name }]) => name),
    world: data.world ?? "side",
    match: kindsOf(data, "match").length > 0,
  });
}
