import { type Body, NONE } from "../entities/body.js";
import type { Collider } from "../terrain/collider.js";
import { FOREVER, type Movement, Style, TOP_OF_SKY } from "./movement.js";
import { ticksShortOf, displacement } from "./displacement.js";

/** A straight way is checked for walls in pieces this long, so that a diagonal is not taken for its whole box. */
const PIECE = 32;

/** Moves in straight lines in any direction, with no gravity, and slides along walls. Platforms do not stop it. */
export class FreeMovement implements Movement {
  readonly halfWidth: number;
  readonly height: number;
  readonly spaceWidth: number;
  readonly pitY: number;
  fastest = 0;
  readonly style: Style = Style.Flies;
  readonly floats = true;

  constructor(
    readonly collider: Collider,
    private readonly tickRate: number,
  ) {
    this.halfWidth = collider.halfWidth;
    this.height = collider.height;
    this.spaceWidth = collider.terrain.width;
    this.pitY = collider.terrain.pitY;
  }

  fallSpeed({ vy }: Body): number {
    return vy;
  }

  /** One axis and then the other, each with the whole box, so that no speed takes it through a wall or a corner. */
  step(body: Body): void {
    const { vx, vy, at, goalX, goalY } = body;
    const { collider, tickRate } = this;
    // Looking one pixel further stops it in the tick it touches, so that it is never seen pressing on a wall.
    if (vx !== 0) {
      const wanted = Math.abs(displacement(vx, at, at + 1, tickRate));
      const max = goalX === NONE ? wanted + 1 : Math.min(wanted + 1, Math.abs(goalX - body.x));
      const free = collider.toWall(body.x, body.y, Math.sign(vx), max);
      body.x += Math.sign(vx) * Math.min(free, wanted);
      if (free <= wanted) body.vx = 0;
    }
    if (vy !== 0) {
      const { x, y } = body;
      const wanted = Math.abs(displacement(vy, at, at + 1, tickRate));
      const max = goalX === NONE ? wanted + 1 : Math.min(wanted + 1, Math.abs(goalY - y));
      const free =
        vy > 0 ? collider.toFloor(x, y, max, false) : collider.toCeiling(x, y, Math.min(max, y - TOP_OF_SKY));
      body.y += Math.sign(vy) * Math.min(free, wanted);
      if (free <= wanted) body.vy = 0;
    }
    if (body.vx === 0 && body.vy === 0 && body.held === 0) body.goalX = NONE;
    body.at++;
  }

  steadyTicks(body: Body, max: number): number {
    const { x, y, vx, vy, at, goalX, goalY } = body;
    if (vx === 0 && vy === 0) return FOREVER;
    if (!this.sensesAlongItsWay(body)) return 0;
    const ticksFor = (pixels: number, speed: number) =>
      speed === 0 ? FOREVER : Math.floor((Math.max(0, pixels - 2) * this.tickRate) / Math.abs(speed));
    const fastest = Math.max(Math.abs(vx), Math.abs(vy));
    let limit = Math.min(
      ticksFor(max, fastest),
      ticksFor(Math.abs((vy > 0 ? this.collider.terrain.pitY : TOP_OF_SKY) - y), vy),
    );
    const ticksToGoal = (pixels: number, speed: number) =>
      speed === 0 ? FOREVER : ticksShortOf(Math.abs(pixels), Math.abs(speed), at, this.tickRate);
    if (goalX !== NONE) limit = Math.min(limit, ticksToGoal(goalX - x, vx), ticksToGoal(goalY - y, vy));

    const along = (speed: number, ticks: number, beyond: number) =>
      Math.sign(speed) * Math.max(0, Math.floor((Math.abs(speed) * ticks) / this.tickRate) + beyond);
    // In open ground one look does.
    if (this.collider.isClearBetween(x, y, x + along(vx, limit, 2), y + along(vy, limit, 2))) return limit;
    const piece = Math.max(1, ticksFor(PIECE, fastest));
    let ticks = 0;
    for (let size = piece; size > 0 && ticks < limit;) {
      const end = Math.min(limit, ticks + size);
      const from = { x: x + along(vx, ticks, 0), y: y + along(vy, ticks, 0) };
      // Rounding may take it one pixel further, and it looks one pixel ahead.
      if (this.collider.isClearBetween(from.x, from.y, x + along(vx, end, 2), y + along(vy, end, 2))) ticks = end;
      else size >>= 1;
    }
    return ticks;
  }

  restingY(_x: number, y: number): number {
    return y;
  }

  clearWalk(x: number, y: number, direction: number, max: number): number {
    return this.collider.toWall(x, y, direction, max);
  }

  wallAhead({ x, y, facing }: Body): boolean {
    return this.collider.toWall(x, y, facing, 1) === 0;
  }

  ledgeAhead(): boolean {
    return false;
  }

  overlapsWall(x: number, y: number): boolean {
    return this.collider.overlapsWall(x, y);
  }

  /** If not, walls may come and go on the side that it faces while its own way stays clear. */
  protected sensesAlongItsWay({ vx, facing }: Body): boolean {
    return vx * facing > 0;
  }
}
