import { FOREVER, type Movement, Style } from "../movement.js";

/** For what has no body: the match, and everything in a world with no map. It stays at 0, 0. */
export const NO_MOVEMENT: Movement = {
  halfWidth: 1,
  height: 1,
  floats: false,
  style: Style.Fixed,
  spaceWidth: 1,
  fastest: 0,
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
