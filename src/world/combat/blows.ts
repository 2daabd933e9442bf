import { angleOf, vectorOf, wholeAngle } from "../spatial/angles.js";
import type { Value } from "../../fsm/index.js";
import { finiteValues } from "../behaviour/messages.js";
import { isStunned } from "../movement/pace.js";
import type { HurtEffect, Ray, ShotEffect, SpawnEffect, StrikeEffect } from "../effects/effects.js";
import { boxAround } from "../spatial/geometry.js";
import type { Pool } from "../entities/pool.js";
import type { Box } from "../terrain/map.js";
import { rayToWall } from "../terrain/rays.js";
import type { Terrain } from "../terrain/terrain.js";
import { type Point, Style, wholeSpeed } from "../movement/movement.js";
import * as steering from "../movement/steering.js";

interface Blow {
  damage: number;
  /** A trigger fired on whatever is hit, besides `hit`. */
  effect?: string;
  /** In whole degrees, or towards its target. By default, ahead. */
  angle?: number | "toTarget";
}

/** @inline */
export interface Strike extends Blow {
  reach: number;
  /** To all sides, and not only ahead. */
  around?: boolean;
  /** Passes walls and solid entities, which otherwise stop it. */
  through?: boolean;
}

/** @inline */
export interface Shoot extends Blow {
  speed: number;
  range: number;
}

/** @inline */
export interface ShootKind {
  /** The kind of NPC that is fired. */
  kind: string;
  speed: number;
  /** In whole degrees, or towards its target. By default, ahead. */
  angle?: number | "toTarget";
  params?: Record<string, Value>;
}

/** @inline */
export interface Hurt {
  /** One ref or several, a group, or the name of spawns in the map. */
  to: number | number[] | string;
  damage: number;
  /** A trigger fired on whatever is hit, besides `hit`. */
  effect?: string;
}

const MAX_FLIGHT_SECONDS = 10;
const MAX_LINE = 2 ** 20;

export function strikeOf(pool: Pool, id: number, strike: Strike): StrikeEffect {
  const { reach, around } = strike;
  const { kind, movement } = pool;
  const angle = angleFor(pool, id, strike);
  const { x, y, facing } = pool.body(id);
  const middle = { x, y: y - pool.middle };
  if (around && movement.style === Style.TopDown) {
    const effect = strikeIn(boxAround(middle, 0, 0, reach), middle, undefined, pool, id, strike);
    effect.radius = reach;
    return effect;
  }
  if (!around && angle !== undefined) {
    // As thick as the body is high, so that at 0 degrees it is the same as a strike ahead.
    const pad = Math.min(kind.height, reach) >> 1;
    const [start, way] = [vectorOf(angle, pad), vectorOf(angle, Math.min(reach, MAX_LINE) - 2 * pad)];
    const from = { x: middle.x + start.x, y: middle.y + start.y };
    const effect = strikeIn(boxAround(from, way.x, way.y, pad), from, angle, pool, id, strike);
    effect.line = { dx: way.x, dy: way.y, pad };
    return effect;
  }
  const spread = around ? reach / 2 : 0;
  const box = {
    left: around || facing < 0 ? x - reach : x,
    right: around || facing > 0 ? x + reach : x,
    top: y - kind.height - spread,
    bottom: y + spread,
  };
  return strikeIn(box, { x, y }, around ? undefined : steering.headingOf(movement, pool.body(id)), pool, id, strike);
}

/* The fields are written out because spreading them takes as long as the rest of the action. */
function strikeIn(
  box: Box,
  { x, y }: Point,
  angle: number | undefined,
  pool: Pool,
  id: number,
  blow: Strike,
): StrikeEffect {
  const { doer, projectile, team, damage, trigger, lag } = blowOf(pool, id, blow);
  const { left, right, top, bottom } = box;
  const body = pool.body(id);
  const origin = blow.through || pool.context.past.throughWalls ? undefined : { x: body.x, y: body.y - pool.middle };
  return {
    type: "strike",
    doer,
    projectile,
    team,
    damage,
    trigger,
    lag,
    angle,
    x,
    y,
    left,
    right,
    top,
    bottom,
    origin,
  };
}

export function shootingOf(pool: Pool, id: number, shot: Shoot | ShootKind): ShotEffect | SpawnEffect {
  return "kind" in shot && shot.kind !== undefined ? launchOf(pool, id, shot) : shotOf(pool, id, shot as Shoot);
}

function launchOf(pool: Pool, id: number, shot: ShootKind): SpawnEffect {
  if (Number.isNaN(Number(shot.speed))) throw new RangeError(`speed is ${shot.speed}`);
  const { x, y, velocity, angle } = aimOf(pool, id, shot);
  const { ref, facing, shooter } = pool.body(id);
  const heading = angle ?? (facing > 0 ? 0 : 180);
  const team = pool.teams.of(id);
  return {
    type: "spawn",
    doer: ref,
    kind: shot.kind,
    count: 1,
    x,
    y,
    origin: undefined,
    facing: Math.sign(velocity.x) || facing,
    params: shot.params && finiteValues(shot.params),
    launch: { vx: velocity.x, vy: velocity.y, heading, team, shooter: shooter || ref, lag: lagOf(pool, id) },
  };
}

