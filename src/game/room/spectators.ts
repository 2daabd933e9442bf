import { type Client, CloseCode, type Room, ServerError } from "@colyseus/core";
import { z } from "zod";
import { ROOM_IS_MOVING, WATCH_MESSAGE } from "../../protocol/internal.js";
import {
  divertInputs,
  FORBIDDEN,
  SeatLimits,
  type SpectatorRefusal,
  SpectatorSeats,
  UNAVAILABLE,
} from "../../server/internal.js";
import type { Camera } from "../replication/camera.js";
import { admit } from "./hooks.js";
import type { Session } from "./session.js";

const DEFAULT_MAX_SPECTATORS = 16;

const watched = z.union([
  z.strictObject({ follow: z.string().max(64) }),
  z.strictObject({ x: z.number(), y: z.number() }),
]);

/** The clients that watch a room. The world knows nothing of them, so they are in no recording and no store. */
export class Spectators {
  private readonly seats: SpectatorSeats;
  /** By session id. */
  private readonly admitted = new Map<string, { camera: Camera; limits: SeatLimits }>();
  private isClosed = false;

  constructor(
    room: Room,
    private readonly session: Session,
  ) {
    this.seats = new SpectatorSeats(room, {
      refuse: (seats) => this.refuse(seats),
      onLeave: (client) => this.leave(client),
    });
    room.onMessage(WATCH_MESSAGE, (client, message: unknown) => this.watch(client, message));
  }

  get isWatchable(): boolean {
    return !this.session.isPrivate && this.max > 0;
  }

  private get max(): number {
    return this.session.rules.data.maxSpectators ?? DEFAULT_MAX_SPECTATORS;
  }

  has({ sessionId }: Client): boolean {
    return this.seats.has(sessionId);
  }

  limitsOf({ sessionId }: Client): SeatLimits | undefined {
    return this.admitted.get(sessionId)?.limits;
  }

  /** Throws if the game's `onJoin` refuses. */
  async join(client: Client, given: unknown): Promise<void> {
    const { session } = this;
    this.seats.take(client);
    divertInputs(client, { read: () => true });
    await session.ready;
    // The hook has no use for a character's secret, and might log it.
    await admit(session.rules, client.auth, { ...Object(given), guestKey: undefined });
    if (this.isClosed || !this.has(client)) throw new ServerError(UNAVAILABLE, "The room has stopped.");
    const camera = session.projection.addSpectator(client.sessionId);
    this.admitted.set(client.sessionId, { camera, limits: new SeatLimits() });
    session.serializer.spectators.add(client);
  }

  /** Call when the room closes. Those of a room that has moved come back by themselves. */
  close(hasMoved: boolean, reason = "The room has ended."): void {
    if (this.isClosed) return;
    this.isClosed = true;
    for (const client of this.session.serializer.spectators) {
      if (hasMoved) client.leave(CloseCode.MAY_TRY_RECONNECT, ROOM_IS_MOVING);
      else client.leave(CloseCode.CONSENTED, reason);
    }
  }

  private refuse(seats: number): SpectatorRefusal | undefined {
    if (this.session.isPrivate) return { code: FORBIDDEN, message: "This room is private." };
    if (this.max === 0) return { code: FORBIDDEN, message: "This game has no spectators." };
    if (seats < this.max) return undefined;
    return {
      code: UNAVAILABLE,
      message: `The room has all the spectators that it takes (maxSpectators: ${this.max}).`,
    };
  }

  private watch(client: Client, message: unknown): { error?: string } {
    const spectator = this.admitted.get(client.sessionId);
    if (!spectator) return { error: "Only a spectator has a camera." };
    const error = spectator.limits.refuseCommand();
    if (error) return { error };
    const { data } = watched.safeParse(message);
    if (!data) return { error: "Give { follow } with a player's id, or { x, y } with finite numbers." };
    spectator.camera.watch(data);
    return {};
  }

  private leave(client: Client): void {
    this.admitted.delete(client.sessionId);
    this.session.serializer.spectators.delete(client);
    this.session.projection.removeSpectator(client.sessionId);
  }
}
