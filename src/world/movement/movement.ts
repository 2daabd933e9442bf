import type { Body } from "../entities/body.js";
import type { Collider } from "../terrain/collider.js";
import type { Navigator } from "../navigation/navigator.js";

/** A count of ticks that stands for no end. Infinity would make every such count a float. */
export const FOREVER = 2 ** 30 - 1;

/** Nothing rises above this, so that a position always fits in 32 bits. */
export const TOP_OF_SKY = -(2 ** 30);
const MAX_SPEED = 30000;

/** The most pixels a second by which spacing moves a body beyond its own speed. */
export const PUSH_SPEED = 240;

/** A speed as a body stores it. */
export function wholeSpeed(speed: number): number {
  return Math.max(-MAX_SPEED, Math.min(MAX_SPEED, Math.round(speed))) | 0;
}

export interface Point {
  x: number;
  y: number;
}

/** A straight move of a body's feet. */
export interface Move extends Point {
  dx: number;
  dy: number;
}

export interface Size {
  width: number;
  height: number;
}

/** How a kind is steered. `steering.ts` has what each does. */
export const enum Style {
  /** It has no place: the match, and everything in a world with no map. */
  Fixed,
  /** Seen from the side, under gravity. It is steered only to the left and right. */
  Walks,
  /** Seen from the side, with no gravity. It goes any way, and faces left or right. */
  Flies,
  /** Seen from above. It goes any way, and faces any angle. */
  TopDown,
}

/** The physics of bodies of one size in a space, in whole pixels. */
export interface Movement {
  readonly style: Style;
  readonly halfWidth: number;
  readonly height: number;
  /** Whether `vy` is as steady as `vx`, so that a body may sleep while it goes up or down. */
  readonly floats: boolean;
  /** The width of the whole space. */
  readonly spaceWidth: number;
  /** A body at this height or below has fallen out of the map. */
  readonly pitY: number;
  /** The highest speed along an axis that any such body has been given. */
  fastest: number;
  /** Paths round walls, in a world that has them. */
  readonly navigator?: Navigator;
  /** Undefined in a world with no map. */
  readonly collider?: Collider;

  /** Moves the body through one tick. With `pausesAtLedges`, the step ends at a ledge that it would have passed. */
  step(body: Body, pausesAtLedges: boolean): void;
  /**
   * For how many ticks the body will go straight on, no further than `max` pixels, with no change in what it
   * touches and without reaching its goal. FOREVER for one at rest.
   */
  steadyTicks(body: Body, max: number): number;
  /** Its present speed downwards. */
  fallSpeed(body: Body): number;
  /** For one under gravity: how far down its arc takes it in its next step, if nothing is in the way. */
  nextFall?(body: Body): number;
  wallAhead(body: Body): boolean;
  ledgeAhead(body: Body): boolean;
  /** The y at which a body that is let go at this point comes to rest. */
  restingY(x: number, y: number): number;
  /** How far a body can walk before a wall or a ledge; at most `max`. */
  clearWalk(x: number, y: number, direction: number, max: number): number;
  overlapsWall(x: number, y: number): boolean;
}
