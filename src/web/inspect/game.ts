import type { Room } from "@colyseus/sdk";
import type { RoomStatus } from "../../protocol/internal.js";
import { Inspector } from "./inspector.js";

/** Opens the panel over a player's own connection to a game. Every request carries the admin token. */
export function inspectGame(room: Room, kinds: { name: string; role: string }[], token: string): Inspector {
  const inspector = new Inspector({
    status: () => room.state as RoomStatus,
    request: async (request) => JSON.parse((await room.request("admin", { ...request, token })) as string),
    canPause: true,
    spawnable: kinds.filter(({ role }) => role === "npc").map(({ name }) => name),
    hasMatch: kinds.some(({ role }) => role === "match"),
    remedy:
      "Open the admin address that the server printed. It changes at each start unless TICKSTATE_ADMIN_TOKEN is set.",
  });
  room.onMessage("inspection", (json: string) => inspector.show(JSON.parse(json)));
  room.onReconnect(() => void inspector.reopen());
  return inspector;
}
