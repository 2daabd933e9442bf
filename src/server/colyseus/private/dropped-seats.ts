import { type Client, ClientState, CloseCode, matchMaker, type Room } from "@colyseus/core";
import { wrapMethod } from "../workarounds/wrap-method.js";

interface ConnectionOptions {
  reconnectionToken?: string;
  skipHandshake?: boolean;
}

/**
 * Colyseus keeps a seat only for a client that it has seen. This adds a stand-in client and drops it at once, so that
 * `onDrop` can hold its seat as for any client. Call it in `onCreate`, before setting `maxClients`.
 */
export function dropUnseenClient(room: Room, client: Pick<Client, "sessionId" | "reconnectionToken" | "auth">): void {
  const unseen = { ...client, state: ClientState.JOINED } as Room["clients"][number];
  room.clients.push(unseen);
  room["_listing"].clients++;
  matchMaker.stats.local.ccu++;
  void room["_onLeave"](unseen, CloseCode.ABNORMAL_CLOSURE);
}

/** `allowReconnection` refuses a client that has not acknowledged its join, even if it was only coming back. */
export function countAsJoined(client: Client): void {
  delete (client as { _enqueuedMessages?: unknown })._enqueuedMessages;
}

/** Call first in `onReconnect`. Until that returns, Colyseus takes a client that is cut off to have left for good. */
export function countAsBack(client: Client): void {
  if (client.state === ClientState.RECONNECTING) client.state = ClientState.JOINING;
}

/**
 * Colyseus knows a seat by one token. `translate` is given each token that a client shows, and returns the one that
 * Colyseus knows. `onArrive` is told the one that was shown, as its client connects, and whether that client will go on with
 * the schema that it has. It may throw to refuse the client.
 */
export function translateTokens(
  room: Room,
  translate: (token: string) => string,
  onArrive: (client: Client, token: string, keepsSchema: boolean) => void,
): void {
  const known = (token: unknown) => (typeof token === "string" ? translate(token) : token);
  wrapMethod(room, "checkReconnectionToken", (check, token: unknown) => check(known(token)));
  wrapMethod(room, "hasReservedSeat", (has, sessionId: string, token: unknown) => has(sessionId, known(token)));
  wrapMethod(room, "_onJoin", (join, client: Client, context: unknown, options?: ConnectionOptions) => {
    const token = options?.reconnectionToken;
    if (token) onArrive(client, token, Boolean(options.skipHandshake));
    return join(client, context, { ...options, reconnectionToken: known(token) });
  });
}
