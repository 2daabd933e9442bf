import type { Room } from "@colyseus/sdk";
import type { Code } from "../fsm/index.js";
import type { GameInfo } from "./handshake.js";

/** `version` differs whenever the server's shared code does. */
export type SharedCode = Code | ((version: string) => Promise<Code>);

/** One revision of a game, with the shared code that goes with it. */
export interface Setup {
  info: GameInfo;
  code?: Code;
}

export async function fetchSetup(room: Room, code?: SharedCode): Promise<Setup> {
  const info: GameInfo = JSON.parse((await room.request("game")) as string);
  if (typeof code !== "function") return { info, code };
  return { info, code: info.sharedVersion === undefined ? undefined : await code(info.sharedVersion) };
}
