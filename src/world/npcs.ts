import { mix, quote } from "../fsm/internal.js";
import { NO_SPAWN, NONE } from "./body.js";
import type { WorldContext } from "./context.js";
import { Entity } from "./entity.js";
import { Grid, handleOf } from "./grid.js";
import { Herd, type Index, type Placement } from "./herd.js";
import { placeAt, scatter } from "./placement.js";
import type { Refs } from "./refs.js";
import { kindsOf, type Rules } from "./rules.js";

export const MAX_NPCS = 4_000_000;
/** The sky is empty, so what is spawned higher than this lands in the same place. */
const HIGHEST_SPAWN = -65536;

/** All the NPCs of a world, and the ways to find them: by name, by ref and by place. */
export class Npcs implements Index {
  readonly herds: Herd[];
  readonly grid: Grid;
  /** How often `spawnAround` has been called, which sets each call's draws apart. */
  batches = 0;

  constructor(
    private readonly context: WorldContext,
    private readonly refs: Refs,
    { data, machines }: Rules,
    private readonly seed: number,
  ) {
    this.grid = new Grid(context.space);
    this.herds = kindsOf(data, "npc").map(([kindIndex, kind]) => {
      const machine = machines[kindIndex];
      return new Herd(context, { kind, kindIndex, machine, seed: mix(seed, kindIndex), index: this });
    });
    for (const herd of this.herds) this.grid.herds[herd.kindIndex] = herd;
  }

  get count(): number {
    return this.herds.reduce((sum, herd) => sum + herd.population.size, 0);
  }

  /** Adds the map's NPCs, or `wanted` in the same mix. Before each, it yields how many there are and will be. */
  *populate(wanted: number | undefined): Generator<[added: number, count: number]> {
    const { spawns, space } = this.context;
    const posts = spawns.flatMap((spawn, index) => {
      const herd = this.herdNamed(spawn.kind);
      return herd ? [{ herd, spawn, index }] : [];
    });
    if (posts.length === 0) return;
    const count = wanted ?? posts.length;
    for (const herd of this.herds) {
      herd.reserve(Math.ceil(count / posts.length) * posts.filter((post) => post.herd === herd).length);
    }
    const isCrowded = count > posts.length || space.copies > 1;
    for (let n = 0; n < count; n++) {
      yield [n, count];
      const { herd, spawn, index } = posts[n % posts.length];
      const origin = Math.floor((n * space.copies) / count) * space.mapWidth;
      this.add(herd, isCrowded ? scatter(herd, spawn, index, origin, mix(~this.seed, n)) : placeAt(spawn, index, 0));
    }
  }

  spawnAround(kind: string, count: number, x: number, y: number): void {
    const { space, spawns } = this.context;
    const herd = this.herdNamed(kind);
    if (!herd) throw new Error(`There is no kind of NPC ${quote(kind)}.`);
    const isInside = x >= 0 && x < space.width && !herd.movement.isLost(y - 1);
    if (![count, x, y].every(Number.isInteger) || !isInside) {
      throw new RangeError("Give a whole count, and whole pixels inside the world.");
    }
    if (this.count + count > MAX_NPCS) throw new RangeError(`A room holds at most ${MAX_NPCS} NPCs.`);
    const spawn = { kind, x: x % space.mapWidth, y: Math.max(y, HIGHEST_SPAWN) };
    const batchSeed = mix(this.seed, spawns.length + this.batches++);
    for (let n = 0; n < count; n++) this.add(herd, scatter(herd, spawn, NO_SPAWN, x - spawn.x, mix(batchSeed, n)));
  }

  byName(name: string): Entity | undefined {
    const [, kind, id] = /^(.*)-(\d+)$/.exec(name) ?? [];
    const herd = this.herdNamed(kind);
    return herd?.population.has(Number(id)) ? new Entity(herd, Number(id)) : undefined;
  }

  byRef(ref: number): Entity | undefined {
    const handle = this.refs.handleOf(ref);
    return handle === NONE ? undefined : new Entity(this.grid.herdOf(handle), this.grid.idOf(handle));
  }

  update(herd: Herd, id: number): number {
    return this.grid.file(herd, id);
  }

  /** Unlinks an NPC from everything that holds its handle, before another can take its id. */
  remove(herd: Herd, id: number): void {
    this.grid.remove(herd, id);
    this.refs.unlink(herd.body(id).ref);
    herd.report(id, "removed");
  }

  private add(herd: Herd, placement: Placement): void {
    const ref = this.refs.next();
    this.refs.link(ref, handleOf(herd, herd.driver.nextId()));
    this.context.report(ref, "added");
    herd.add(ref, placement);
  }

  private herdNamed(kind: string): Herd | undefined {
    return this.herds.find((herd) => herd.kind.name === kind);
  }
}
