import { type Body, NONE } from "../entities/body.js";
import type { Pool } from "../entities/pool.js";
import { angleOf } from "../spatial/angles.js";
import { displacement } from "./displacement.js";
import { type Movement, Style, TOP_OF_SKY } from "./movement.js";
import { pacedSpeed } from "./pace.js";
import * as steering from "./steering.js";

/* How a projectile moves. Other bodies go across and then down, and slide along walls. It keeps to its line, and stops. */

/** Near walls, a line is followed in pieces of at most this many pixels. */
const PIECE = 4;

/** The axis on which a wall stopped a move. */
const enum Blocked {
  No,
  Across,
  Down,
}

/** A projectile has met a wall in this tick. It keeps its velocity until it is known to have touched nobody before that. */
export interface Impact {
  pool: Pool;
  id: number;
  ref: number;
  /** The velocity with which it would bounce off. */
  vx: number;
  vy: number;
}

/** One that is finding its way, or walking to a goal, moves as any NPC does. */
export function fliesStraight({ style, floats }: Movement, body: Body): boolean {
  if (body.shooter === 0 || style === Style.Fixed) return false;
  return floats ? body.following <= 1 && body.held === 0 : body.goalX === NONE;
}

export function flyStraight(pool: Pool, id: number, pace: number): void {
  const { movement, tickRate } = pool;
  const body = pool.body(id);
  const { x, y, at, vx, goalX, goalY } = body;
  const vy = movement.fallSpeed(body);
  const stands = !movement.floats && body.air === 0 && body.vy >= 0 && isOnFloor(movement, body);
  let dx = displacement(pacedSpeed(body, pace, vx), at, at + 1, tickRate);
  let dy = 0;
  if (movement.floats) dy = displacement(pacedSpeed(body, pace, vy), at, at + 1, tickRate);
  else if (!stands) dy = movement.nextFall!(body);
  if (goalX !== NONE) {
    dx = Math.sign(dx) * Math.min(Math.abs(dx), Math.abs(goalX - x));
    dy = Math.sign(dy) * Math.min(Math.abs(dy), Math.abs(goalY - y));
  }
  const blocked = moveStraight(movement, body, dx, dy);
  body.at++;
  if (goalX !== NONE) {
    if (body.x === goalX) body.vx = 0;
    if (body.y === goalY) body.vy = 0;
    if (body.vx === 0 && body.vy === 0) body.goalX = NONE;
  }
  if (stands) body.launch(0);
  else if (!movement.floats) body.arcTicks++;
  if (!movement.floats && !(stands && isOnFloor(movement, body))) body.air++;
  if (blocked === Blocked.No) return;
  const turn = blocked === Blocked.Across ? -1 : 1;
  pool.impacts.push({ pool, id, ref: body.ref, vx: turn * vx, vy: -turn * vy });
}

/** Moves a body along a line, as far as the first wall. */
export function moveStraight({ collider, floats }: Movement, body: Body, dx: number, dy: number): Blocked {
  const { x, y } = body;
  if (floats && y + dy > TOP_OF_SKY && collider!.isClearBetween(x, y, x + dx, y + dy)) {
    body.x += dx;
    body.y += dy;
    return Blocked.No;
  }
  const pieces = Math.ceil(Math.max(Math.abs(dx), Math.abs(dy)) / PIECE);
  for (let piece = 1; piece <= pieces; piece++) {
    const across = Math.abs(x + Math.round((dx * piece) / pieces) - body.x);
    const freeAcross = across && collider!.toWall(body.x, body.y, Math.sign(dx), across);
    body.x += Math.sign(dx) * freeAcross;
    if (freeAcross < across) return Blocked.Across;
    const down = Math.abs(y + Math.round((dy * piece) / pieces) - body.y);
    const freeDown =
      dy > 0
        ? collider!.toFloor(body.x, body.y, down, !floats)
        : collider!.toCeiling(body.x, body.y, Math.min(down, body.y - TOP_OF_SKY));
    body.y += Math.sign(dy) * freeDown;
    if (freeDown < down) return Blocked.Down;
  }
  return Blocked.No;
}

/** Stops a projectile at the wall that it has met, and tells its machine. */
export function hitWall({ pool, id, ref, vx, vy }: Impact): void {
  if (!pool.population.has(id) || pool.refOf(id) !== ref) return;
  const { movement } = pool;
  pool.sleep.wake(id);
  const body = pool.body(id);
  steering.setVelocity(movement, body, 0, 0);
  if (!movement.floats && isOnFloor(movement, body)) body.air = 0;
  pool.sense(id, pool.senses.withContact);
  pool.fire(id, "hitWall", { angle: angleOf(vx, vy), speed: Math.round(Math.sqrt(vx * vx + vy * vy)) });
}

function isOnFloor({ collider }: Movement, { x, y }: Body): boolean {
  return collider!.toFloor(x, y, 1, true) === 0;
}
