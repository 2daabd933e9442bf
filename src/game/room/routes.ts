import type { RequestListener } from "node:http";
import type { ServedArt } from "../../content/internal.js";
import type { Rules } from "../../world/index.js";
import { outline, type OutlinedGame } from "../description/outline.js";

const ROUTE = /^\/games\/([^/?]+)(\.json|\/[^?]+)(\?|$)/;

type Served = Rules & { art?: ServedArt };

/** Serves what a page needs of a game beside its room: its classes, its shared code and its art. */
export function withGameRoutes(
  next: RequestListener,
  games: Map<string, OutlinedGame & { rules: Served }>,
): RequestListener {
  // A room that is mounted under another name still tells its clients the folder's.
  const keyOf = (name: string) =>
    games.has(name) ? name : [...games].find(([, { rules }]) => encodeURIComponent(rules.data.name) === name)?.[0];
  return async (request, response) => {
    const [, name, part] = ROUTE.exec(request.url!) ?? [];
    const isRead = request.method === "GET" || request.method === "HEAD";
    const key = isRead && name ? keyOf(name) : undefined;
    if (!key) return next(request, response);
    const file = await fileOf(games.get(key)!.rules, part, request.url!, () => outline(games, key, request.url!));
    if (!file) return next(request, response);
    const headers = {
      "Content-Type": file.type,
      "Content-Length": file.bytes.length,
      // An image is named by its hash. A reload may change any of the rest.
      "Cache-Control": file.type.startsWith("image/") ? "max-age=31536000, immutable" : "no-cache",
      "X-Content-Type-Options": "nosniff",
      "Content-Security-Policy": "default-src 'none'; sandbox",
    };
    response.writeHead(200, headers).end(file.bytes);
  };
}

async function fileOf(rules: Served, part: string, url: string, describe: () => Promise<string>) {
  const text = (type: string, body: string) => ({ type: `${type}; charset=utf-8`, bytes: Buffer.from(body) });
  if (part === ".json") return text("application/json", await describe());
  if (part === "/shared.js") return rules.shared && text("text/javascript", rules.shared.source);
  return rules.art?.get(part.slice(1), new URLSearchParams(url.split("?")[1]).get("map") ?? undefined);
}
