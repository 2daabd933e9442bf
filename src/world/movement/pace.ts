import { type Body, NONE } from "../entities/body.js";
import { type Movement, wholeSpeed } from "./movement.js";

/*
 * Slows and stuns. Each holds for one step of the body, and a machine renews it from `update`, so none can outlast its
 * state. The body keeps its full velocity, which is scaled only while it is stepped. So steering knows nothing of them.
 *
 * A pace is NORMAL, STUNNED, or one more than the thousandths of its speed that are left.
 */

export const NORMAL = 0;
const STUNNED = -1;
const WHOLE = 1000;
const MAX_FACTOR = 100;

export function slow(movement: Movement, body: Body, factor: number): void {
  if (Number.isNaN(factor)) throw new RangeError("slow was given NaN");
  if (body.nextPace === STUNNED) return;
  const product = factorOf(body.nextPace) * Math.max(0, Math.min(MAX_FACTOR, factor));
  body.nextPace = 1 + Math.round(WHOLE * Math.min(MAX_FACTOR, product));
  noteHaste(movement, body);
}

export function stun(body: Body): void {
  body.nextPace = STUNNED;
}

/** The last step counts too, since the state that stuns may come after those that act. */
export function isStunned(body: Body): boolean {
  return body.hasPace && (body.pace === STUNNED || body.nextPace === STUNNED);
}

/** Call as the body is stepped. Returns the pace of that step. */
export function takePace(body: Body): number {
  body.pace = body.nextPace;
  body.nextPace = NORMAL;
  return body.pace;
}

/** A speed of this body as it will be in its next step. */
export function nextSpeed(body: Body, speed: number): number {
  return body.hasPace ? pacedSpeed(body, body.nextPace, speed) : speed;
}

/** A speed of this body as it really is at a pace. It is 0 only if the body may not move at all. */
export function pacedSpeed(body: Body, pace: number, speed: number): number {
  if (pace === NORMAL || body.pushed !== 0) return speed;
  const scaled = speed * factorOf(pace);
  return wholeSpeed(scaled) || Math.sign(scaled) | 0;
}

/** Call when its pace or its velocity is set, so that searches for moving bodies are wide enough. */
export function noteHaste(movement: Movement, body: Body): void {
  const { nextPace } = body;
  if (nextPace <= 1 + WHOLE) return;
  const speed = Math.max(Math.abs(body.vx), movement.floats ? Math.abs(body.vy) : 0, body.held);
  movement.fastest = Math.max(movement.fastest, pacedSpeed(body, nextPace, speed));
}

/** `Movement.step` at the body's pace. A walker's jumps and falls keep their speed. */
export function stepAtPace(movement: Movement, body: Body, pausesAtLedges: boolean): void {
  const { floats } = movement;
  const { vx, vy, goalX, pace } = body;
  const pacedX = (body.vx = pacedSpeed(body, pace, vx));
  const pacedY = floats ? (body.vy = pacedSpeed(body, pace, vy)) : 0;
  movement.step(body, pausesAtLedges);
  // An axis that a wall or its goal has stopped stays so.
  if (body.vx === pacedX) body.vx = vx;
  if (floats && body.vy === pacedY) body.vy = vy;
  // The step takes one that stands for one that has arrived.
  if (body.goalX === NONE && floats && (body.vx !== 0 || body.vy !== 0)) body.goalX = goalX;
}

function factorOf(pace: number): number {
  if (pace === NORMAL) return 1;
  return pace === STUNNED ? 0 : (pace - 1) / WHOLE;
}
