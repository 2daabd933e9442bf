import type { Game } from "../client/index.js";
import { Inspector } from "./inspect/panel/inspector.js";

/** Opens the panel over a player's own connection to a game. Every request carries the admin token. */
export function inspectGame(game: Game, token: string, onSelect?: (entity: string | undefined) => void): Inspector {
  const inspector = new Inspector({
    request: async (request) => JSON.parse((await game.room.request("admin", { ...request, token })) as string),
    onSelect,
    remedy:
      "Open the admin address that the server printed. It changes at each start unless TICKSTATE_ADMIN_TOKEN is set.",
  });
  const listen = () => game.room.onMessage("inspection", (json: string) => inspector.show(JSON.parse(json)));
  listen();
  game.onStatus((status) => {
    if (status !== "playing") return;
    listen();
    void inspector.reopen();
  });
  return inspector;
}
