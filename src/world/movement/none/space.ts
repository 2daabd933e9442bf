import { Blocks } from "../../terrain/blocks.js";
import { FOREVER, type Movement, type Point, type Space, Style } from "../movement.js";

/** For what has no body: the match, and everything in a world with no map. It stays at 0, 0. */
export const NO_MOVEMENT: Movement = {
  halfWidth: 1,
  height: 1,
  floats: false,
  style: Style.Fixed,
  spaceWidth: 1,
  pitY: FOREVER,
  step() {},
  fallSpeed: () => 0,
  steadyTicks: () => FOREVER,
  restingY: () => 0,
  clearWalk: () => 0,
  wallAhead: () => false,
  ledgeAhead: () => false,
  overlapsWall: () => false,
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
