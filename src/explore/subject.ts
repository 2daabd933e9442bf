import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Plan, readGame, readPlans, rulesOfMap, Sources } from "../content/internal.js";
import type { Rules } from "../world/index.js";
import { type BotModule, loadBot } from "./play/bots.js";
import { Constants } from "./play/constants.js";
import { Catalog } from "./play/coverage.js";

/** Which game is explored. It is plain data, since each thread loads the game for itself. */
export interface Address {
  folder: string;
  /** By default, the first. */
  map?: string;
  /** Of the world, and of a generated map. */
  seed: number;
  /** Whether the game's bot, if it has one, is a source of moves. */
  bot: boolean;
}

/** A game that is ready to be explored. */
export interface Subject {
  rules: Rules;
  plan: Plan;
  /** The names of the game's maps that are not explored. */
  otherMaps: string[];
  seed: number;
  sources: Sources;
  catalog: Catalog;
  constants: Constants;
  bot: BotModule | undefined;
}

/** Throws a `DefinitionError` if the game or its explore.yaml has a mistake. */
export async function loadSubject({ folder, map, seed, bot }: Address): Promise<Subject> {
  const sources = new Sources();
  const game = sources.assertClean(await readGame(folder, sources));
  const misnamed = join(folder, "explore.yml");
  if (existsSync(misnamed) && !existsSync(join(folder, "explore.yaml")))
    sources.error({ file: misnamed }, "Its rules would not be checked.", "Rename it to explore.yaml.");
  const plans = sources.assertClean(readPlans(folder, game, sources));
  const name = map ?? [...plans.keys()][0];
  const rules = await rulesOfMap(game, name, seed);
  const botFile = ["bot.ts", "bot.js"].map((file) => join(folder, file)).find((file) => existsSync(file));
  return {
    rules,
    plan: plans.get(name)!,
    otherMaps: [...plans.keys()].filter((other) => other !== name),
    seed,
    sources,
    catalog: new Catalog(rules.machines),
    constants: new Constants(rules),
    bot: bot && botFile ? await loadBot(botFile) : undefined,
  };
}
