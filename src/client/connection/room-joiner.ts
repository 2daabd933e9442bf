import { Client, ErrorCode, type Room, type SeatReservation, ServerError } from "@colyseus/sdk";
import { quote } from "../../fsm/internal.js";
import type { Login } from "./login.js";
import { RESUME_PREFIX, TravelCode } from "../../protocol/internal.js";
import { SEAT_GONE } from "./status.js";
import { abandon } from "./socket.js";

/** The first request may go out on a kept-alive connection that is as dead as the socket, so it is not given long. */
const FIRST_REQUEST_MS = 1000;
/** A server may hold a request for 4 s while the room is between processes. */
const MAX_STEP_MS = 5000;
const GONE: unknown[] = [ErrorCode.MATCHMAKE_INVALID_ROOM_ID, ErrorCode.MATCHMAKE_EXPIRED];
const UNAVAILABLE = 503;
/** How often a resume asks again for a room that is between processes. */
const MAX_RESUME_ATTEMPTS = 5;
const RESUME_WAIT_MS = 500;
/** A server may spend 8 s on getting a character back from a room that is being restored. */
const MAX_LOGIN_MS = 15_000;
/** How often a join may be sent on, to a character that keeps travelling. */
const MAX_REDIRECTS = 8;

/** The token that resumes the seat of a room that has just been joined. */
export function resumeTokenOf({ reconnectionToken }: Room): string {
  return reconnectionToken.replace(":", `:${RESUME_PREFIX}`);
}

/**
 * Exposes the room that is being joined, so that a join can be aborted. The SDK's own `reconnect` cannot be, and does
 * not say which of its two steps failed.
 */
class TrackingClient extends Client {
  /** The room whose socket was opened last, joined or not. */
  latest: Room | undefined;

  constructor(
    url: string,
    private readonly login: Login,
  ) {
    super(url);
  }

  protected override createRoom<T>(name: string): Room<unknown, T> {
    const room = super.createRoom<T>(name);
    room.reconnection.enabled = false;
    // The SDK warns of any message that has no listener.
    room.onMessage("shutdown", () => {});
    this.login.listen(room);
    // The SDK would warn of the close that follows, and being sent on is no failure.
    room.onError((code) => code === TravelCode.Elsewhere && (room.connection.events.onclose = undefined));
    this.latest = room;
    return room;
  }
}

/** Runs `step` with a signal that aborts with `outer`, or after `ms`. */
async function withTimeout<T>(outer: AbortSignal, ms: number, step: (signal: AbortSignal) => Promise<T>): Promise<T> {
  outer.throwIfAborted();
  const controller = new AbortController();
  const abort = () => controller.abort();
  const timer = setTimeout(abort, ms);
  outer.addEventListener("abort", abort);
  try {
    return await step(controller.signal);
  } finally {
    clearTimeout(timer);
    outer.removeEventListener("abort", abort);
  }
}

/** Joins a room, and rejoins it through the server's address with the reconnection token. */
export class RoomJoiner {
  private readonly client: TrackingClient;
  /**
   * Reconnection tokens, newest first. A server that missed the last join's acknowledgement knows only the older one.
   */
  private tokens: string[] = [];
  private requestMs = FIRST_REQUEST_MS;
  /** Of the room that was joined last. */
  resumeToken = "";

  constructor(
    url: string,
    authToken: string | undefined,
    readonly login: Login,
    /** The options of each join. */
    private readonly options: object,
  ) {
    this.client = new TrackingClient(url, login);
    if (authToken !== undefined) this.client.auth.token = authToken;
  }

  join(method: "joinOrCreate" | "create" | "joinById", target: string): Promise<Room> {
    const { guestKey } = this.login;
    const joining = this.client[method](target, { ...this.options, ...(guestKey !== undefined && { guestKey }) });
    return this.arrive(joining, new AbortController().signal).catch((error: Error) => {
      // Colyseus's code for this is also one that proxies give, so only the message tells.
      if (/room name .* not defined/.test(error.message))
        error.message = `The server has no game ${quote(target)}. A game is named after its folder.`;
      throw error;
    });
  }

  /** Takes a seat that a room has reserved for this player in another. */
  follow(reservation: SeatReservation, stop: AbortSignal): Promise<Room> {
    return this.arrive(this.openWithin(reservation, stop), stop);
  }

