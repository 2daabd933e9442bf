import { clustersOf } from "../spatial/clusters.js";
import { holds } from "../spatial/geometry.js";
import type { Box } from "../terrain/map.js";
import type { Point } from "../movement/movement.js";
import type { Npcs } from "../entities/npcs.js";
import type { Players } from "../entities/players.js";
import { type GameData, VIEW_MARGIN } from "../rules.js";

/** A frame's moment counts in these parts of a tick. */
export const MOMENTS_PER_TICK = 8;

/** The most ticks that a game judges a blow in the past. */
export function rewindTicks({ rewind = 0, tickRate }: Pick<GameData, "rewind" | "tickRate">): number {
  // A product that should be whole may fall just short.
  return Math.floor(rewind * tickRate + 1e-7);
}

/** Where those in one area were at the end of one tick. Players that are close together share one. */
class Scene {
  /** The first `count` of each are in use. */
  readonly refs: number[] = [];
  readonly xs: number[] = [];
  readonly ys: number[] = [];
  count = 0;
  /** By ref. It is made at the first look-up, since most scenes have none. */
  private indexes: Map<number, number> | undefined;

  clear(): void {
    this.count = 0;
    this.indexes = undefined;
  }

  add(ref: number, x: number, y: number): void {
    this.refs[this.count] = ref;
    this.xs[this.count] = x;
    this.ys[this.count] = y;
    this.count++;
  }

  positionOf(ref: number, box: Box): Point | undefined {
    this.indexes ??= new Map(this.refs.slice(0, this.count).map((seen, index) => [seen, index]));
    const i = this.indexes.get(ref);
    return i !== undefined && holds(box, this.xs[i], this.ys[i]) ? { x: this.xs[i], y: this.ys[i] } : undefined;
  }

  /** The indexes of those that are in both boxes. */
  within(box: Box, other = box): number[] {
    const { xs, ys } = this;
    const found = [];
    for (let i = 0; i < this.count; i++) if (holds(box, xs[i], ys[i]) && holds(other, xs[i], ys[i])) found.push(i);
    return found;
  }
}

/** What one player could see at the end of one tick: the part of a scene that is in a box. */
interface Sight {
  tick: number;
  scene: Scene;
  box: Box;
}

const EVERYWHERE: Box = { left: -(2 ** 31), right: 2 ** 31, top: -(2 ** 31), bottom: 2 ** 31 };

export interface SavedRewind {
  /** Each sight is its tick, and then its refs, its xs and its ys. The oldest come first. */
  sights: [player: number, sights: Int32Array[]][];
  teleports: [ref: number, tick: number][];
}

/** The recent past of what each player could see, for those whose frames have a moment. It does not grow with the room. */
export class Rewind {
  private readonly ticks: number;
  /** By the ref of a player, a ring by tick. */
  private readonly sights = new Map<number, (Sight | undefined)[]>();
  /** A ring by tick, of scenes that are used again. */
  private readonly scenes: Scene[][];
  /** By ref, the last tick in which it was put somewhere. The oldest come first. */
  private teleports = new Map<number, number>();

  constructor(
    private readonly data: GameData,
    private readonly npcs: Npcs,
    private readonly players: Players,
  ) {
    this.ticks = rewindTicks(data);
    // The present, the ticks of the rewind, and one before them, from which a victim's step is measured.
    this.scenes = Array.from({ length: this.ticks + 2 }, () => []);
  }

  /** How many moments a frame's blows are judged in the past. Whatever it claims, it is no more than the game's `rewind`. */
  lagOf(moment: number | undefined, tick: number): number {
    return moment ? Math.max(0, Math.min(this.ticks * MOMENTS_PER_TICK, tick * MOMENTS_PER_TICK - moment)) : 0;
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
    const players = [];
    for (const { entity, pool } of this.players.values()) {
      if (pool.frame.moment && !this.sights.has(entity.ref)) this.sights.set(entity.ref, []);
      const { ref, x, y } = pool.body(0);
      players.push({ ref, x, y, ring: this.sights.get(ref) });
    }
    const slot = tick % this.scenes.length;
    const clusters = clustersOf(players.filter(({ ring }) => ring));
    for (const [index, { left, right, top, bottom, members }] of clusters.entries()) {
      const scene = (this.scenes[slot][index] ??= new Scene());
      this.fill(scene, this.seenFrom(left, right, top, bottom), players);
      for (const { x, y, ring } of members) ring![slot] = { tick, scene, box: this.seenFrom(x, x, y, y) };
    }
  }

