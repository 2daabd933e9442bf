import { quote } from "../../fsm/internal.js";

/*
 * Every game is played by today's rules. Only a replay needs those of an earlier release: a recording, or the log of a
 * room that crashed. Its stored header gives the version of the rules, and that picks a row of the table below.
 */

/** Raise it, and add a row for the version before, when a release plays the same inputs differently. */
export const RULES_VERSION = 3;

/** What an earlier release did otherwise. Each is false today. */
const TODAY = {
  /** Only the senses of `FIRST_SENSES` were written. The others were ordinary params. */
  fewerSenses: false,
  /** Only an NPC that declared a sense of its target looked for one. */
  onlySensesHunt: false,
  /** An NPC with no zone sensed twice its height up and down, and not its range. */
  shortVerticalRange: false,
  /** An entity drew the same numbers as the last that had its id. */
  repeatedDraws: false,
  /** A player's seed came from the whole seed of the room, and was not recorded. */
  seedsFromRoom: false,
  /** There was no `landed` or `touch`, and `hit` had no fields. */
  silentContact: false,
  /** Strikes, shots and alerts had no limit in a tick. */
  unlimitedBlows: false,
  /** Effects landed by type and not by doer, and a shot that met two at once hit the one with the lower handle. */
  orderByType: false,
  /** A jump was rounded in every tick, so its height depended on the tick rate. */
  steppedArcs: false,
  /** A fast walker could pass a ledge without sensing it. */
  passesLedges: false,
  /** No ref held a byte of 255. */
  refsSkip255: false,
  /** A player respawned with the hp that it had joined with. */
  joinedHpIsFull: false,
  /** Damage below 0 healed, and hp kept the errors of floating point. */
  looseHp: false,
  /** Strikes and spawns passed walls. */
  throughWalls: false,
  /** Sight was a line to the target's feet, the target was the nearest seen or not, and `toTarget` was in whole degrees. */
  sightAtFeet: false,
  /**
   * Shots and touches met bodies only where those were at the end of a tick, a shot's range was in whole ticks, and there
   * was no `touchEnd`.
   */
  unswept: false,
  /** Players took starts in turn, kept theirs when they changed team, and were not dealt to teams again at a reset. */
  startsInTurn: false,
  /** A misspelt name from code did nothing. */
  uncheckedNames: false,
  /** `World.spawn` scattered even one NPC, and did not move any clear of a wall. */
  scatteredSpawn: false,
  /** From above, only `follow` went round walls, from tile to tile and within 40 of its target. */
  straightWays: false,
};

export type PastRules = Readonly<typeof TODAY>;

const VERSION_2: PastRules = {
  ...TODAY,
  refsSkip255: true,
  joinedHpIsFull: true,
  looseHp: true,
  throughWalls: true,
  sightAtFeet: true,
  unswept: true,
  startsInTurn: true,
  uncheckedNames: true,
  scatteredSpawn: true,
  straightWays: true,
};
const VERSION_1: PastRules = {
  ...VERSION_2,
  fewerSenses: true,
  onlySensesHunt: true,
  shortVerticalRange: true,
  repeatedDraws: true,
  seedsFromRoom: true,
  silentContact: true,
  unlimitedBlows: true,
  orderByType: true,
  steppedArcs: true,
  passesLedges: true,
};

const BY_VERSION = new Map([
  [1, VERSION_1],
  [2, VERSION_2],
  [RULES_VERSION, TODAY],
]);

/** The senses of version 1 that the world writes. Recording format 1 leaves them out of its hash. */
export const FIRST_SENSES = new Set([
  "grounded",
  "airTime",
  "wallAhead",
  "ledgeAhead",
  "arrived",
  "homeDistance",
  "hasTarget",
  "targetAhead",
  "distance",
  "moveX",
  "moveY",
]);

export function pastRules(version = RULES_VERSION): PastRules {
  const found = BY_VERSION.get(version);
  if (found) return found;
  throw new Error(
    `It was played by version ${quote(version)} of the rules; this release knows 1 to ${RULES_VERSION}. Use a newer release.`,
  );
}

/** Files of the first formats have no version. Their game's edition stood for it. */
export function rulesVersionOf({ rulesVersion, game }: { rulesVersion?: number; game: object }): number {
  return rulesVersion ?? (game as { edition?: number }).edition ?? 1;
}
