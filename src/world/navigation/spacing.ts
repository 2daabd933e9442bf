import { isAlive } from "../combat/health.js";
import type { WorldContext } from "../context.js";
import { type Body, NONE } from "../entities/body.js";
import type { Npcs } from "../entities/npcs.js";
import type { Players } from "../entities/players.js";
import type { Pool } from "../entities/pool.js";
import { PUSH_SPEED } from "../movement/movement.js";
import { nextSpeed } from "../movement/pace.js";
import * as steering from "../movement/steering.js";
import { vectorOf } from "../spatial/angles.js";
import { Crowd } from "./crowd.js";
import { isTimeToAim } from "./paths.js";

/** How much strain a body accepts in order to come one pixel nearer its goal, for each pixel of its spacing. */
const PULL = 0.6;
/** A move must gain this share of the pull, so that a crowd does not creep. */
const MIN_GAIN = 0.02;
/** A body that would be in balance within so much of a pixel stays. */
const MIN_BALANCE = 0.35;
/** The first move that is tried goes this many times as far, since those ahead are moving on too. */
const OVERSHOOT = 3;
/** The turn that a body tries to each side, when a move is no gain or meets a wall. It is 55 degrees. */
const TURN_COSINE = 0.57;
const TURN_SINE = 0.82;
/** Within this many times its spacing of its destination, a body is nearly there. */
const NEAR = 2;
/** Refs that are this many degrees apart go evenly round a circle. */
const GOLDEN_ANGLE = 137.5;
/** The `distance` of one that is going nowhere, and of one that nothing pushes: a player, or one that is solid, frozen or stunned. */
const IDLE = -1;
const FIXED = -2;

/** One that has spacing, as it is in this tick. */
class Member {
  pool!: Pool;
  id = 0;
  ref = 0;
  spacing = 0;
  /** How far it has to go, or IDLE or FIXED. */
  distance = IDLE;
  toGoalX = 0;
  toGoalY = 0;
  speed = 0;
  /** With its slows. */
  pacedSpeed = 0;
  isHeld = false;
  /** Whether its goal is only a turn on its way. */
  isRounding = false;
}

/**
 * Keeps NPCs apart, just before they move. Each in turn moves only if that lowers the sum of its strain and its distance from
 * its goal. The total of those sums can only fall, so the crowd comes to rest without trembling. Those who meet head-on
 * would rest so for good, so they may pass through each other.
 */
export class Spacing {
  private readonly crowd: Crowd;
  /** In the order in which they were added to the crowd. They are reused. */
  private readonly members: Member[] = [];
  private readonly maxPush: number;
  /** The member whose turn it is, by its index in the crowd, and the move that has been found for it. */
  private at = 0;
  private dx = 0;
  private dy = 0;

  constructor(
    private readonly context: WorldContext,
    private readonly npcs: Npcs,
    private readonly players: Players,
  ) {
    const spacings = [...npcs.pools, ...players.templates].map(({ kind }) => kind.spacing ?? 0);
    this.crowd = new Crowd(context.space.height, Math.max(...spacings));
    this.maxPush = Math.floor(PUSH_SPEED / context.tickRate);
  }

  update(): void {
    const { crowd } = this;
    crowd.grid.clear();
    for (const { pool } of this.players.values()) if (pool.kind.spacing && isAlive(pool, 0)) this.add(pool, 0);
    for (const pool of this.npcs.active.pools) {
      if (!pool.kind.spacing) continue;
      for (let id = 0, { end } = pool.driver; id < end; id++)
        if (pool.population.has(id) && isAlive(pool, id)) this.add(pool, id);
    }
    crowd.sort();
    for (let added = 0; added < crowd.grid.count; added++) {
      const member = this.members[added];
      this.at = crowd.indexes[added];
      if (member.distance >= 0) this.advance(member);
      else if (member.distance === IDLE) this.giveWay(member);
    }
  }

  private memberAt(index: number): Member {
    return this.members[this.crowd.grid.values[index]];
  }

  private add(pool: Pool, id: number): void {
    const member = (this.members[this.crowd.grid.count] ??= new Member());
    const x = pool.xOf(id);
    const y = pool.yOf(id);
    const body = pool.body(id);
    member.pool = pool;
    member.id = id;
    member.ref = body.ref;
    member.spacing = pool.kind.spacing!;
    member.toGoalX = member.toGoalY = 0;
    const isRooted = nextSpeed(body, 1) === 0;
    member.distance = pool.isPlayer || body.blocking !== 0 || isRooted || !pool.driver.isLive(id) ? FIXED : IDLE;
    if (member.distance === IDLE && body.goalX !== NONE) readGoal(member, body, x, y);
    this.crowd.add(x, y - pool.middle, member.spacing);
  }

