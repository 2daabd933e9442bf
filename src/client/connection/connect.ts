import { CloseCode, ErrorCode, type Room, type ServerError } from "@colyseus/sdk";
import { quote } from "../../fsm/internal.js";
import type { GameState, TypedRules } from "../../protocol/index.js";
import type { AnyRules, TypesOf } from "../types.js";
import { Game, type Connection } from "../game.js";
import { TravelCode } from "../../protocol/internal.js";
import { Login } from "./login.js";
import { RoomJoiner } from "./room-joiner.js";
import { fetchInfo, loadSetup, NotAGameError, type Setup, type SharedCode } from "./setup.js";
import { abandon, abandonWhenSilent, leaveRoom } from "./socket.js";
import { describeClose, SEAT_GONE, StatusSignal } from "./status.js";
import { Viewpoint } from "./viewpoint.js";

/**
 * The options of `connect`. Any that is not listed here goes to the server with the join, such as `name` and `kind`.
 */
export interface ConnectOptions {
  /** Joins this room, whatever its game. */
  roomId?: string;
  /** @internal What `spectate` sends. */
  spectate?: boolean;
  /** Opens a new room, even if another has a free seat. */
  create?: boolean;
  /**
   * The `resumeToken` of an earlier Game, whose seat this one takes. That Game ends. If the seat is gone, `connect`
   * rejects with an error whose `code` is 524.
   */
  resume?: string;
  /** The player's token, for a server that asks for one. */
  authToken?: string;
  /**
   * The `guestKey` of an earlier Game, whose character this one plays. If no character has it, `connect` rejects with
   * an error whose `code` is 4303.
   */
  guestKey?: string;
  /**
   * The game's shared code, for prediction. A function that loads it is called again for each connection and reload.
   */
  code?: SharedCode;
  /** Goes to the server as an option of the join. */
  [joinOption: string]: unknown;
}

const OWN_OPTIONS = ["roomId", "create", "resume", "authToken", "guestKey", "code"];
/** How long to keep reconnecting if the connection drops before the server has described the game. */
const DEFAULT_RECONNECT_SECONDS = 20;
const FIRST_WAIT_MS = 100;
const MAX_WAIT_MS = 1000;
const FINAL_CODES: number[] = [CloseCode.CONSENTED, CloseCode.SERVER_SHUTDOWN, TravelCode.TakenOver];
/** A login that is refused with one of these would be refused again. */
const FINAL_REFUSALS: unknown[] = [
  401,
  403,
  ErrorCode.AUTH_FAILED,
  TravelCode.TakenOver,
  TravelCode.UnknownGuest,
  TravelCode.Damaged,
];

/**
 * Joins a room of `game`, and resolves once the own player is known. The Game outlives its socket: it finds its room
 * again through `url`, on whichever process has it, and follows its player from map to map.
 * `connect<typeof rules>` gives the Game that game's types.
 * ```ts
 * const game = await connect("http://127.0.0.1:2567", "raid", { name: "Ada" });
 * game.onStatus((status, reason) => console.log(status, reason));
 * ```
 */
