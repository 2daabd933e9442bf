import type { Blocks } from "./blocks.js";
import { boxAround, boxAt, entry, HAIR, overlap, padded } from "../spatial/geometry.js";
import type { Size } from "../movement/movement.js";
import type { Terrain } from "./terrain.js";

/** How far a body of one size, with its feet at a point, can go before the map or a solid entity stops it. */
export class Collider {
  readonly halfWidth: number;
  readonly height: number;

  constructor(
    readonly terrain: Terrain,
    readonly blocks: Blocks,
    { width, height }: Size,
  ) {
    this.halfWidth = Math.ceil(width / 2);
    this.height = height;
  }

  toWall(x: number, y: number, direction: number, max: number): number {
    const free = this.terrain.toWall(this.front(x, direction), y - this.height, y, direction, max);
    return this.blocks.isEmpty ? free : this.blocks.sweep(boxAt(this, x, y), direction, 0, free);
  }

  toFloor(x: number, y: number, max: number, platformsToo: boolean): number {
    const free = this.terrain.toFloor(x - this.halfWidth, x + this.halfWidth, y, max, platformsToo);
    return this.blocks.isEmpty ? free : this.blocks.sweep(boxAt(this, x, y), 0, 1, free);
  }

  toCeiling(x: number, y: number, max: number): number {
    const free = this.terrain.toCeiling(x - this.halfWidth, x + this.halfWidth, y - this.height, max);
    return this.blocks.isEmpty ? free : this.blocks.sweep(boxAt(this, x, y), 0, -1, free);
  }

  /** How far its front stays over a floor. */
  toLedge(x: number, y: number, direction: number, max: number): number {
    const front = this.front(x, direction);
    let free = this.terrain.toLedge(front, y, direction, max);
    while (free < max && !this.blocks.isEmpty) {
      const bridged = this.blocks.floorFrom(front + direction * free, y, direction);
      if (bridged === 0) break;
      free = Math.min(max, free + bridged);
      free += this.terrain.toLedge(front + direction * free, y, direction, max - free);
    }
    return free;
  }

  /** Like `toLedge`, but a gap that its front is already over does not count. */
  toNextLedge(x: number, y: number, direction: number, max: number): number {
    for (let gap = 0; gap < max; gap++) {
      const floor = this.toLedge(x + direction * gap, y, direction, max - gap);
      if (floor > 0) return gap + floor;
    }
    return max;
  }

  /** Of the map alone, since a body may be inside a solid entity. */
  overlapsWall(x: number, y: number): boolean {
    return this.terrain.hasWallIn(x - this.halfWidth, y - this.height, x + this.halfWidth, y);
  }

  /** Whether nothing is in the box round a body at both of these points. */
  isClearBetween(x: number, y: number, toX: number, toY: number): boolean {
    const left = Math.min(x, toX) - this.halfWidth;
    const right = Math.max(x, toX) + this.halfWidth;
    const top = Math.min(y, toY) - this.height;
    const bottom = Math.max(y, toY);
    if (this.terrain.hasWallIn(left, top, right, bottom)) return false;
    return this.blocks.isEmpty || this.blocks.within({ left, right, top, bottom }).length === 0;
  }

  /** Whether a body can go in a straight line from one point to another. It may leave a solid entity that it is in. */
  isClearLine(x: number, y: number, toX: number, toY: number): boolean {
    const { halfWidth, height, terrain } = this;
    const { tileHeight } = terrain.map;
    const [high, low] = y < toY ? [y, toY] : [toY, y];
    for (let top = Math.floor((high - height) / tileHeight) * tileHeight; top < low; top += tileHeight) {
      // Where its feet are as it enters this row of tiles, and as it leaves it.
      const enters = y === toY ? x : x + ((Math.max(high, top) - y) * (toX - x)) / (toY - y);
      const leaves = y === toY ? toX : x + ((Math.min(low, top + tileHeight + height) - y) * (toX - x)) / (toY - y);
      const left = Math.floor(Math.min(enters, leaves)) - halfWidth;
      const right = Math.ceil(Math.max(enters, leaves)) + halfWidth;
      if (terrain.hasWallIn(left | 0, top | 0, right | 0, (top | 0) + 1)) return false;
    }
    return this.blocks.isEmpty || !this.crossesBlock(x, y, toX - x, toY - y);
  }

  private crossesBlock(x: number, y: number, dx: number, dy: number): boolean {
    const { halfWidth, height } = this;
    const own = boxAt(this, x, y);
    return this.blocks.within(boxAround({ x, y }, dx, dy, Math.max(halfWidth, height))).some((block) => {
      const feet = { ...padded(block, halfWidth, 0), bottom: block.bottom + height };
      return !overlap(block, own) && entry(x, y, dx, dy, feet, -HAIR) <= 1;
    });
  }

  /** The first pixel outside the body. */
  front(x: number, direction: number): number {
    return direction > 0 ? x + this.halfWidth : x - this.halfWidth - 1;
  }
}