  private giveWay(member: Member): void {
    const { crowd } = this;
    crowd.findNeighbours(this.at, this.maxPush);
    if (crowd.neighbourCount === 0) return;
    crowd.measure();
    if (crowd.strain > 0 && this.findMove(member, this.maxPush, 0)) this.shift(member);
  }

  private advance(member: Member): void {
    const { pool, id, toGoalX, toGoalY, isHeld } = member;
    const { crowd, at } = this;
    const toGoal = Math.sqrt(toGoalX * toGoalX + toGoalY * toGoalY);
    const step = Math.min(toGoal, member.pacedSpeed / pool.tickRate);
    const share = step / (toGoal || 1);
    crowd.findNeighbours(at, (step + 1) | 0);
    if (crowd.neighbourCount > 0 && member.isRounding && this.isByWall(member)) this.dropThoseBehind(member);

    let canMove: boolean;
    do {
      crowd.measure();
      if (crowd.strainAfter(toGoalX * share, toGoalY * share) <= crowd.strain) {
        if (isHeld) this.walkOn(member);
        crowd.xs[at] += round(toGoalX * share);
        crowd.ys[at] += round(toGoalY * share);
        return;
      }
      canMove = this.findMove(member, Math.max(1, step), PULL * member.spacing);
    } while (!(canMove && this.dx * toGoalX + this.dy * toGoalY > 0) && this.dropOncoming(member));

    if (canMove) this.shift(member);
    else if (this.hasJoinedTheArrived(member)) {
      pool.sleep.wake(id);
      return steering.halt(pool.movement, pool.body(id));
    }
    if (isHeld && (toGoal < member.spacing || isTimeToAim(pool, member.ref)) && pool.body(id).following > 1) {
      pool.sleep.wake(id);
      this.context.paths.resume(pool, id);
    }
    this.hold(member);
  }

  private isByWall({ pool, spacing }: Member): boolean {
    const { collider, floats } = pool.movement;
    const x = this.crowd.xs[this.at];
    const y = this.crowd.ys[this.at] + pool.middle;
    const near = 1 + (spacing >> 2);
    return floats && !collider!.isClearBetween(x - near, y - near, x + near, y + near);
  }

  /** As it rounds a wall it heeds only those ahead of it. Otherwise two would wedge each other in a doorway. */
  private dropThoseBehind({ distance, ref }: Member): void {
    const { crowd } = this;
    for (let i = crowd.neighbourCount - 1; i >= 0; i--) {
      const other = this.memberAt(crowd.neighbours[i]);
      if (other.distance > distance || (other.distance === distance && other.ref > ref)) crowd.dropNeighbour(i);
    }
  }

  /** One that can get no nearer squeezes past those who are going the other way. Returns whether there were any. */
  private dropOncoming(member: Member): boolean {
    const { crowd } = this;
    const { neighbourCount } = crowd;
    for (let i = neighbourCount - 1; i >= 0; i--) {
      const other = this.memberAt(crowd.neighbours[i]);
      const isOncoming = other.toGoalX * member.toGoalX + other.toGoalY * member.toGoalY < 0;
      if (isOncoming && isPassing(member) && isPassing(other)) crowd.dropNeighbour(i);
    }
    return crowd.neighbourCount < neighbourCount;
  }

  /** Looks for a move of up to `max` pixels that is a gain, and leaves it in `dx` and `dy`. The crowd has been measured. */
  private findMove(member: Member, max: number, pull: number): boolean {
    const { crowd } = this;
    const { toGoalX, toGoalY, ref } = member;
    const { floats } = member.pool.movement;
    const toGoal = Math.sqrt(toGoalX * toGoalX + toGoalY * toGoalY);
    const toBeat = crowd.strain + pull * toGoal - MIN_GAIN * PULL * member.spacing;
    let forceX = crowd.pushX + (pull * toGoalX) / (toGoal || 1);
    let forceY = floats ? crowd.pushY + (pull * toGoalY) / (toGoal || 1) : 0;
    if (forceX === 0 && forceY === 0) {
      // From one spot, each goes a way of its own.
      const own = vectorOf(floats ? ref * GOLDEN_ANGLE : ref * 180, crowd.stiffness * max);
      [forceX, forceY] = [own.x, own.y];
    }
    const force = Math.sqrt(forceX * forceX + forceY * forceY);
    // About here the forces on it would balance.
    const balance = force / (crowd.stiffness + 0.01);
    if (balance < MIN_BALANCE) return false;
    for (let length = Math.max(1, Math.min(max, OVERSHOOT * balance)); ; length = Math.max(1, length / 2)) {
      for (let turn = 0; turn < (floats ? 3 : 1); turn++) {
        const cosine = turn === 0 ? 1 : TURN_COSINE;
        const sine = turn === 0 ? 0 : (turn ^ ref) & 1 ? TURN_SINE : -TURN_SINE;
        const dx = round(((forceX * cosine - forceY * sine) * length) / force);
        const dy = round(((forceX * sine + forceY * cosine) * length) / force);
        const left = Math.sqrt((toGoalX - dx) * (toGoalX - dx) + (toGoalY - dy) * (toGoalY - dy));
        if (crowd.strainAfter(dx, dy) + pull * left >= toBeat || !this.isClear(member, dx, dy)) continue;
        this.dx = dx;
        this.dy = dy;
        return true;
      }
      if (length === 1) return false;
    }
  }