export async function connect<Rules extends TypedRules = AnyRules>(
  url: string,
  game: string,
  options: ConnectOptions & { kind?: TypesOf<Rules>["class"] } = {},
): Promise<Game<Rules>> {
  const { roomId, create, resume, authToken, guestKey, code, ...joinOptions } = options;
  warnOfMiscased(joinOptions);
  if (typeof url === "string" && !/^(\/|(http|ws)s?:\/\/)/i.test(url))
    throw new TypeError(`Give an address such as http://127.0.0.1:2567, and not ${quote(url)}.`);
  if (!game && roomId === undefined && resume === undefined)
    throw new TypeError('connect needs the name of a game, as in connect(url, "arena").');
  if (code !== undefined && typeof code !== "object" && typeof code !== "function")
    throw new TypeError('The option "code" is for the shared code of the game. Give a join option another name.');
  if (roomId !== undefined && create) throw new TypeError('Give either "roomId" or "create", and not both.');
  if (resume !== undefined && (roomId !== undefined || create))
    throw new TypeError('The option "resume" names its own room, so give neither "roomId" nor "create" with it.');
  const viewpoint = options.spectate === true ? new Viewpoint() : undefined;
  if (viewpoint && roomId === undefined) throw new TypeError('The option "spectate" needs the "roomId" to watch.');
  const joiner = new RoomJoiner(url, authToken, new Login(guestKey), joinOptions);
  const method = roomId !== undefined ? "joinById" : create ? "create" : "joinOrCreate";
  const room = await (resume === undefined ? joiner.join(method, roomId ?? game) : joiner.resume(resume));
  return new Promise((resolve, reject) => {
    const connection = new ReconnectingConnection(joiner, room, code, viewpoint, resolve);
    connection.status.listen((status, reason) => {
      if (status === "ended") reject(new Error(`The room was left before the player was known: ${reason}`));
    });
    connection.run().catch(reject);
  });
}

/** A game may have any join option, so none is refused. */
function warnOfMiscased(joinOptions: object): void {
  for (const key of Object.keys(joinOptions)) {
    const meant = OWN_OPTIONS.find((own) => own.toLowerCase() === key.toLowerCase());
    if (meant) console.warn(`Tickstate: ${quote(key)} goes to the server as a join option. Did you mean "${meant}"?`);
  }
}

