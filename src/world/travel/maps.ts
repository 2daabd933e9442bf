import type { GameMap, Rules } from "../rules.js";

/** The map of this name, or with none the first. Undefined if the game has no such map. */
export function mapOf(game: Rules, name: string | undefined): GameMap | undefined {
  const wanted = name ?? game.data.mapName;
  return game.maps?.get(wanted!) ?? (wanted === game.data.mapName ? { rules: game } : undefined);
}

/** The machines by which a room goes on after the game has changed. If its map is gone, they are the first map's. */
export function rulesForRoom(game: Rules, mapName: string | undefined): Rules {
  return mapOf(game, mapName)?.rules ?? game;
}