/** Where a shot starts, and how it goes. */
function aimOf(pool: Pool, id: number, shot: Pick<Shoot, "speed" | "angle">) {
  const { past } = pool.context;
  const speed = wholeSpeed(shot.speed);
  const angle = angleFor(pool, id, shot);
  const { x, y: feet, facing, target, targetX, targetDy, targetMiddle } = pool.body(id);
  const y = feet - pool.middle;
  const toTarget = { x: targetX - x, y: targetDy + pool.middle - targetMiddle };
  const isAimed =
    shot.angle === "toTarget" && target !== 0 && !past.sightAtFeet && (toTarget.x !== 0 || toTarget.y !== 0);
  let velocity = angle === undefined ? { x: wholeSpeed(shot.speed * facing), y: 0 } : vectorOf(angle, speed);
  // Straight at the middle that it sees, since the nearest whole degree may meet a wall or miss.
  let direction = velocity;
  if (isAimed) {
    const scale = speed / Math.sqrt(toTarget.x * toTarget.x + toTarget.y * toTarget.y);
    velocity = { x: wholeSpeed(toTarget.x * scale), y: wholeSpeed(toTarget.y * scale) };
    direction = { x: toTarget.x * Math.sign(speed), y: toTarget.y * Math.sign(speed) };
  }
  return { x, y, speed, angle, velocity, direction };
}

function shotOf(pool: Pool, id: number, shot: Shoot): ShotEffect {
  const { past, space } = pool.context;
  const { x, y, speed, velocity, direction } = aimOf(pool, id, shot);
  const seconds = Math.min(MAX_FLIGHT_SECONDS, Math.abs(shot.range / shot.speed));
  const range = Math.min(Math.abs(shot.range) || 0, Math.abs(speed) * MAX_FLIGHT_SECONDS);
  const { doer, projectile, team, damage, trigger, lag } = blowOf(pool, id, shot);
  return {
    type: "shot",
    doer,
    projectile,
    team,
    damage,
    trigger,
    lag,
    x,
    y,
    vx: velocity.x,
    vy: velocity.y || undefined,
    ticksLeft: Math.ceil(seconds * pool.tickRate),
    ray: past.unswept ? undefined : rayOf(space.terrain, { x, y }, direction, Math.abs(speed) / pool.tickRate, range),
  };
}

/** A stun stops it, except on itself, so that a poison goes on. */
export function hurtOf(pool: Pool, id: number, hurt: Hurt): HurtEffect | undefined {
  const { to } = hurt;
  const { doer, team, damage, trigger } = blowOf(pool, id, hurt);
  const body = pool.body(id);
  const { ref, x, y, vx, shooter } = body;
  if (isStunned(body) && to !== ref) return undefined;
  const vy = pool.movement.fallSpeed(body);
  const angle = shooter !== 0 && (vx !== 0 || vy !== 0) ? angleOf(vx, vy) : undefined;
  const victims = Array.isArray(to) ? [...to] : to;
  return { type: "hurt", doer, team, damage, trigger, lag: undefined, to: victims, x, y, angle };
}

/** `direction` is in whole numbers, of any length. */
export function rayOf(terrain: Terrain, { x, y }: Point, direction: Point, step: number, range: number): Ray {
  const size = Math.sqrt(direction.x * direction.x + direction.y * direction.y) || 1;
  const length = Math.min(range, size * rayToWall(terrain, x, y, direction.x, direction.y, range / size));
  return { x, y, dx: direction.x / size, dy: direction.y / size, step, flown: 0, length };
}

function blowOf(pool: Pool, id: number, { damage, effect }: Blow) {
  // A throw here freezes only the entity that struck. One when the blow lands would end the room.
  if (!Number.isFinite(damage)) throw new RangeError(`damage is ${damage}`);
  const { ref, shooter } = pool.body(id);
  return {
    doer: shooter || ref,
    projectile: shooter === 0 ? undefined : ref,
    team: pool.teams.of(id),
    damage,
    trigger: effect,
    lag: lagOf(pool, id) || undefined,
  };
}

/** A projectile keeps the lag that its shooter had. */
function lagOf(pool: Pool, id: number): number {
  return pool.body(id).lag || pool.context.lagOf(pool.frame.moment);
}

/** Undefined for straight to the left or right, the way that it faces. */
function angleFor(pool: Pool, id: number, { angle }: Pick<Blow, "angle">): number | undefined {
  if (angle !== undefined && angle !== "toTarget") {
    if (!Number.isFinite(angle)) throw new RangeError(`angle is ${angle}`);
    return wholeAngle(angle);
  }
  const { target, targetX, targetDy, x, heading } = pool.body(id);
  if (angle === undefined || target === 0) return pool.movement.style === Style.TopDown ? heading : undefined;
  // From middle to middle.
  const targetHeight = pool.context.byRef(target)?.pool.kind.height ?? pool.kind.height;
  return angleOf(targetX - x, targetDy + ((pool.kind.height - targetHeight) >> 1));
}
