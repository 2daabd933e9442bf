import { type Body, NONE } from "../../entities/body.js";
import type { Collider } from "../../terrain/collider.js";
import { FOREVER, TOP_OF_SKY, type Movement, Style } from "../movement.js";
import { ticksShortOf, displacement } from "../displacement.js";
import type { PastRules } from "../../past/rules.js";
import { Arc, FASTEST_FALL } from "./arc.js";
import { Walkways } from "./walkways.js";

export interface Physics {
  tickRate: number;
  gravity: number;
  past: PastRules;
}

export class SideMovement implements Movement {
  readonly halfWidth: number;
  readonly height: number;
  readonly spaceWidth: number;
  readonly pitY: number;
  fastest = 0;
  readonly style = Style.Walks;
  readonly floats = false;
  private readonly arc: Arc;
  private readonly walkways: Walkways;

  constructor(
    readonly collider: Collider,
    private readonly physics: Physics,
  ) {
    this.halfWidth = collider.halfWidth;
    this.height = collider.height;
    this.spaceWidth = collider.terrain.width;
    this.pitY = collider.terrain.pitY;
    this.arc = new Arc(physics.tickRate, physics.gravity);
    this.walkways = new Walkways(collider.terrain, collider.height);
  }

  fallSpeed({ vy, arcTicks }: Body): number {
    return Math.min(FASTEST_FALL, vy + displacement(this.physics.gravity, 0, arcTicks, this.physics.tickRate));
  }

  nextFall({ vy, arcTicks }: Body): number {
    return this.arc.drop(vy, arcTicks + 1) - this.arc.drop(vy, arcTicks);
  }

  step(body: Body, pausesAtLedges: boolean): void {
    const isGrounded = body.air === 0;
    const { vx, vy } = body;
    if (!(isGrounded && vy === 0 && vx !== 0 && this.walkOn(body))) {
      if (vx !== 0) this.advance(body, pausesAtLedges);
      const stands = isGrounded && vy >= 0 && this.toFloor(body.x, body.y, 1) === 0;
      if (stands) body.vy = 0;
      else if (this.physics.past.steppedArcs) this.fallBySteps(body);
      else this.followArc(body);
    }
    body.at++;
  }

  steadyTicks(body: Body, max: number): number {
    const { vx, facing } = body;
    if (body.air > 0 || vx * facing < 0) return 0;
    if (vx === 0) return FOREVER;
    const { x, goalX: goal } = body;
    const clear = this.clearWalk(x, body.y, facing, goal === NONE ? max : Math.min(max, Math.abs(goal - x)));
    return ticksShortOf(clear, Math.abs(vx), body.at, this.physics.tickRate);
  }

  restingY(x: number, y: number): number {
    return y + this.toFloor(x, y, 1 << 30);
  }

  clearWalk(x: number, y: number, direction: number, max: number): number {
    if (this.surelyClear(x, y, direction) >= max) return max;
    return this.collider.toLedge(x, y, direction, this.collider.toWall(x, y, direction, max));
  }

  wallAhead({ x, y, facing }: Body): boolean {
    return this.surelyClear(x, y, facing) === 0 && this.collider.toWall(x, y, facing, 1) === 0;
  }

  ledgeAhead({ x, y, facing, air }: Body): boolean {
    return air === 0 && this.surelyClear(x, y, facing) === 0 && this.collider.toLedge(x, y, facing, 1) === 0;
  }

  overlapsWall(x: number, y: number): boolean {
    return this.collider.overlapsWall(x, y);
  }

  /** How far it can walk, or less. */
  private surelyClear(x: number, y: number, direction: number): number {
    const { collider } = this;
    return collider.blocks.isEmpty ? this.walkways.from(collider.front(x, direction), y, direction) : 0;
  }

  /** The whole step of one that has only floor ahead. Returns false, with nothing changed, for any other. */
  private walkOn(body: Body): boolean {
    const { x, vx, at, goalX: goal } = body;
    const direction = vx > 0 ? 1 : -1;
    const wanted = Math.abs(displacement(vx, at, at + 1, this.physics.tickRate));
    if (wanted === 0 || goal === x || this.surelyClear(x, body.y, direction) <= wanted) return false;
    this.moveBy(body, direction, wanted, goal === NONE ? wanted + 1 : Math.abs(goal - x));
    return true;
  }

  private advance(body: Body, pausesAtLedges: boolean): void {
    const { x, y, vx, at, goalX: goal, air } = body;
    const direction = vx > 0 ? 1 : -1;
    let wanted = Math.abs(displacement(vx, at, at + 1, this.physics.tickRate));
    if (pausesAtLedges && air === 0) wanted = this.collider.toNextLedge(x, y, direction, wanted);
    // Looking one pixel further stops it in the tick it touches, so that it is never seen pressing on a wall.
    let free = this.collider.toWall(x, y, direction, wanted + 1);
    if (goal !== NONE) {
      free = Math.min(free, Math.abs(goal - x));
      if (air === 0) free = this.collider.toLedge(x, y, direction, free);
    }
    this.moveBy(body, direction, wanted, free);
  }

  /** It stops if it uses up all that is free. */
  private moveBy(body: Body, direction: number, wanted: number, free: number): void {
    body.x += direction * Math.min(free, wanted);
    if (free > wanted) return;
    body.vx = 0;
    body.goalX = NONE;
  }

  /** Here `vy` stays the speed at which the arc began. */
  private followArc(body: Body): void {
    const { vy, arcTicks } = body;
    const dy = this.nextFall(body);
    body.air++;
    body.arcTicks++;
    if (arcTicks < this.arc.risingTicks(vy)) this.rise(body, -dy);
    else this.descend(body, dy);
  }

  /** Rounds in every tick, so the height of a jump depends on the tick rate. */
  private fallBySteps(body: Body): void {
    const { vy, air } = body;
    const { tickRate, gravity } = this.physics;
    body.air++;
    body.vy = Math.min(FASTEST_FALL, vy + displacement(gravity, air, air + 1, tickRate));
    const dy = displacement((vy + body.vy) / 2, air, air + 1, tickRate);
    if (dy < 0 || body.vy < 0) this.rise(body, -dy);
    else this.descend(body, dy);
  }

  private rise(body: Body, pixels: number): void {
    const { x, y } = body;
    const max = Math.min(pixels, y - TOP_OF_SKY);
    const free = this.collider.toCeiling(x, y, max);
    body.y = y - free;
    if (free < pixels) body.launch(0);
  }

  private descend(body: Body, pixels: number): void {
    const free = this.toFloor(body.x, body.y, pixels + 1);
    body.y += Math.min(free, pixels);
    if (free > pixels) return;
    body.launch(0);
    body.air = 0;
  }

  private toFloor(x: number, y: number, max: number): number {
    return this.collider.toFloor(x, y, max, true);
  }
}
