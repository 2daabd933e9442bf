import { Blocks } from "../../terrain/blocks.js";
import { Collider } from "../../terrain/collider.js";
import { FreeMovement } from "../free-movement.js";
import type { TileMap } from "../../terrain/map.js";
import type { Movement, Point, Size, Space } from "../movement.js";
import { Terrain } from "../../terrain/terrain.js";
import { trace } from "../../terrain/trace.js";
import { type Physics, SideMovement } from "./movement.js";

/** A world seen from the side, with gravity, floors and ledges. */
export class SideSpace implements Space {
  readonly mapWidth: number;
  readonly width: number;
  readonly height: number;
  readonly blocks: Blocks;
  private readonly terrain: Terrain;
  /** Each player is a pool, and those of a kind share one, so that it stays in the cache. */
  private readonly movements = new Map<Size, Movement>();

  constructor(
    map: TileMap,
    readonly copies: number,
    private readonly physics: Physics,
  ) {
    this.terrain = new Terrain(map, copies);
    this.blocks = new Blocks(map);
    this.mapWidth = this.terrain.mapWidth;
    this.width = this.terrain.width;
    this.height = this.terrain.height;
  }

  movementFor(kind: Size & { gravity?: number }): Movement {
    if (!this.movements.has(kind)) this.movements.set(kind, this.createMovement(kind));
    return this.movements.get(kind)!;
  }

  private createMovement(kind: Size & { gravity?: number }): Movement {
    const collider = new Collider(this.terrain, this.blocks, kind);
    const { gravity = this.physics.gravity } = kind;
    return gravity === 0
      ? new FreeMovement(collider, this.physics.tickRate)
      : new SideMovement(collider, { ...this.physics, gravity });
  }

  trace(from: Point, dx: number, dy: number, passes: number[]): Point {
    return trace(this.terrain, this.blocks, from, dx, dy, passes);
  }
}
