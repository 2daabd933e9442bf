import type { Box } from "./map.js";
import type { Point } from "./movement.js";
import type { Npcs } from "./npcs.js";
import type { Players } from "./players.js";
import type { GameData } from "./rules.js";

/** A frame's moment counts in these parts of a tick. */
export const MOMENTS_A_TICK = 8;
/** How far a client may be sent entities beyond its view. */
const MARGIN = 96;

/** The most ticks that a game judges a blow in the past. */
export function rewindTicks({ rewind = 0, tickRate }: Pick<GameData, "rewind" | "tickRate">): number {
  // A product that should be whole may fall just short.
  return Math.floor(rewind * tickRate + 1e-7);
}

/** Where those that one player could see were at the end of one tick. */
interface Sight {
  tick: number;
  refs: number[];
  xs: number[];
  ys: number[];
  /** By ref. It is made at the first look-up, since most sights have none. */
  indexes?: Map<number, number>;
}

export interface SavedRewind {
  /** Each sight is its tick, and then its refs, its xs and its ys. The oldest come first. */
  sights: [player: number, sights: Int32Array[]][];
  teleports: [ref: number, tick: number][];
}

/** The recent past of what each player could see, for those whose frames have a moment. It does not grow with the room. */
export class Rewind {
  private readonly ticks: number;
  /** By the ref of a player, a ring by tick. */
  private readonly sights = new Map<number, Sight[]>();
  /** By ref, the last tick in which it was put somewhere. The oldest come first. */
  private teleports = new Map<number, number>();

  constructor(
    private readonly data: GameData,
    private readonly npcs: Npcs,
    private readonly players: Players,
  ) {
    this.ticks = rewindTicks(data);
  }

  /** How many moments a frame's blows are judged in the past. Whatever it claims, it is no more than the game's `rewind`. */
  lagOf(moment: number | undefined, tick: number): number {
    return moment ? Math.max(0, Math.min(this.ticks * MOMENTS_A_TICK, tick * MOMENTS_A_TICK - moment)) : 0;
  }

  noteTeleport(ref: number, tick: number): void {
    if (this.ticks === 0) return;
    this.teleports.delete(ref);
    this.teleports.set(ref, tick);
  }

  /** Call in each tick, once all have moved. */
  record(tick: number): void {
    if (this.ticks === 0) return;
    for (const [ref, at] of this.teleports) {
      if (at >= tick - this.ticks) break;
      this.teleports.delete(ref);
    }
    for (const ref of this.sights.keys()) if (!this.players.byRef(ref)) this.sights.delete(ref);
    for (const { entity, herd } of this.players.values()) {
      if (herd.frame.moment && !this.sights.has(entity.ref)) this.sights.set(entity.ref, this.emptyRing());
      const ring = this.sights.get(entity.ref);
      if (ring) this.fill(ring[tick % ring.length], tick, entity);
    }
  }

  /** Where a player saw an entity at a moment. Undefined if it did not, or if the entity has teleported since. */
  positionOf(player: number, ref: number, moment: number): Point | undefined {
    const tick = Math.floor(moment / MOMENTS_A_TICK);
    if ((this.teleports.get(ref) ?? -1) > tick) return undefined;
    const [before, after] = [tick, tick + 1].map((at) => {
      const sight = this.sightAt(player, at);
      return sight && positionIn(sight, ref);
    });
    if (!before || !after) return before;
    const share = (moment % MOMENTS_A_TICK) / MOMENTS_A_TICK;
    return {
      x: Math.round(before.x + (after.x - before.x) * share),
      y: Math.round(before.y + (after.y - before.y) * share),
    };
  }

  /** The refs of those whose feet the player saw in a box, in the tick of a moment. */
  seenIn(player: number, { left, right, top, bottom }: Box, moment: number): number[] {
    const sight = this.sightAt(player, Math.floor(moment / MOMENTS_A_TICK));
    if (!sight) return [];
    const { refs, xs, ys } = sight;
    return refs.filter((_, i) => xs[i] >= left && xs[i] <= right && ys[i] >= top && ys[i] <= bottom);
  }

  save(): SavedRewind {
    const flat = ({ tick, refs, xs, ys }: Sight) => new Int32Array([tick].concat(refs, xs, ys));
    const inOrder = (ring: Sight[]) => ring.filter(({ tick }) => tick >= 0).sort((a, b) => a.tick - b.tick);
    return {
      sights: Array.from(this.sights, ([player, ring]) => [player, inOrder(ring).map(flat)]),
      teleports: [...this.teleports],
    };
  }

  load({ sights, teleports }: SavedRewind): void {
    const sightOf = (flat: Int32Array): Sight => {
      const count = (flat.length - 1) / 3;
      const [refs, xs, ys] = [0, 1, 2].map((part) => [...flat.subarray(1 + part * count, 1 + (part + 1) * count)]);
      return { tick: flat[0], refs, xs, ys };
    };
    for (const [player, saved] of sights) {
      const ring = this.emptyRing();
      for (const sight of saved.map(sightOf)) ring[sight.tick % ring.length] = sight;
      this.sights.set(player, ring);
    }
    this.teleports = new Map(teleports);
  }

  /** It holds the present, the ticks of the rewind, and one before them, from which a victim's step is measured. */
  private emptyRing(): Sight[] {
    return Array.from({ length: this.ticks + 2 }, () => ({ tick: -1, refs: [], xs: [], ys: [] }));
  }

  private sightAt(player: number, tick: number): Sight | undefined {
    const ring = this.sights.get(player);
    const sight = ring?.[tick % ring.length];
    return sight?.tick === tick ? sight : undefined;
  }

  private fill(sight: Sight, tick: number, { x, y }: Point): void {
    const { refs, xs, ys } = sight;
    const [across, down] = [this.data.view.width / 2 + MARGIN, this.data.view.height / 2 + MARGIN];
    let count = 0;
    const add = (ref: number, otherX: number, otherY: number) => {
      refs[count] = ref;
      xs[count] = otherX;
      ys[count] = otherY;
      count++;
    };
    for (const { herd } of this.players.values()) {
      const other = herd.body(0);
      if (Math.abs(other.x - x) <= across && Math.abs(other.y - y) <= down) add(other.ref, other.x, other.y);
    }
    this.npcs.grid.search(x - across, y - down, x + across, y + down, (herd, id, npcX, npcY) => {
      if (herd.hp) add(herd.body(id).ref, npcX, npcY);
    });
    refs.length = xs.length = ys.length = count;
    sight.tick = tick;
    sight.indexes = undefined;
  }
}

function positionIn(sight: Sight, ref: number): Point | undefined {
  sight.indexes ??= new Map(sight.refs.map((seen, index) => [seen, index]));
  const index = sight.indexes.get(ref);
  return index === undefined ? undefined : { x: sight.xs[index], y: sight.ys[index] };
}
