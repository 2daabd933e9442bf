import { Blocks } from "../../terrain/blocks.js";
import { type Body, NONE } from "../../entities/body.js";
import { FOREVER, type Movement, type Point, type Space } from "../movement.js";

/** For what has no body: the match, and everything in a world with no map. It stays at 0, 0. */
export const NO_MOVEMENT: Movement = {
  halfWidth: 1,
  height: 1,
  floats: false,
  reset(body: Body) {
    body.goalX = NONE;
  },
  setVelocity() {},
  walk() {},
  goTo() {},
  steer() {},
  face() {},
  turn() {},
  brake() {},
  step() {},
  isAhead: () => true,
  heading: () => 0,
  distance: () => 0,
  fallSpeed: () => 0,
  steadyTicks: () => FOREVER,
  restingY: () => 0,
  clearWalk: () => 0,
  wallAhead: () => false,
  ledgeAhead: () => false,
  overlapsWall: () => false,
  isLost: () => false,
};

export class NoSpace implements Space {
  readonly copies = 1;
  readonly mapWidth = 1;
  readonly width = 1;
  readonly height = 0;
  readonly blocks = new Blocks({ tileWidth: 1, tileHeight: 1 });

  movementFor(): Movement {
    return NO_MOVEMENT;
  }

  trace({ x, y }: Point, dx: number, dy: number): Point {
    return { x: x + dx, y: y + dy };
  }
}