/** Reconnects a Game whenever its socket closes, until its seat is gone. */
class ReconnectingConnection implements Connection {
  readonly status = new StatusSignal();
  private readonly stop = new AbortController();
  private game: Game | undefined;
  /** Attempts since the last connection that lasted. */
  private attempts = 0;
  private deadline: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly joiner: RoomJoiner,
    private room: Room,
    readonly code: SharedCode | undefined,
    readonly viewpoint: Viewpoint | undefined,
    private readonly onReady: (game: Game) => void,
  ) {
    this.status.listen((status) => {
      clearTimeout(this.deadline);
      if (status === "reconnecting" || status === "travelling") this.startDeadline();
      if (status === "ended") this.stop.abort();
    });
  }

  get resumeToken(): string {
    return this.joiner.resumeToken;
  }

  get login(): Login {
    return this.joiner.login;
  }

  leave(): Promise<void> {
    return leaveRoom(this.room);
  }

  async run(): Promise<void> {
    for (;;) {
      const joinedAt = performance.now();
      const { code, reason } = await this.play(this.room);
      const hasLeft = code === TravelCode.Left || this.login.next !== undefined;
      if (FINAL_CODES.includes(code)) this.status.set("ended", describeClose(code, reason));
      else if (hasLeft) this.status.set("travelling");
      else this.status.set("reconnecting", describeClose(code, reason));
      // The backoff is reset only by a connection that lasted, so a client that is dropped at once keeps backing off.
      if (hasLeft || performance.now() - joinedAt > MAX_WAIT_MS) this.attempts = 0;
      // A room that has closed over an error is not entered again.
      const isExplained = code === CloseCode.WITH_ERROR && !!reason;
      const room = hasLeft
        ? await this.follow()
        : ((await this.rejoin()) ?? (isExplained ? undefined : await this.logInAgain()));
      if (!room) return this.status.set("ended", isExplained ? reason : SEAT_GONE);
      this.room = room;
    }
  }

  /** Resolves when the socket has closed. */
  private play(room: Room): Promise<{ code: number; reason?: string }> {
    return new Promise((resolve, reject) => {
      room.onLeave((code, reason) => resolve({ code, reason }));
      if (this.stop.signal.aborted) return void leaveRoom(room);
      this.prepare(room).catch((error: Error) => {
        reject(error);
        void leaveRoom(room);
      });
    });
  }

  private async prepare(room: Room): Promise<void> {
    this.viewpoint?.use(room);
    // A large map may delay the patches behind it, so the check for silence starts only after it has arrived.
    const info = await fetchInfo(room).catch((error: unknown) => {
      if (error instanceof NotAGameError) throw error;
    });
    if (!room.connection.isOpen) return;
    if (!info) return abandon(room, "The server did not describe the game.");
    abandonWhenSilent(room, info);
    const setup = await loadSetup(info, this.code).catch((error: Error): Setup => {
      if (!this.game) throw error;
      console.warn(`Tickstate: the shared code could not be loaded. ${error.message}`);
      return { info };
    });
    room.onStateChange(() => this.onPatch(room, setup));
  }

  private onPatch(room: Room, setup: Setup): void {
    // A connection's first state has nobody in view, and would empty the Game's maps for a moment.
    const hasView = this.viewpoint || (room.state as GameState).entities?.has(room.sessionId);
    if (this.stop.signal.aborted || !hasView) return;
    if (this.game?.room !== room) {
      if (this.game) this.game.useRoom(room, setup);
      else this.game = new Game(room, setup, this);
      this.game.onPatch();
      this.status.set("playing");
    } else this.game.onPatch();
    if (this.game.isReady) this.onReady(this.game);
  }

  /** Resolves to undefined if the seat is gone or the game has ended. */
  private rejoin(): Promise<Room | undefined> {
    if (this.viewpoint) return this.watchAgain();
    // Only the server's answer that the seat is gone is final.
    return this.retry((signal) => this.joiner.rejoin(signal));
  }

  /** No seat is held for a spectator, so it asks for a new one. */
  private watchAgain(): Promise<Room | undefined> {
    return this.retryUnlessRefused((signal) => this.joiner.watchAgain(this.room.roomId, signal));
  }

  private async follow(): Promise<Room | undefined> {
    const { next } = this.login;
    this.login.next = undefined;
    const room = next && (await this.joiner.follow(next, this.stop.signal).catch(() => undefined));
    return room ?? this.logInAgain();
  }

  /** A character outlives its seat. */
  private async logInAgain(): Promise<Room | undefined> {
    if (this.login.id === undefined) return undefined;
    this.attempts = 0;
    return this.retryUnlessRefused((signal) => this.joiner.logInAgain(this.room.name, signal));
  }

  private retryUnlessRefused(attempt: (signal: AbortSignal) => Promise<Room | undefined>): Promise<Room | undefined> {
    return this.retry((signal) =>
      attempt(signal).catch((error: ServerError) => {
        if (FINAL_REFUSALS.includes(error.code)) this.status.set("ended", error.message);
        throw error;
      }),
    );
  }

  /** Tries again after any failure, until the game has ended. */
  private async retry(attempt: (signal: AbortSignal) => Promise<Room | undefined>): Promise<Room | undefined> {
    const { signal } = this.stop;
    while (!signal.aborted) {
      if (this.attempts > 0) await sleep(backoff(this.attempts), signal);
      this.attempts++;
      try {
        return await attempt(signal);
      } catch {
        continue;
      }
    }
    return undefined;
  }

  private startDeadline(): void {
    const { kept, reconnectSeconds = DEFAULT_RECONNECT_SECONDS } = this.game?.info ?? {};
    // A kept room's seats do not expire while no process has the room, so the client cannot know a deadline.
    if (kept) return;
    this.deadline = setTimeout(() => {
      this.status.set("ended", `The server could not be reached for ${reconnectSeconds} s.`);
      void this.leave();
    }, reconnectSeconds * 1000);
  }
}

/** With jitter, so that the clients of a process that stopped do not all come back at once. */
function backoff(attempts: number): number {
  return Math.min(MAX_WAIT_MS, FIRST_WAIT_MS * 2 ** (attempts - 1)) * (0.5 + Math.random() / 2);
}

/** Resolves early if `signal` aborts. */
function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal.addEventListener("abort", wake);
  });
}
