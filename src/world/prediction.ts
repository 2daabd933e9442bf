import type { WorldContext } from "./context.js";
import { Paths } from "./navigation/paths.js";
import { pastRules } from "./past/rules.js";
import { placesByName } from "./entities/placement.js";
import type { GameData } from "./rules.js";
import { Space } from "./movement/space.js";
import { teamNames } from "./match/teams.js";
import { Atlas } from "./terrain/atlas.js";

type Setting = Omit<GameData, "kinds" | "outline"> & { copies: number };

/** The world of a player that is alone in it. What it does to others is left to the server. */
export function predictionContext(game: Setting, onTeleport: () => void): WorldContext {
  const space = new Space(game, game.copies);
  return {
    tickRate: game.tickRate,
    isPrediction: true,
    past: pastRules(),
    space,
    spawns: game.spawns,
    teams: teamNames(game),
    groups: new Set(),
    others: undefined,
    places: placesByName(game),
    atlas: new Atlas(space.terrain, game.places),
    sharedActions: new Set(),
    enqueue() {},
    report(_ref, change) {
      if (change === "teleported") onTeleport();
    },
    lagOf: () => 0,
    byRef: () => undefined,
    near: () => [],
    paths: new Paths(),
    hasPointer: Boolean(game.pointer),
    isPlayer: () => false,
    secret: undefined,
    names: undefined,
    startFor: () => undefined,
    keepTarget() {},
    resolveTarget() {},
    startTask() {},
  };
}
