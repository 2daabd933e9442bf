import type { RequestListener } from "node:http";
import { fileURLToPath } from "node:url";
import { withGameRoutes } from "../src/game/index.js";
import { withPage } from "../src/server/internal.js";
import type { HostedGame } from "./hosted-game.js";

/** The folder of the built page. */
export const PAGE = fileURLToPath(new URL("../page", import.meta.url));

/** The routes of the page for these games, when it is mounted at `path`. */
export function withGamePage(next: RequestListener, games: Map<string, HostedGame>, path: string): RequestListener {
  return withListing(withGameRoutes(withPage(next, PAGE), games), [...games.keys()], path);
}

/** Tells the page which rooms it can join, and the way from its path to the server's root. */
function withListing(next: RequestListener, names: string[], path: string): RequestListener {
  const root = `./${"../".repeat(path.split("/").filter(Boolean).length)}`;
  return (request, response) => {
    if (request.method !== "GET" || request.url !== "/games") return next(request, response);
    response.writeHead(200, { "Content-Type": "application/json", "Tickstate-Root": root }).end(JSON.stringify(names));
  };
}
