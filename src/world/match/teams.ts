import type { GameData, Kind } from "../rules.js";

/* A team is an index into its game's list of names, which starts with these. */
export const BUILT_IN_TEAMS = ["heroes", "monsters", "neutral"];
const HEROES = 0;
export const MONSTERS = 1;
export const NEUTRAL = 2;

export function teamNames({ teams = [] }: Pick<GameData, "teams">): string[] {
  return [...new Set([...BUILT_IN_TEAMS, ...teams])];
}

/** The groups that a game names itself. */
export function groupNames(data: Pick<GameData, "teams" | "kinds">): Set<string> {
  return new Set([...teamNames(data), ...data.kinds.flatMap(({ name, group }) => [name, group ?? name])]);
}

/** Whether a group's members depend on who asks. A game may use these two names for groups of its own. */
export function isRelative(group: unknown, gameGroups: Set<string>): boolean {
  return (group === "allies" || group === "enemies") && !gameGroups.has(group);
}

export function areEnemies(one: number, other: number): boolean {
  return one !== other && one !== NEUTRAL && other !== NEUTRAL;
}

/** Whether any team that has members, by these counts, is an enemy of `team`. */
export function hasEnemy(team: number, counts: Int32Array): boolean {
  for (let other = 0; other < counts.length; other++) if (counts[other] > 0 && areEnemies(team, other)) return true;
  return false;
}

export function defaultTeam({ team }: Kind, isPlayer: boolean, names: string[]): number {
  if (team !== undefined) return names.indexOf(team);
  return isPlayer ? HEROES : MONSTERS;
}
