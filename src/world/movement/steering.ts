import { type Body, NONE } from "../entities/body.js";
import { angleOf, signAcross, vectorOf } from "../spatial/angles.js";
import { type Movement, Style, TOP_OF_SKY, wholeSpeed } from "./movement.js";
import { noteHaste } from "./pace.js";

/* What sets a body's velocity, goal and facing. Only `Movement.step` changes its position. */

/** Long enough that every whole angle keeps both its parts. */
const UNIT = 1000;

/** Puts it at rest, as it is when it has just been placed. */
export function reset(movement: Movement, body: Body): void {
  const { style } = movement;
  body.goalX = NONE;
  setVelocity(movement, body, 0, 0);
  if (style === Style.Walks || style === Style.Flies) body.air = style === Style.Flies ? 1 : 0;
  if (style === Style.TopDown && signAcross(body.heading) * body.facing < 0) body.heading = body.facing > 0 ? 0 : 180;
}

/**
 * Replaces its speed on each axis that is given. Only a body that is seen from above turns to face that way. One that was on
 * its way forgets its destination, so that a crowd does not take it for one that has arrived.
 */
export function setVelocity(movement: Movement, body: Body, vx: number | undefined, vy: number | undefined): void {
  if (body.goalX !== NONE || body.following > 1) body.destinationX = body.destinationY = 0;
  drive(movement, body, vx, vy);
}

/** Stops it, and keeps its destination. */
export function halt(movement: Movement, body: Body): void {
  drive(movement, body, 0, movement.floats ? 0 : undefined);
}

function drive(movement: Movement, body: Body, vx: number | undefined, vy: number | undefined): void {
  const { style } = movement;
  if (style === Style.Fixed) return;
  if (vx !== undefined) body.vx = speedFor(movement, vx);
  if (vy !== undefined && style === Style.Walks) body.launch(speedFor(movement, vy));
  else if (vy !== undefined) body.vy = speedFor(movement, vy);
  // A walker that only jumps keeps its goal.
  if (vx === undefined && style === Style.Walks) return;
  body.goalX = NONE;
  body.held = 0;
  if (body.hasPace) {
    body.pushed = 0;
    noteHaste(movement, body);
  }
  if (style !== Style.TopDown) return;
  body.following = 0;
  face(movement, body, body.vx, body.vy);
}

export function jump(movement: Movement, body: Body, speed: number): void {
  body.launch(movement.style === Style.Fixed ? -wholeSpeed(speed) : -speedFor(movement, speed));
}

function speedFor(movement: Movement, speed: number): number {
  const whole = wholeSpeed(speed);
  if (Math.abs(whole) > movement.fastest) movement.fastest = Math.abs(whole);
  return whole;
}

/** Sets it going the way it faces, or backwards at a negative speed, until a wall stops it. */
export function walk(movement: Movement, body: Body, speed: number): void {
  if (movement.style !== Style.TopDown)
    return setVelocity(movement, body, speed * body.facing, movement.floats ? 0 : undefined);
  const { heading } = body;
  const { x, y } = vectorOf(heading, speed);
  setVelocity(movement, body, x, y);
  // A slow speed in whole pixels is only roughly that way.
  if (speed > 0) body.heading = heading;
}

/** Sets it going in a direction, such as that of a player's two axes. */
export function steer(movement: Movement, body: Body, dx: number, dy: number, speed: number): void {
  if (!movement.floats) {
    face(movement, body, dx, dy);
    return walk(movement, body, dx === 0 ? 0 : speed);
  }
  const scale = dx === 0 && dy === 0 ? 0 : speed / Math.sqrt(dx * dx + dy * dy);
  if (dx * body.facing < 0) body.facing = -body.facing;
  drive(movement, body, dx * scale, dy * scale);
  // With no speed it still turns that way.
  if (body.vx === 0 && body.vy === 0) face(movement, body, dx, dy);
}

/** Sets it going straight to a point, or as near as it can get. A walker goes by `x` alone. */
export function goTo(movement: Movement, body: Body, x: number, y: number, speed: number): void {
  const { floats, spaceWidth } = movement;
  // For a walker, any goal beyond an end of the world is the same as one just beyond it.
  const goalX = floats ? clampToSky(x) : Math.max(-1, Math.min(spaceWidth, Math.round(x)));
  const goalY = floats ? clampToSky(y) : body.y;
  steer(movement, body, goalX - body.x, goalY - body.y, Math.abs(speed));
  if (body.vx !== 0 || (floats && body.vy !== 0)) {
    body.goalX = goalX;
    if (floats) body.goalY = goalY;
  }
}

function clampToSky(value: number): number {
  return Math.max(TOP_OF_SKY + 1, Math.min(-TOP_OF_SKY, Math.round(value)));
}

/** Turns it towards what is this far from it. A walker's velocity turns with it. */
export function face(movement: Movement, body: Body, dx: number, dy: number): void {
  const { style } = movement;
  if (style === Style.TopDown && (dx !== 0 || dy !== 0)) body.heading = angleOf(dx, dy);
  if (!(dx * body.facing < 0)) return;
  if (movement.floats) body.facing = -body.facing;
  else turn(movement, body);
}

/** Reverses its facing and its velocity. */
export function turn(movement: Movement, body: Body): void {
  if (movement.style === Style.Fixed) return;
  const { heading } = body;
  body.facing = -body.facing;
  setVelocity(movement, body, -body.vx, movement.floats ? -body.vy : undefined);
  if (movement.style === Style.TopDown) body.heading = (heading + 180) % 360;
}

/** Takes this much from its speed. */
export function brake(movement: Movement, body: Body, speed: number): void {
  if (body.held !== 0 || (body.following > 1 && body.goalX === NONE)) setVelocity(movement, body, 0, undefined);
  if (body.following > 1) body.following = 0;
  if (!movement.floats) {
    body.vx = wholeSpeed(Math.sign(body.vx) * Math.max(0, Math.abs(body.vx) - speed));
    return;
  }
  const now = distance(movement, body.vx, body.vy);
  const scale = now > speed ? (now - speed) / now : 0;
  body.vx = wholeSpeed(Math.trunc(body.vx * scale));
  body.vy = wholeSpeed(Math.trunc(body.vy * scale));
  if (body.destinationX !== 0 && body.vx === 0 && body.vy === 0) setVelocity(movement, body, 0, 0);
}

/** The angle that is ahead. */
export function headingOf({ style }: Movement, body: Body): number {
  if (style === Style.TopDown) return body.heading;
  return body.facing > 0 ? 0 : 180;
}

/** Whether what is this far from it is on the side that it faces. */
export function isAhead({ style }: Movement, body: Body, dx: number, dy: number): boolean {
  if (style !== Style.TopDown) return style === Style.Fixed || dx * body.facing >= 0;
  const ahead = vectorOf(body.heading, UNIT);
  return ahead.x * dx + ahead.y * dy >= 0;
}

/** How far it has to go to what is this far from it. */
export function distance({ style }: Movement, dx: number, dy: number): number {
  if (style === Style.Fixed) return 0;
  return style === Style.Walks ? Math.abs(dx) : Math.round(Math.sqrt(dx * dx + dy * dy));
}
