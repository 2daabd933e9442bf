import { boxAt, overlap } from "../spatial/geometry.js";
import type { Box, TileMap } from "./map.js";
import type { Movement, Point, Size } from "../movement/movement.js";

/** Blocks are listed by strips of the world that are 512 pixels wide. */
const STRIP_BITS = 9;

export interface Block extends Box {
  /** Of its entity. */
  ref: number;
}

/** The walls that solid entities make: for each, the tiles under its box. */
export class Blocks {
  /** A field and not a getter, since every step of every body asks. */
  isEmpty = true;
  /** Goes up with every change. */
  version = 0;
  /** Each hears of every block that is added or removed. */
  readonly listeners: ((block: Block) => void)[] = [];
  private readonly byRef = new Map<number, Block>();
  private readonly strips = new Map<number, Set<Block>>();

  constructor(private readonly tiles: Pick<TileMap, "tileWidth" | "tileHeight">) {}

  get(ref: number): Block | undefined {
    return this.byRef.get(ref);
  }

  set(ref: number, { width, height }: Size, x: number, y: number): Block {
    this.delete(ref);
    const { tileWidth, tileHeight } = this.tiles;
    const half = Math.ceil(width / 2);
    const block = {
      ref,
      left: Math.floor((x - half) / tileWidth) * tileWidth,
      right: Math.ceil((x + half) / tileWidth) * tileWidth,
      top: Math.floor((y - height) / tileHeight) * tileHeight,
      bottom: Math.ceil(y / tileHeight) * tileHeight,
    };
    this.add(block);
    return block;
  }

  all(): Block[] {
    return [...this.byRef.values()];
  }

  add(block: Block): void {
    this.byRef.set(block.ref, block);
    this.onChange(block);
    for (let strip = block.left >> STRIP_BITS; strip <= block.right >> STRIP_BITS; strip++) {
      this.strips.set(strip, (this.strips.get(strip) ?? new Set()).add(block));
    }
  }

  delete(ref: number): void {
    const block = this.byRef.get(ref);
    if (!block) return;
    this.byRef.delete(ref);
    this.onChange(block);
    for (let strip = block.left >> STRIP_BITS; strip <= block.right >> STRIP_BITS; strip++) {
      this.strips.get(strip)!.delete(block);
      if (this.strips.get(strip)!.size === 0) this.strips.delete(strip);
    }
  }

  clear(): void {
    for (const ref of this.byRef.keys()) this.delete(ref);
  }

  private onChange(block: Block): void {
    this.isEmpty = this.byRef.size === 0;
    this.version++;
    for (const listener of this.listeners) listener(block);
  }

  /** Those that overlap a box. One that spans two strips may be listed twice. */
  within(box: Box): Block[] {
    const found: Block[] = [];
    for (let strip = box.left >> STRIP_BITS; strip <= box.right >> STRIP_BITS; strip++) {
      for (const block of this.strips.get(strip) ?? []) if (overlap(block, box)) found.push(block);
    }
    return found;
  }

  /** Whether a body would be in a block at `to` that it is not in at `from`. */
  enters(movement: Movement, from: Point, to: Point): boolean {
    if (this.isEmpty) return false;
    const before = boxAt(movement, from.x, from.y);
    return this.within(boxAt(movement, to.x, to.y)).some((block) => !overlap(block, before));
  }

  /** How far a box can go one way, with `dx` or `dy` as 1 or -1; at most `max`. It may leave a block that it is in. */
  sweep(box: Box, dx: number, dy: number, max: number): number {
    const { left, top, right, bottom } = box;
    const swept = {
      left: dx < 0 ? left - max : left,
      right: dx > 0 ? right + max : right,
      top: dy < 0 ? top - max : top,
      bottom: dy > 0 ? bottom + max : bottom,
    };
    let free = max;
    for (const block of this.within(swept)) {
      const gap = Math.max(block.left - right, left - block.right, block.top - bottom, top - block.bottom);
      if (gap >= 0) free = Math.min(free, gap);
    }
    return free;
  }

  /** How many pixels from `x` on, going in `direction`, are the top of one block at height `y`. */
  floorFrom(x: number, y: number, direction: number): number {
    const tops = this.within({ left: x, right: x + 1, top: y, bottom: y + 1 }).filter(({ top }) => top === y);
    return Math.max(0, ...tops.map(({ left, right }) => (direction > 0 ? right - x : x + 1 - left)));
  }
}
