import { setImmediate as nextTurn } from "node:timers/promises";
import type { Server } from "@colyseus/core";
import { type Game, loadGame } from "../src/content/index.js";
import { saveTuning, startingOn } from "../src/content/internal.js";
import { formatProblem } from "../src/fsm/internal.js";
import { watchGame } from "../src/game/index.js";
import { httpServerOf, log } from "../src/server/internal.js";
import type { HostedGame } from "./hosted-game.js";

/** A hosted game that came from a folder. */
export interface LoadedGame extends HostedGame {
  readonly folder: string;
  /** On which new players start, in place of the first. */
  readonly map?: string;
  rules: Game;
}

/** Loads a folder, and logs its warnings. */
export async function loadHostedGame(folder: string, map?: string): Promise<LoadedGame> {
  const rules = startingOn(await loadGame(folder), map);
  const warnings = rules.warnings.map(formatProblem);
  for (const warning of warnings) log.warn("%s", warning);
  return { folder, map, rules, problems: [], warnings, sessions: new Set() };
}

/** Gives the games' rooms each file as it is saved, and lets the inspector save tuning, until the server closes. */
export async function reloadOnChange(server: Server, games: LoadedGame[]): Promise<void> {
  const http = await httpServerOf(server);
  for (const game of games) {
    game.saveTuning = (kind, values) => saveTuning(game.folder, kind, values, rulesIn(games));
    const watcher = await watchGame(game.folder, game.rules, {
      onLoad: (loaded) => reload(game, loaded),
      onError: (error) => report(game, error),
    });
    http?.once("close", () => void watcher.close());
  }
}

/** The rules of new rooms, and of each running room. */
function rulesIn(games: HostedGame[]): HostedGame["rules"][] {
  return games.flatMap((game) => [game, ...game.sessions].map(({ rules }) => rules));
}

async function reload(game: LoadedGame, loaded: Game): Promise<void> {
  const warnings = loaded.warnings.map(formatProblem);
  game.rules = startingOn(loaded, game.map);
  game.problems = [];
  game.warnings = warnings;
  for (const warning of warnings) log.warn("%s", warning);
  // One room at a time, so that the others keep ticking.
  for (const session of [...game.sessions]) {
    await session.redefine(game.rules).catch((error: Error) => report(game, error));
    await nextTurn();
  }
  const isAnyOutdated = [...game.sessions].some(({ isOutdated }) => isOutdated);
  const message = isAnyOutdated ? "Reloaded. The map and settings reach new rooms only." : "Reloaded.";
  log.info({ game: loaded.data.name }, message);
}

function report(game: LoadedGame, error: Error): void {
  game.problems = error.message.split("\n");
  for (const problem of game.problems) log.error({ game: game.rules.data.name }, "Not reloaded: %s", problem);
}