  /** Where a player saw an entity at a moment. Undefined if it did not, or if the entity has teleported since. */
  positionOf(player: number, ref: number, moment: number): Point | undefined {
    const tick = Math.floor(moment / MOMENTS_PER_TICK);
    if ((this.teleports.get(ref) ?? -1) > tick) return undefined;
    const before = this.positionAt(player, ref, tick);
    const after = before && this.positionAt(player, ref, tick + 1);
    if (!before || !after) return before;
    const share = (moment % MOMENTS_PER_TICK) / MOMENTS_PER_TICK;
    return {
      x: Math.round(before.x + (after.x - before.x) * share),
      y: Math.round(before.y + (after.y - before.y) * share),
    };
  }

  /** The refs of those whose feet the player saw in a box, in the tick of a moment. */
  seenIn(player: number, box: Box, moment: number): number[] {
    const sight = this.sightAt(player, Math.floor(moment / MOMENTS_PER_TICK));
    return sight ? sight.scene.within(box, sight.box).map((i) => sight.scene.refs[i]) : [];
  }

  save(): SavedRewind {
    const flat = ({ tick, scene, box }: Sight) => {
      const seen = scene.within(box);
      return new Int32Array([tick].concat(...[scene.refs, scene.xs, scene.ys].map((all) => seen.map((i) => all[i]))));
    };
    const inOrder = (ring: (Sight | undefined)[]) =>
      ring.filter((sight) => sight !== undefined).sort((a, b) => a.tick - b.tick);
    return {
      sights: Array.from(this.sights, ([player, ring]) => [player, inOrder(ring).map(flat)]),
      teleports: [...this.teleports],
    };
  }

  load({ sights, teleports }: SavedRewind): void {
    const sightOf = (flat: Int32Array): Sight => {
      const count = (flat.length - 1) / 3;
      const scene = new Scene();
      for (let i = 1; i <= count; i++) scene.add(flat[i], flat[i + count], flat[i + 2 * count]);
      return { tick: flat[0], scene, box: EVERYWHERE };
    };
    for (const [player, saved] of sights) {
      const ring: Sight[] = [];
      for (const sight of saved.map(sightOf)) ring[sight.tick % this.scenes.length] = sight;
      this.sights.set(player, ring);
    }
    this.teleports = new Map(teleports);
  }

  private sightAt(player: number, tick: number): Sight | undefined {
    const sight = this.sights.get(player)?.[tick % this.scenes.length];
    return sight?.tick === tick ? sight : undefined;
  }

  private positionAt(player: number, ref: number, tick: number): Point | undefined {
    const sight = this.sightAt(player, tick);
    return sight?.scene.positionOf(ref, sight.box);
  }

  /** All that can be seen from somewhere between these edges. */
  private seenFrom(left: number, right: number, top: number, bottom: number): Box {
    const across = this.data.view.width / 2 + VIEW_MARGIN;
    const down = this.data.view.height / 2 + VIEW_MARGIN;
    return { left: left - across, right: right + across, top: top - down, bottom: bottom + down };
  }

  private fill(scene: Scene, box: Box, players: (Point & { ref: number })[]): void {
    scene.clear();
    for (const { ref, x, y } of players) if (holds(box, x, y)) scene.add(ref, x, y);
    this.npcs.grid.search(box.left, box.top, box.right, box.bottom, (pool, id, x, y) => {
      if (pool.hp) scene.add(pool.body(id).ref, x, y);
    });
  }
}
