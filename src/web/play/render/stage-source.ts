import type { Game } from "../../../client/index.js";
import type { GameInfo } from "../../../client/internal.js";
import type { GameState } from "../../../protocol/index.js";

/** What the stage needs to know of a room, whether it draws for a player or for one who only watches. */
export interface StageSource {
  readonly info: GameInfo;
  readonly me?: { id: string; kind: string };
  /** The relative URL of the game's page, under which its art is served. Absent if it has no page. */
  readonly page?: string;
  /** The first leaf of the kind's machine. */
  firstStateOf(kind: string): string | undefined;
}

export function stageSourceOf(game: Game): StageSource {
  return {
    page: "",
    get info() {
      return game.info;
    },
    get me() {
      return game.me;
    },
    firstStateOf: (kind) => (game.room.state as GameState).kinds.find(({ name }) => name === kind)?.states[0],
  };
}