  /** Finds the character again, wherever it is. It is refused if it has been logged in elsewhere since. */
  async logInAgain(game: string, stop: AbortSignal): Promise<Room> {
    const { id: continues, guestKey } = this.login;
    const body = { ...this.options, guestKey, continues };
    const { data } = await withTimeout(stop, MAX_STEP_MS, (signal) =>
      this.client.http.post(`/matchmake/joinOrCreate/${game}`, { body, signal }),
    );
    return this.follow(data as SeatReservation, stop);
  }

  /** Takes a new spectator's seat. Resolves to undefined if the room has ended. */
  async watchAgain(roomId: string, stop: AbortSignal): Promise<Room | undefined> {
    try {
      const { data } = await withTimeout(stop, MAX_STEP_MS, (signal) =>
        this.client.http.post(`/matchmake/joinById/${roomId}`, { body: this.options, signal }),
      );
      return await this.follow(data as SeatReservation, stop);
    } catch (error) {
      if (GONE.includes((error as ServerError).data?.code)) return undefined;
      throw error;
    }
  }

  /** A room that does not have the character refuses the join with a seat in the right one. */
  private async arrive(joining: Promise<Room>, stop: AbortSignal, redirects = 0): Promise<Room> {
    try {
      const room = await joining;
      this.tokens = [room.reconnectionToken];
      this.resumeToken = resumeTokenOf(room);
      return room;
    } catch (error) {
      const { code, message } = error as ServerError;
      if (code !== TravelCode.Elsewhere) throw error;
      if (redirects === MAX_REDIRECTS) throw new ServerError(UNAVAILABLE, "The character could not be caught up with.");
      return this.arrive(this.openWithin(JSON.parse(message), stop), stop, redirects + 1);
    }
  }

  private openWithin(reservation: SeatReservation, stop: AbortSignal): Promise<Room> {
    return withTimeout(stop, MAX_LOGIN_MS, (signal) => this.open(reservation, signal));
  }

  /** Takes the seat of an earlier Game. */
  async resume(token: string): Promise<Room> {
    if (typeof token !== "string" || !/^[\w-]+:[\w.-]+$/.test(token))
      throw new TypeError('The option "resume" takes the resumeToken of an earlier game.');
    this.tokens = [token];
    this.resumeToken = token;
    this.requestMs = MAX_STEP_MS;
    const { signal } = new AbortController();
    for (let attempt = 1; ; attempt++) {
      try {
        const room = await this.rejoin(signal);
        if (!room) throw new ServerError(ErrorCode.MATCHMAKE_EXPIRED, SEAT_GONE);
        // Reconnecting with the resume token would take the seat back from a client that has resumed it since.
        this.tokens = [room.reconnectionToken];
        return room;
      } catch (error) {
        if ((error as ServerError).code !== UNAVAILABLE || attempt === MAX_RESUME_ATTEMPTS) throw error;
        await new Promise((resolve) => setTimeout(resolve, RESUME_WAIT_MS));
      }
    }
  }

  /** One attempt. Resolves to undefined if the server says that the seat is gone, and rejects if it may still be there. */
  async rejoin(stop: AbortSignal): Promise<Room | undefined> {
    for (const token of this.tokens) {
      const reservation = await withTimeout(stop, this.requestMs, (signal) => this.reserve(token, signal));
      if (!reservation) continue;
      const room = await withTimeout(stop, MAX_STEP_MS, (signal) => this.open(reservation, signal));
      this.tokens = [room.reconnectionToken, token];
      this.requestMs = FIRST_REQUEST_MS;
      return room;
    }
    return undefined;
  }

  private async reserve(token: string, signal: AbortSignal): Promise<SeatReservation | undefined> {
    const [roomId, reconnectionToken] = token.split(":");
    try {
      const request = { body: { reconnectionToken }, signal };
      const { data } = await this.client.http.post(`/matchmake/reconnect/${roomId}`, request);
      return { ...(data as SeatReservation), reconnectionToken };
    } catch (error) {
      if (signal.aborted) this.requestMs = Math.min(2 * this.requestMs, MAX_STEP_MS);
      // Read the code from the body, since proxies use the same numbers as HTTP statuses for their own timeouts.
      if (GONE.includes((error as ServerError).data?.code)) return undefined;
      throw error;
    }
  }

  private open(reservation: SeatReservation, signal: AbortSignal): Promise<Room> {
    const joined = this.client.consumeSeatReservation(reservation);
    const room = this.client.latest!;
    signal.addEventListener("abort", () => abandon(room, "The server did not answer."));
    return joined;
  }
}
