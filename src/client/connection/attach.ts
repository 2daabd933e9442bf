import type { Room } from "@colyseus/sdk";
import { checkOptions } from "../../fsm/internal.js";
import type { TypedRules } from "../../protocol/index.js";
import type { AnyRules } from "../types.js";
import { Game, type Connection } from "../game.js";
import { attached } from "./attached.js";
import { Login } from "./login.js";
import { resumeTokenOf } from "./room-joiner.js";
import { fetchSetup, type SharedCode } from "./setup.js";
import { leaveRoom, retryAfterRefusals } from "./socket.js";
import { describeClose, StatusSignal } from "./status.js";

/** The options of `attach`. */
export interface AttachOptions {
  /** The game's shared code, for prediction. A function that loads it is called again after each reload. */
  code?: SharedCode;
}

/**
 * Makes a Game of a room that was joined with `@colyseus/sdk`, and resolves once the own player is known. It sends no
 * input by itself. `attach<typeof rules>` gives the Game that game's types.
 * ```ts
 * const game = await attach(await new Client(url).joinOrCreate("arena"));
 * game.send({ moveX: 1, jump: true });
 * ```
 */
export function attach<Rules extends TypedRules = AnyRules>(
  room: Room,
  options: AttachOptions = {},
): Promise<Game<Rules>> {
  // The copy lets this be given to an array's `map`, which passes an index.
  checkOptions("attach", { ...options }, { code: true });
  // Two games on one room would each number the frames, and both mispredict.
  if (!attached.has(room)) attached.set(room, start(room, options.code));
  return attached.get(room)!;
}

function start(room: Room, code?: SharedCode): Promise<Game> {
  // By default the SDK gives up on a connection that drops in its first five seconds.
  room.reconnection.minUptime = 0;
  retryAfterRefusals(room);
  // The SDK warns of any message that has no listener.
  room.onMessage("shutdown", () => {});
  const connection = sdkConnection(room, code);
  return new Promise((resolve, reject) => {
    room.onLeave((code, reason) =>
      reject(new Error(`The room was left before the player was known: ${reason || code}`)),
    );
    fetchSetup(room, code)
      .then((setup) => {
        const game = new Game(room, setup, connection);
        room.onStateChange(() => {
          game.onPatch();
          if (game.isReady) resolve(game);
        });
      })
      .catch(reject);
  });
}

/** Leaves reconnecting to the SDK, which goes back to the same process only, and follows no travel. */
function sdkConnection(room: Room, code?: SharedCode): Connection {
  const status = new StatusSignal();
  room.onDrop((code, reason) => room.reconnection.enabled && status.set("reconnecting", describeClose(code, reason)));
  room.onLeave((code, reason) => status.set("ended", describeClose(code, reason)));
  room.onReconnect(() => {
    // A retry that the SDK scheduled before `leave` cannot be cancelled, so leave again once it has acknowledged the
    // join.
    if (status.value === "ended") queueMicrotask(() => void leaveRoom(room));
    else status.set("playing");
  });
  const login = new Login();
  login.listen(room);
  return { status, code, login, resumeToken: resumeTokenOf(room), leave: () => leaveRoom(room) };
}
