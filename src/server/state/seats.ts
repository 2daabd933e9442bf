import { createHash, randomUUID } from "node:crypto";
import { type Client, ClientState, type Room } from "@colyseus/core";
import { countAsBack, countAsJoined, dropUnseenClient, translateTokens } from "../colyseus/private/dropped-seats.js";
import { endStaleSocketsOnReconnect } from "../colyseus/workarounds/stale-socket.js";
import { roomIsMoving } from "./failures.js";

/** What is stored of a seat. It has only hashes of its tokens, so reading it gives nobody the seat. */
export interface SavedSeat {
  id: string;
  tokenHashes: string[];
  auth?: unknown;
}

interface Seat extends SavedSeat {
  /** The reconnection token that Colyseus has for this seat. */
  token: string;
}

/**
 * The reconnection tokens of a room's seats. A client gets a new token with each connection, and until it has
 * acknowledged that one, the token that it came with is valid too.
 */
export class Seats {
  private readonly seats = new Map<string, Seat>();
  /** Clients that came back, with the hash of the token that they showed. */
  private readonly shown = new WeakMap<Client, string>();

  /** While `isMoving`, a client is told to try again, because another process may have newer tokens. */
  constructor(
    private readonly room: Room,
    isMoving: () => boolean,
  ) {
    endStaleSocketsOnReconnect(room);
    const translate = (token: string) => {
      if (isMoving()) throw roomIsMoving();
      const hash = hashOf(token);
      return [...this.seats.values()].find(({ tokenHashes }) => tokenHashes.includes(hash))?.token ?? token;
    };
    translateTokens(room, translate, (client, token) => this.shown.set(client, hashOf(token)));
  }

  /** Call when a client joins or comes back. */
  take(client: Client): void {
    countAsBack(client);
    const { sessionId: id, reconnectionToken: token, auth } = client;
    const shown = this.shown.get(client);
    this.seats.set(id, { id, token, auth, tokenHashes: shown ? [shown, hashOf(token)] : [hashOf(token)] });
  }

  /** Ends a client's old token once it has acknowledged the new one. Call it regularly. */
  confirm(client: Client): void {
    if (client.state === ClientState.JOINED && this.shown.delete(client)) this.take(client);
  }

  /** Keeps a dropped client's seat. */
  hold(client: Client, seconds: number): void {
    const seat = this.seats.get(client.sessionId);
    if (seat) seat.token = client.reconnectionToken;
    if (this.shown.has(client)) countAsJoined(client);
    void this.room.allowReconnection(client, seconds).catch(() => {});
  }

  free(client: Client): void {
    this.seats.delete(client.sessionId);
  }

  save(): SavedSeat[] {
    return Array.from(this.seats.values(), ({ id, tokenHashes, auth }) => ({ id, tokenHashes, auth }));
  }

  /** Call in `onCreate`. The seat starts as that of a dropped client, so the room's `onDrop` is called. */
  restore(saved: SavedSeat): void {
    const token = randomUUID();
    this.seats.set(saved.id, { ...saved, token });
    dropUnseenClient(this.room, { sessionId: saved.id, reconnectionToken: token, auth: saved.auth });
  }
}

function hashOf(token: string): string {
  return createHash("sha256").update(token).digest("base64url");
}
