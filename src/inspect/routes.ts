import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import type { ListedRoom } from "../protocol/internal.js";
import { isAdmin, refusal, withPage } from "../server/internal.js";
import type { Viewers } from "./viewers.js";

const PAGE = fileURLToPath(new URL("../../inspector", import.meta.url));
const MAX_BODY_BYTES = 16_384;

export interface Rooms {
  list(): Promise<ListedRoom[]>;
  viewersOf(room: string): Viewers | undefined;
}

/** Serves the inspector's page, answers what it asks to admins only, and passes the rest on. */
export function withInspectorRoutes(
  next: RequestListener,
  rooms: Rooms,
  adminToken: () => string | undefined,
): RequestListener {
  const page = withPage(next, PAGE);
  return (request, response) => {
    const [, route, query] = /^\/(rooms|events|requests)(?:\?(.*))?$/.exec(request.url!) ?? [];
    if (!route) return page(request, response);
    const token = adminToken();
    if (!isAdmin(request, token)) {
      const message = token
        ? "This needs the admin token."
        : "The inspector is closed, because the server has no admin token. Set TICKSTATE_ADMIN_TOKEN.";
      return reply(response, 401, { error: refusal("admin", message) });
    }
    answer(route, new URLSearchParams(query), request, response, rooms).catch((error: unknown) =>
      reply(response, 400, { error: error instanceof Error ? error.message : String(error) }),
    );
  };
}

async function answer(
  route: string,
  query: URLSearchParams,
  request: IncomingMessage,
  response: ServerResponse,
  rooms: Rooms,
): Promise<void> {
  const method = route === "requests" ? "POST" : "GET";
  if (request.method !== method) return reply(response, 405, { error: `This route takes ${method}.` });
  if (route === "rooms") return reply(response, 200, await rooms.list());

  const viewers = rooms.viewersOf(query.get("room") ?? "");
  if (!viewers) return reply(response, 404, { error: "This room has closed, or is not inspected in this process." });
  if (route === "events") return viewers.stream(response);

  if (!(Number(request.headers["content-length"]) <= MAX_BODY_BYTES))
    return reply(response, 413, { error: `A request needs a Content-Length of at most ${MAX_BODY_BYTES}.` });
  reply(response, 200, await viewers.handle(query.get("viewer") ?? "", await json(request)));
}

function reply(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "Content-Type": "application/json", "Cache-Control": "no-store" });
  response.end(JSON.stringify(body));
}
