import { Blocks } from "../../terrain/blocks.js";
import { Collider } from "../../terrain/collider.js";
import type { TileMap } from "../../terrain/map.js";
import type { Movement, Point, Size, Space } from "../movement.js";
import { Terrain } from "../../terrain/terrain.js";
import { trace } from "../../terrain/trace.js";
import { TopMovement } from "./movement.js";

/** A world seen from above, with walls all round it. */
export class TopSpace implements Space {
  readonly mapWidth: number;
  readonly width: number;
  readonly height: number;
  readonly blocks: Blocks;
  private readonly terrain: Terrain;
  /** By size, so that kinds and players of one size share their ways. */
  private readonly movements = new Map<string, Movement>();

  constructor(
    map: TileMap,
    readonly copies: number,
    private readonly tickRate: number,
  ) {
    this.terrain = new Terrain(map, copies, true);
    this.blocks = new Blocks(map);
    this.mapWidth = this.terrain.mapWidth;
    this.width = this.terrain.width;
    this.height = this.terrain.height;
  }

  movementFor(size: Size): Movement {
    const key = `${size.width} ${size.height}`;
    if (!this.movements.has(key))
      this.movements.set(key, new TopMovement(new Collider(this.terrain, this.blocks, size), this.tickRate));
    return this.movements.get(key)!;
  }

  trace(from: Point, dx: number, dy: number, passes: number[]): Point {
    return trace(this.terrain, this.blocks, from, dx, dy, passes);
  }
}
