import type { WorldContext } from "../context.js";
import { isOf } from "../entities/groups.js";
import type { Pool } from "../entities/pool.js";
import { areEnemies, isRelative } from "../match/teams.js";

/** Teams past the thirtieth share their bits with others. */
export function bitOf(team: number): number {
  return 1 << (team % 30);
}

/** A kind's `touches`, in a form that is quick to ask. */
export class Wishes {
  /** By the index of a kind, 1 if it is named, alone or by its table or as `players`. */
  readonly kinds: Uint8Array;
  /** By the feeler's team and then by the other's. */
  readonly teams: boolean[][];

  /** By the feeler's team, the bits of the teams on which it may want somebody. */
  readonly masks: number[];

  constructor(groups: string[], pools: Pool[], { teams, groups: gameGroups }: WorldContext) {
    this.kinds = new Uint8Array(pools.length + 1);
    for (const pool of pools) this.kinds[pool.kindIndex] = Number(groups.some((group) => isOf(pool, group)));
    const has = (group: string) => groups.includes(group) && isRelative(group, gameGroups);
    const [allies, enemies] = [has("allies"), has("enemies")];
    this.teams = teams.map((_, own) =>
      teams.map(
        (name, team) => groups.includes(name) || (allies && team === own) || (enemies && areEnemies(team, own)),
      ),
    );
    const namesKinds = this.kinds.includes(1);
    this.masks = this.teams.map((wanted) =>
      wanted.reduce((mask, isWanted, team) => (isWanted || namesKinds ? mask | bitOf(team) : mask), 0),
    );
  }

  wants(ownTeam: number, pool: Pool, team: number, isProjectile: boolean): boolean {
    if (this.kinds[pool.kindIndex] !== 0) return true;
    return this.teams[ownTeam][team] && (!isProjectile || pool.hp !== undefined);
  }
}
