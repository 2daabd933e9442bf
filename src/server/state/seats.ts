import { createHash, randomUUID } from "node:crypto";
import { type Client, ClientState, CloseCode, type Room, ServerError } from "@colyseus/core";
import { countAsBack, countAsJoined, dropUnseenClient, translateTokens } from "../colyseus/private/dropped-seats.js";
import { endStaleSocketsOnReconnect } from "../colyseus/workarounds/rooms/stale-socket.js";
import { roomIsMoving } from "./failures.js";

const RESUMED = "This player has been resumed somewhere else.";
const UPGRADED = "The server has been upgraded. Reconnect with client.reconnect(), which fetches the new schema.";

/** What is stored of a seat. It has only hashes of its tokens, so reading it gives nobody the seat. */
export interface SavedSeat {
  id: string;
  tokenHashes: string[];
  /** Of the token that resumes the seat. */
  resumeHash?: string;
  auth?: unknown;
  /** The version of the wire's schema that its client was given. Absent for version 1. */
  schemaVersion?: number;
}

interface ShownToken {
  hash: string;
  resumes: boolean;
}

interface Seat extends SavedSeat {
  /** The reconnection token that Colyseus has for this seat. */
  token: string;
}

/**
 * The reconnection tokens of a room's seats. A client gets a new token with each connection, and until it has
 * acknowledged that one, the token that it came with is valid too. The first token also resumes the seat for as long
 * as that lasts, which ends the client that had it.
 */
export class Seats {
  private readonly seats = new Map<string, Seat>();
  /** Clients that came back, with the token that they showed. */
  private readonly shown = new WeakMap<Client, ShownToken>();
  private readonly replaced = new WeakSet<Client>();

  /**
   * A token that starts with `resumePrefix` resumes its seat. While `isMoving`, a client is told to try again, because
   * another process may have newer tokens.
   */
  constructor(
    private readonly room: Room,
    resumePrefix: string,
    private readonly schemaVersion: number,
    isMoving: () => boolean,
  ) {
    endStaleSocketsOnReconnect(room);
    const translate = (token: string) => {
      if (isMoving()) throw roomIsMoving();
      const { hash, resumes } = readToken(token, resumePrefix);
      const seat = [...this.seats.values()].find(
        ({ tokenHashes, resumeHash }) => tokenHashes.includes(hash) || (resumes && resumeHash === hash),
      );
      if (seat && resumes) this.endClientOf(seat);
      return seat?.token ?? token;
    };
    translateTokens(room, translate, (client, token, keepsSchema) => {
      const seat = this.seats.get(client.sessionId);
      // It would misread every patch. Its seat is still held.
      if (seat && keepsSchema && seat.schemaVersion !== schemaVersion)
        throw new ServerError(CloseCode.FAILED_TO_RECONNECT, UPGRADED);
      this.shown.set(client, readToken(token, resumePrefix));
    });
  }

  /** Colyseus goes on to drop the client, but with a code that would have it reconnect. */
  private endClientOf({ id }: Seat): void {
    const client = this.room.clients.getById(id);
    if (!client) return;
    this.replaced.add(client);
    client.leave(CloseCode.CONSENTED, RESUMED);
  }

  /** Call when a client joins or comes back. */
  take(client: Client): void {
    countAsBack(client);
    const { sessionId: id, reconnectionToken: token, auth } = client;
    const shown = this.shown.get(client);
    const hash = hashOf(token);
    const resumeHash = shown?.resumes ? shown.hash : (this.seats.get(id)?.resumeHash ?? hash);
    const tokenHashes = shown && !shown.resumes ? [shown.hash, hash] : [hash];
    this.seats.set(id, { id, token, auth, tokenHashes, resumeHash, schemaVersion: this.schemaVersion });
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
    // The client that resumes needs time to connect, however briefly seats are held.
    const minSeconds = this.replaced.has(client) ? this.room.seatReservationTimeout : 0;
    void this.room.allowReconnection(client, Math.max(seconds, minSeconds)).catch(() => {});
  }

  free(client: Client): void {
    this.seats.delete(client.sessionId);
  }

  save(): SavedSeat[] {
    return Array.from(this.seats.values(), ({ id, tokenHashes, resumeHash, auth, schemaVersion }) => ({
      id,
      tokenHashes,
      resumeHash,
      auth,
      schemaVersion,
    }));
  }

  /** Call in `onCreate`. The seat starts as that of a dropped client, so the room's `onDrop` is called. */
  restore(saved: SavedSeat): void {
    const token = randomUUID();
    this.seats.set(saved.id, { ...saved, token });
    dropUnseenClient(this.room, { sessionId: saved.id, reconnectionToken: token, auth: saved.auth });
  }
}

function readToken(token: string, resumePrefix: string): ShownToken {
  const resumes = token.startsWith(resumePrefix);
  return { hash: hashOf(resumes ? token.slice(resumePrefix.length) : token), resumes };
}

function hashOf(token: string): string {
  return createHash("sha256").update(token).digest("base64url");
}
