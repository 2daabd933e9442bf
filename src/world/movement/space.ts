import { pastRules } from "../past/rules.js";
import type { GameData } from "../rules.js";
import { Blocks } from "../terrain/blocks.js";
import { Collider } from "../terrain/collider.js";
import { Terrain } from "../terrain/terrain.js";
import { FreeMovement } from "./free-movement.js";
import { type Movement, type Point, PUSH_SPEED, type Size } from "./movement.js";
import { NO_MOVEMENT } from "./none/movement.js";
import { FASTEST_FALL } from "./side/arc.js";
import { SideMovement } from "./side/movement.js";
import { TopMovement } from "./top/movement.js";

/** The map, repeated side by side, and how each kind moves in it. It is the one place that knows the kinds of world. */
export class Space {
  readonly terrain: Terrain;
  readonly blocks: Blocks;
  /** Of one copy. */
  readonly mapWidth: number;
  readonly width: number;
  readonly height: number;
  /** `fastest` in the saved world that this one goes on from. */
  fastestBefore = 0;
  /** Whether bodies may be pushed as well. */
  hasSpacing = false;
  /** By size and gravity, so that kinds and players that are alike share their tables and paths. */
  private readonly movements = new Map<string, Movement>();

  constructor(
    private readonly data: Pick<GameData, "world" | "map" | "tickRate" | "gravity">,
    readonly copies: number,
    private readonly past = pastRules(),
  ) {
    const isPoint = data.world === "none";
    this.terrain = new Terrain(data.map, copies, data.world === "top");
    this.blocks = new Blocks(isPoint ? { tileWidth: 1, tileHeight: 1 } : data.map);
    this.mapWidth = isPoint ? 1 : this.terrain.mapWidth;
    this.width = isPoint ? 1 : this.terrain.width;
    this.height = isPoint ? 0 : this.terrain.height;
  }

  movementFor(kind: Size & { gravity?: number }): Movement {
    const { width, height, gravity = this.data.gravity } = kind;
    const key = `${width} ${height} ${gravity}`;
    if (!this.movements.has(key)) this.movements.set(key, this.createMovement(kind, gravity));
    return this.movements.get(key)!;
  }

  /** The highest speed along an axis that any body has been given. Searches for moving bodies are widened by it. */
  get fastest(): number {
    let fastest = this.fastestBefore;
    for (const movement of this.movements.values()) fastest = Math.max(fastest, movement.fastest);
    return fastest;
  }

  /** The furthest that any body goes in one step, across and up or down. */
  maxStep(): Point {
    const fastest = this.fastest + (this.hasSpacing ? PUSH_SPEED : 0);
    const { tickRate, world } = this.data;
    // The step at the top of a jump can cover two ticks' worth.
    const down = world === "top" ? fastest : 2 * Math.max(fastest, FASTEST_FALL);
    return { x: Math.ceil(fastest / tickRate), y: Math.ceil(down / tickRate) };
  }

  private createMovement(size: Size, gravity: number): Movement {
    const { world, tickRate } = this.data;
    if (world === "none") return NO_MOVEMENT;
    const collider = new Collider(this.terrain, this.blocks, size);
    if (world === "top") return new TopMovement(collider, tickRate);
    if (gravity === 0) return new FreeMovement(collider, tickRate);
    return new SideMovement(collider, { tickRate, gravity, past: this.past });
  }
}
