import type { Pool } from "../entities/pool.js";
import { type Grid, handleOf } from "../spatial/grid.js";

/** A sleeper that reads more than this many is woken by a change in anyone. */
const MAX_FOLLOWED = 8;
/** The topic of who there is, and of their teams. Any other is the index of an attribute. */
export const MEMBERSHIP = -1;

/** The NPCs that sleep on what they have read of others, by their handles. Waking one needlessly changes no result. */
export class Watchers {
  private readonly byRef = new Map<number, Set<number>>();
  private readonly byTopic = new Map<number, Set<number>>();
  /** In `byRef`, where those that have since woken for other reasons stay listed. */
  private pairs = 0;
  private lastHandle = 0;
  private followed = 0;

  constructor(private readonly grid: Grid) {}

  /** With the ref 0, it is woken by anyone's change in the topic. */
  add(pool: Pool, id: number, topic: number, ref: number): void {
    const handle = handleOf(pool, id);
    this.followed = handle === this.lastHandle ? this.followed + 1 : 1;
    this.lastHandle = handle;
    if (ref !== 0 && this.followed <= MAX_FOLLOWED) {
      this.pairs += addTo(this.byRef, ref, handle);
      return;
    }
    addTo(this.byTopic, topic, handle);
    addTo(this.byTopic, MEMBERSHIP, handle);
  }

  onChange(ref: number, topic: number): void {
    this.pairs -= this.wake(this.byRef, ref);
    this.wake(this.byTopic, topic);
  }

  /** Call in each tick. It keeps memory in proportion to the number of entities. */
  prune(entities: number): void {
    this.lastHandle = 0;
    if (this.pairs > 2 * MAX_FOLLOWED * (entities + 64)) this.wakeAll();
  }

  wakeAll(): void {
    for (const lists of [this.byRef, this.byTopic]) for (const key of lists.keys()) this.wake(lists, key);
    this.pairs = 0;
  }

  private wake(lists: Map<number, Set<number>>, key: number): number {
    const handles = lists.size > 0 ? lists.get(key) : undefined;
    if (!handles) return 0;
    lists.delete(key);
    for (const handle of handles) this.grid.poolOf(handle).driver.wake(this.grid.idOf(handle));
    return handles.size;
  }
}

/** Returns 1 if it was not there yet. */
function addTo(lists: Map<number, Set<number>>, key: number, handle: number): number {
  const handles = lists.get(key) ?? new Set();
  if (handles.has(handle)) return 0;
  lists.set(key, handles.add(handle));
  return 1;
}
