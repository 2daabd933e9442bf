import type { Game } from "../client/index.js";
import type { Inspection } from "../protocol/internal.js";
import { Inspector } from "./inspect/panel/inspector.js";
import type { Stage } from "./play/render/stage.js";

/** Opens the panel over a player's own connection to a game. Every request carries the admin token. */
export function inspectGame(game: Game, token: string, stage: Stage | undefined): Inspector {
  const inspector = new Inspector({
    request: async (request) => JSON.parse((await game.room.request("admin", { ...request, token })) as string),
    onSelect(entity) {
      if (stage) stage.selected = entity;
    },
    onOpen: (reply) => stage?.intents.useSights(reply.game?.sights),
    remedy:
      "Open the admin address that the server printed. It changes at each start unless TICKSTATE_ADMIN_TOKEN is set.",
  });
  const show = (inspection: Inspection) => {
    if (stage) stage.intents.inspected = inspection.entity;
    inspector.show(inspection);
  };
  const listen = () => game.room.onMessage("inspection", (json: string) => show(JSON.parse(json)));
  listen();
  let { roomId, sessionId } = game.room;
  game.onStatus((status) => {
    if (status !== "playing") return;
    listen();
    // Of what was selected, only the own player is in the next room, and under another id.
    const followed = inspector.selected === sessionId ? game.room.sessionId : undefined;
    void inspector.reopen(game.room.roomId === roomId ? inspector.selected : followed);
    ({ roomId, sessionId } = game.room);
  });
  return inspector;
}
