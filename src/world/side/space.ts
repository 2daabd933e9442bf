import type { TileMap } from "../map.js";
import type { Movement, Point, Size, Space } from "../movement.js";
import { type Physics, SideMovement } from "./movement.js";
import { Terrain } from "./terrain.js";

/** A world seen from the side, with gravity, floors and ledges. */
export class SideSpace implements Space {
  readonly mapWidth: number;
  readonly width: number;
  readonly height: number;
  private readonly terrain: Terrain;

  constructor(
    map: TileMap,
    readonly copies: number,
    private readonly physics: Physics,
  ) {
    this.terrain = new Terrain(map, copies);
    this.mapWidth = this.terrain.mapWidth;
    this.width = this.terrain.width;
    this.height = this.terrain.height;
  }

  movementFor(size: Size): Movement {
    return new SideMovement(this.terrain, size, this.physics);
  }

  trace(x: number, y: number, dx: number): Point {
    const direction = dx < 0 ? -1 : 1;
    return { x: x + direction * this.terrain.toWall(x, y, y + 1, direction, Math.abs(dx)), y };
  }
}
