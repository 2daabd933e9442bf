import type { Body } from "./body.js";

/* All that the rest of the world knows of terrain and physics. Each kind of world implements it in a folder of its own. */

/** A count of ticks that stands for no end. Infinity would make every such count a float. */
export const FOR_EVER = 2 ** 30 - 1;

export interface Size {
  width: number;
  height: number;
}

/** The map, repeated side by side. */
export interface Space {
  readonly copies: number;
  /** Of one copy. */
  readonly mapWidth: number;
  readonly width: number;
  readonly height: number;
  movementFor(size: Size): Movement;
  /** How far a point can go in `direction` before a wall; at most `most`. */
  trace(x: number, y: number, direction: number, most: number): number;
}

/** How bodies of one size move through a space, in whole pixels. */
export interface Movement {
  readonly halfWidth: number;
  readonly height: number;
  /** Moves the body through one tick. With `pausesAtLedges`, the step ends at a ledge that it would have passed. */
  step(body: Body, pausesAtLedges: boolean): void;
  /**
   * For how many ticks the body will go straight on, no further than `most` pixels, with no change in what it
   * touches and without reaching its goal. FOR_EVER for one at rest.
   */
  steadyTicks(body: Body, most: number): number;
  /** The y at which a body that is let go at this point comes to rest. */
  restingY(x: number, y: number): number;
  /** How far a body can walk before a wall or a ledge; at most `most`. */
  clearWalk(x: number, y: number, direction: number, most: number): number;
  wallAhead(body: Body): boolean;
  ledgeAhead(body: Body): boolean;
  overlapsWall(x: number, y: number): boolean;
  /** Whether a body at this height has fallen out of the map. */
  isLost(y: number): boolean;
}
