import type { Blocks } from "../terrain/blocks.js";
import type { Body } from "../entities/body.js";

/* All that the rest of the world knows of terrain and physics. Each kind of world implements it in a folder of its own. */

/** A count of ticks that stands for no end. Infinity would make every such count a float. */
export const FOREVER = 2 ** 30 - 1;

/** Nothing rises above this, so that a position always fits in 32 bits. */
export const TOP_OF_SKY = -(2 ** 30);
const FASTEST = 30000;

/** A speed as a body stores it. */
export function wholeSpeed(speed: number): number {
  return Math.max(-FASTEST, Math.min(FASTEST, Math.round(speed))) | 0;
}

export interface Point {
  x: number;
  y: number;
}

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
  readonly blocks: Blocks;
  movementFor(kind: Size & { gravity?: number }): Movement;
  /** Where a point that moves by `dx` and `dy` ends: there, or at the first wall that is not one of the refs in `passes`. */
  trace(from: Point, dx: number, dy: number, passes: number[]): Point;
}

/** How bodies of one size move through a space, in whole pixels. */
export interface Movement {
  readonly halfWidth: number;
  readonly height: number;
  /** Whether `vy` is as steady as `vx`, so that a body may sleep while it goes up or down. */
  readonly floats: boolean;

  /** Whether ahead is any angle, and not only left or right. */
  readonly turnsFreely?: boolean;

  /** Puts it at rest, as it is when it has just been placed. */
  reset(body: Body): void;
  /** Replaces its speed on each axis that is given. It does not turn. */
  setVelocity(body: Body, vx: number | undefined, vy: number | undefined): void;
  /** Sets it going the way it faces, or backwards at a negative speed, until a wall stops it. */
  walk(body: Body, speed: number): void;
  /** Sets it going to a point, or as near as it can get. */
  goTo(body: Body, x: number, y: number, speed: number): void;
  /** Sets it going along the next part of a way round walls, in a world that has such ways. */
  follow?(body: Body, x: number, y: number, speed: number): void;
  /** Sets it going by a player's two axes. */
  steer(body: Body, moveX: number, moveY: number, speed: number): void;
  /** Turns it towards what is this far from it. */
  face(body: Body, dx: number, dy: number): void;
  turn(body: Body): void;
  /** Takes this much from its speed. */
  brake(body: Body, speed: number): void;
  /** Whether what is this far from it is on the side that it faces. */
  isAhead(body: Body, dx: number, dy: number): boolean;
  /** The angle that is ahead. */
  heading(body: Body): number;
  /** How far it has to go to what is this far from it. */
  distance(dx: number, dy: number): number;
  /** Its present speed downwards. */
  fallSpeed(body: Body): number;

  /** Moves the body through one tick. With `pausesAtLedges`, the step ends at a ledge that it would have passed. */
  step(body: Body, pausesAtLedges: boolean): void;
  /**
   * For how many ticks the body will go straight on, no further than `most` pixels, with no change in what it
   * touches and without reaching its goal. FOREVER for one at rest.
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
