import type { Job, Outcome } from "../../fsm/internal.js";
import { Entity } from "../entities/entity.js";
import type { Pool } from "../entities/pool.js";
import type { Players } from "../entities/players.js";

/** A task of an entity, or with the ref 0 of the match, that is ready to be run. */
export interface WorldJob {
  ref: number;
  state: string;
  signal: AbortSignal;
  /** Gives undefined if its state has been left meanwhile. `authOf` is asked for each player, by its id. */
  run(authOf?: (player: string) => unknown): Promise<Outcome | undefined>;
}

/** Its owner is copied when it is run, which is between two ticks. */
export function worldJob(pool: Pool, { id, state, signal, run }: Job, players: Players): WorldJob {
  const { ref } = pool.body(id);
  const ownerOf = (authOf?: (player: string) => unknown) => {
    if (pool.role === "npc") return new Entity(pool, id).state();
    const describe = ({ entity }: { entity: Entity }) => ({ ...entity.state(), auth: authOf?.(entity.name) });
    return pool.isPlayer ? describe(players.byRef(ref)!) : { players: Array.from(players.values(), describe) };
  };
  return { ref, state, signal, run: async (authOf) => (signal.aborted ? undefined : run(ownerOf(authOf))) };
}