  /** Whether a move meets no wall, and for a walker no ledge. */
  private isClear({ pool }: Member, dx: number, dy: number): boolean {
    const { movement } = pool;
    const x = this.crowd.xs[this.at];
    const y = this.crowd.ys[this.at] + pool.middle;
    if (!movement.floats) return movement.clearWalk(x, y, dx < 0 ? -1 : 1, Math.abs(dx)) === Math.abs(dx);
    return movement.collider!.isClearBetween(x, y, x + dx, y + dy);
  }

  /** For one that can get no nearer: whether its destination is taken, or a neighbour has arrived at the same one. */
  private hasJoinedTheArrived({ pool, id, distance, spacing }: Member): boolean {
    const { neighbours, neighbourCount } = this.crowd;
    if (distance <= NEAR * spacing) return true;
    for (let i = 0; i < neighbourCount; i++) {
      const other = this.memberAt(neighbours[i]);
      if (other.distance !== IDLE) continue;
      const { destinationX, destinationY, following } = other.pool.body(other.id);
      // It only waits for a search.
      if (following > 1) continue;
      if (pool.body(id).destinationX === destinationX && pool.body(id).destinationY === destinationY) return true;
    }
    return false;
  }

  private shift({ pool, id }: Member): void {
    pool.sleep.wake(id);
    const body = pool.body(id);
    pool.trail?.beforeMove(body.id, body.x, body.y);
    body.x += this.dx;
    body.y += this.dy;
    this.crowd.xs[this.at] += this.dx;
    this.crowd.ys[this.at] += this.dy;
  }

  /** It takes no step of its own, and keeps its goal. */
  private hold({ pool, id, speed }: Member): void {
    const body = pool.body(id);
    if (body.held !== 0 || body.goalX === NONE) return;
    pool.sleep.wake(id);
    body.held = Math.max(1, speed);
    body.vx = 0;
    if (pool.movement.floats) body.vy = 0;
  }

  /** Lets one that was held take its own steps again. */
  private walkOn({ pool, id }: Member): void {
    pool.sleep.wake(id);
    const body = pool.body(id);
    const { following } = body;
    steering.goTo(pool.movement, body, body.goalX, body.goalY, body.held);
    if (following <= 1) return;
    body.following = following;
    if (body.goalX === NONE) this.context.paths.resume(pool, id);
  }
}

/** Whether its way goes on past its neighbours. Those who are nearly there surround the end, and do not cross it. */
function isPassing({ pool, id, distance, spacing, toGoalX, toGoalY }: Member): boolean {
  if (distance <= NEAR * spacing) return false;
  // The way to a place that cannot be reached ends short of it.
  const path = pool.paths.get(id);
  const isLastLine = path !== undefined && path.isLast && path.points.length <= 2;
  return !isLastLine || Math.sqrt(toGoalX * toGoalX + toGoalY * toGoalY) > NEAR * spacing;
}

function readGoal(member: Member, body: Body, x: number, y: number): void {
  const { floats } = member.pool.movement;
  const { goalX, goalY, vx, held } = body;
  // One that goes straight has its goal for a destination, which it keeps once it is there.
  if (body.following === 0) {
    body.destinationX = goalX;
    body.destinationY = goalY;
  }
  const vy = floats ? body.vy : 0;
  const dx = body.destinationX - x;
  const dy = floats ? body.destinationY - y : 0;
  member.distance = Math.sqrt(dx * dx + dy * dy) | 0;
  member.toGoalX = goalX - x;
  member.toGoalY = floats ? goalY - y : 0;
  member.speed = held || round(Math.sqrt(vx * vx + vy * vy));
  member.pacedSpeed = nextSpeed(body, member.speed);
  member.isRounding = goalX !== body.destinationX || goalY !== body.destinationY;
  member.isHeld = held !== 0;
}

/** `Math.round` takes several times as long. */
function round(value: number): number {
  return Math.floor(value + 0.5) | 0;
}
