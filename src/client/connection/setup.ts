import type { Room } from "@colyseus/sdk";
import type { Code } from "../../fsm/index.js";
import type { GameInfo } from "./game-info.js";

/**
 * The exports of a game's `shared` module, or a function that loads them. `version` changes whenever that code does.
 */
export type SharedCode = Code | ((version: string, game: string) => Promise<Code>);

/** One revision of a game, with the shared code that goes with it. */
export interface Setup {
  info: GameInfo;
  code?: Code;
}

export async function fetchSetup(room: Room, code?: SharedCode): Promise<Setup> {
  return loadSetup(await fetchInfo(room), code);
}

/** The room is not that of a game folder, so asking again is of no use. */
export class NotAGameError extends Error {
  constructor({ name }: Room) {
    super(
      `The room "${name}" is not that of a Tickstate game folder, which connect() and attach() need. ` +
        "Join a hand-written room with @colyseus/sdk alone.",
    );
  }
}

export async function fetchInfo(room: Room): Promise<GameInfo> {
  const answer = await room.request("game").catch((error: Error) => {
    throw error.name === "no_handler" ? new NotAGameError(room) : error;
  });
  if (typeof answer !== "string" || !answer.startsWith("{")) throw new NotAGameError(room);
  return JSON.parse(answer);
}

export async function loadSetup(info: GameInfo, code?: SharedCode): Promise<Setup> {
  const version = info.sharedVersion;
  if (version === undefined) return { info };
  const exports: Code & { default?: Code } = (typeof code === "function" ? await code(version, info.name) : code) ?? {};
  // As on the server, a module may put it all in its default export.
  return { info, code: { ...exports.default, ...exports } };
}
