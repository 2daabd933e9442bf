import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { matchMaker, type Room } from "@colyseus/core";
import type { ListedRoom } from "../protocol/internal.js";
import { isAdmin, refusal } from "../server/internal.js";
import type { InspectedRoom } from "./inspected-room.js";

const MOST_BODY_BYTES = 4096;

type Rooms = WeakMap<Room, InspectedRoom>;

/** Answers what the inspector's page asks, to admins only, and passes the rest on. */
export function withInspectorRoutes(
  next: RequestListener,
  rooms: Rooms,
  adminToken: () => string | undefined,
): RequestListener {
  return (request, response) => {
    const [, route, query] = /^\/(rooms|instances|events|requests)(?:\?(.*))?$/.exec(request.url!) ?? [];
    if (!route) return next(request, response);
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
  if (route === "rooms") return reply(response, 200, await list(rooms));

  const inspected = rooms.get(matchMaker.getLocalRoomById(query.get("room") ?? ""));
  if (!inspected) return reply(response, 404, { error: "This room has closed, or is not inspected in this process." });
  if (route === "events") return inspected.stream(response);
  if (route === "instances") return reply(response, 200, inspected.populations.search(query.get("search") ?? ""));

  if (!(Number(request.headers["content-length"]) <= MOST_BODY_BYTES))
    return reply(response, 413, { error: `A request needs a Content-Length of at most ${MOST_BODY_BYTES}.` });
  reply(response, 200, inspected.handle(query.get("viewer") ?? "", await json(request)));
}

async function list(rooms: Rooms): Promise<ListedRoom[]> {
  const listings = await matchMaker.query({ processId: matchMaker.processId });
  return listings.flatMap(({ roomId }) => {
    const room = rooms.get(matchMaker.getLocalRoomById(roomId))?.room;
    return room ? [{ id: roomId, name: room.roomName, clients: room.clients.length }] : [];
  });
}

function reply(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "Content-Type": "application/json", "Cache-Control": "no-store" });
  response.end(JSON.stringify(body));
}
