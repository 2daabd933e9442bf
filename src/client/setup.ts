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
  const version = info.sharedVersion;
  if (version === undefined) return { info };
  const exports: Code & { default?: Code } = (typeof code === "function" ? await code(version) : code) ?? {};
  // As on the server, a module may put it all in its default export.
  return { info, code: { ...exports.default, ...exports } };
}
