import { type Body, NONE } from "../entities/body.js";
import type { Pool } from "../entities/pool.js";
import { wholeSpeed } from "../movement/movement.js";
import * as steering from "../movement/steering.js";
import { type Plan, planLeg } from "./planner.js";

/** What the NPCs' searches may look at in one tick, in nodes. The search that passes it is finished. */
const WORK_PER_TICK = 50_000;
/** The same for a player in one step, on average. It has a share of its own, so that its client can predict it. */
const WORK_PER_STEP = 500;
/** A destination within this many tiles needs no search if the line to it is clear. */
const MAX_DIRECT_TILES = 16;
/** A body aims no further than this at a time, since a velocity in whole pixels strays from a long line. */
const MAX_AIM = 256;
/** When walls change, a player keeps to its old way for this long, so that its client hears in time to predict the turn. */
const NOTICE_SECONDS = 0.5;
/** One that follows, or is pushed about, is aimed afresh once in so many ticks. */
const TICKS_PER_AIM = 8;
/** It is so sooner if its goal is within this many pixels, or its destination has moved by as many. */
const AIM_SLACK = 40;
const NOT_WAITING = -1;

/** Kept only for a body that walls keep from going straight. */
export interface Path extends Plan {
  /** The tick, on its pool's clock, from which it is due a search; or NOT_WAITING. */
  dueAt: number;
  /** The destination that the last search was for. */
  toX: number;
  toY: number;
}

/**
 * Takes bodies round walls. A body that is on its way has a destination, and `following` is one more than its speed. Its goal
 * is the next turn. Any other steering clears `following`, and so ends the way.
 */
export class Paths {
  /** The NPCs that may be waiting for a search. */
  private queue: { pool: Pool; id: number; ref: number; path: Path }[] = [];

  /** Sets it going to a point, or as near as there is a way. It may be called in every tick. */
  go(pool: Pool, id: number, x: number, y: number, speed: number): void {
    const body = pool.body(id);
    const following = 1 + Math.abs(wholeSpeed(speed));
    const path = pool.paths.size > 0 ? pool.paths.get(id) : undefined;
    const isSame = body.destinationX === x && body.destinationY === y;
    if (isSame && body.following === following) return;
    // Another search would find the same end, and one for a place that cannot be reached is the longest kind.
    if (isSame && path && isNearEnd(pool, path, body)) {
      body.following = following;
      return this.resume(pool, id);
    }
    const isUnderWay = body.following > 1;
    body.destinationX = x;
    body.destinationY = y;
    if (following === 1 || isDirect(pool, body)) {
      if (path) pool.paths.delete(id);
      return aim(pool, body, x, y, following);
    }
    // One whose destination has moved only a little keeps to its way, and searches again at the end of it.
    if (!path || !isUnderWay || 4 * tilesBetween(pool, x - path.toX, y - path.toY) > tilesToGo(pool, body))
      this.setOff(pool, id, following, isUnderWay ? path : undefined);
    else if (body.goalX === NONE) body.following = following;
    else aim(pool, body, body.goalX, body.goalY, following);
  }

  /** Like `go`, but by the flow field that all who follow this player share, if that has a way. */
  follow(pool: Pool, id: number, player: number, x: number, y: number, speed: number): void {
    const body = pool.body(id);
    const following = 1 + Math.abs(wholeSpeed(speed));
    if (body.following === following && !isTimeToAim(pool, body.ref) && isOnCourse(body, x, y)) {
      body.destinationX = x;
      body.destinationY = y;
      return;
    }
    // Between ticks, followers' senses differ on where the player is, and one field must serve them all.
    const { x: playerX, y: playerY } = pool.context.byRef(player)!;
    const point = pool.movement.navigator!.toward(player, playerX, playerY, pool.population.tick, body);
    if (!point) return this.go(pool, id, x, y, speed);
    if (pool.paths.size > 0) pool.paths.delete(id);
    body.destinationX = x;
    body.destinationY = y;
    aim(pool, body, point.x, point.y, following);
  }

  /** Aims a body that is on its way afresh, since it has met its goal or a wall, or has been pushed. */
  resume(pool: Pool, id: number): void {
    const body = pool.body(id);
    const { x, y, destinationX, destinationY, following } = body;
    const path = pool.paths.get(id);
    if (!path) {
      if (isDirect(pool, body)) aim(pool, body, destinationX, destinationY, following);
      else this.setOff(pool, id, following, undefined);
      return;
    }
    const { collider } = pool.movement.navigator!;
    const { points } = path;
    const canSkip = () => collider.isClearLine(x, y, points[2], points[3]);
    while (points.length > 2 && ((x === points[0] && y === points[1]) || canSkip())) points.splice(0, 2);
    if (x !== points[0] || y !== points[1]) {
      aim(pool, body, points[0], points[1], following);
      if (!collider.isClearLine(x, y, body.goalX, body.goalY)) this.searchAgain(pool, id, path);
      return;
    }
    steering.halt(pool.movement, body);
    if (x === destinationX && y === destinationY) pool.paths.delete(id);
    else if (!path.isLast || path.toX !== destinationX || path.toY !== destinationY) {
      body.following = following;
      this.request(pool, id, path);
    }
  }

  /** Runs the NPCs' searches, those who have waited longest first, until the tick's work is done. */
  update(): void {
    if (this.queue.length === 0) return;
    const waiting = this.queue.filter(({ pool, id, path }) => pool.paths.get(id) === path && isWaiting(pool, id, path));
    waiting.sort((a, b) => a.path.dueAt - b.path.dueAt || a.ref - b.ref);
    this.queue = [];
    let work = 0;
    for (const request of waiting) {
      if (work < WORK_PER_TICK) work += this.search(request.pool, request.id, request.path);
      else this.queue.push(request);
    }
  }

  /** In each of a player's steps. After a long search it waits before the next. */
  updatePlayer(pool: Pool): void {
    const path = pool.paths.size > 0 ? pool.paths.get(0) : undefined;
    const { tick } = pool.population;
    if (!path || !isWaiting(pool, 0, path) || tick < Math.max(path.dueAt, pool.body(0).searchesFrom)) return;
    const work = this.search(pool, 0, path);
    pool.body(0).searchesFrom = tick + Math.floor(work / WORK_PER_STEP);
    // Its client knows only the solid entities in its view.
    if (!pool.context.space.blocks.isEmpty) pool.report(0, "affected");
  }

  /** Call for each pool when a solid entity has come, moved or gone. Each goes on by its old way until it has a new one. */
  onWallsChanged(pool: Pool): void {
    const delay = pool.isPlayer ? Math.ceil(NOTICE_SECONDS * pool.tickRate) : 0;
    for (const [id, path] of pool.paths) {
      if (pool.body(id).following > 1) this.searchAgain(pool, id, path, delay);
      else pool.paths.delete(id);
      if (pool.isPlayer) pool.report(id, "affected");
    }
  }

  /** Takes a path that has been restored. */
  adopt(pool: Pool, id: number, path: Path): void {
    pool.paths.set(id, path);
    if (path.dueAt !== NOT_WAITING && !pool.isPlayer) this.queue.push({ pool, id, ref: pool.body(id).ref, path });
  }

  /** It stands until its search. One that was waiting already keeps its turn. */
  private setOff(pool: Pool, id: number, following: number, old: Path | undefined): void {
    const body = pool.body(id);
    const { destinationX: toX, destinationY: toY } = body;
    const path = Object.assign(old ?? { dueAt: NOT_WAITING }, { points: [], route: [], isLast: false, toX, toY });
    steering.halt(pool.movement, body);
    body.following = following;
    pool.paths.set(id, path);
    this.request(pool, id, path);
  }

  private searchAgain(pool: Pool, id: number, path: Path, delay = 0): void {
    path.route = [];
    this.request(pool, id, path, delay);
  }

  private request(pool: Pool, id: number, path: Path, delay = 0): void {
    const dueAt = pool.population.tick + delay;
    const wasWaiting = path.dueAt !== NOT_WAITING;
    path.dueAt = wasWaiting ? Math.min(path.dueAt, dueAt) : dueAt;
    if (!wasWaiting) this.adopt(pool, id, path);
  }

  /** Returns how much work it was. */
  private search(pool: Pool, id: number, path: Path): number {
    pool.sleep.wake(id);
    const { x, y, destinationX, destinationY } = pool.body(id);
    Object.assign(path, { dueAt: NOT_WAITING, toX: destinationX, toY: destinationY });
    const work = planLeg(pool.movement.navigator!.regions, path, { x, y }, { x: destinationX, y: destinationY });
    this.resume(pool, id);
    return work;
  }
}

export function isTimeToAim({ population }: Pool, ref: number): boolean {
  return (population.tick + ref) % TICKS_PER_AIM === 0;
}

function isOnCourse(body: Body, toX: number, toY: number): boolean {
  const { goalX } = body;
  const moved = Math.abs(toX - body.destinationX) + Math.abs(toY - body.destinationY);
  return goalX !== NONE && moved < AIM_SLACK && Math.abs(goalX - body.x) + Math.abs(body.goalY - body.y) > AIM_SLACK;
}

/** A path whose body has been steered otherwise is dropped. */
function isWaiting(pool: Pool, id: number, path: Path): boolean {
  if (path.dueAt === NOT_WAITING) return false;
  if (pool.body(id).following <= 1) pool.paths.delete(id);
  return pool.paths.has(id);
}

/** Whether all that is left of its way is a clear line to the end. */
function isNearEnd({ movement }: Pool, { isLast, points, toX, toY }: Path, body: Body): boolean {
  const isCurrent = toX === body.destinationX && toY === body.destinationY;
  if (!isCurrent || !isLast || points.length !== 2) return false;
  return movement.navigator!.collider.isClearLine(body.x, body.y, points[0], points[1]);
}

function tilesBetween({ movement }: Pool, dx: number, dy: number): number {
  const { tileWidth, tileHeight } = movement.navigator!.nodes;
  return Math.max(Math.abs(dx) / tileWidth, Math.abs(dy) / tileHeight);
}

function tilesToGo(pool: Pool, { x, y, destinationX, destinationY }: Body): number {
  return tilesBetween(pool, destinationX - x, destinationY - y);
}

function isDirect(pool: Pool, body: Body): boolean {
  const { collider } = pool.movement.navigator!;
  return (
    tilesToGo(pool, body) <= MAX_DIRECT_TILES &&
    collider.isClearLine(body.x, body.y, body.destinationX, body.destinationY)
  );
}

/** One that is at the point already, or has no speed, has arrived. */
function aim({ movement }: Pool, body: Body, x: number, y: number, following: number): void {
  const dx = x - body.x;
  const dy = y - body.y;
  const length = Math.max(Math.abs(dx), Math.abs(dy));
  if (length <= MAX_AIM) steering.goTo(movement, body, x, y, following - 1);
  else steering.goTo(movement, body, body.x + (dx * MAX_AIM) / length, body.y + (dy * MAX_AIM) / length, following - 1);
  if (body.goalX !== NONE) body.following = following;
}

/** A player's path as words of its checkpoint. */
export function pathToWords(path: Path | undefined): number[] {
  if (!path) return [];
  const { dueAt, toX, toY, isLast, points, route } = path;
  return [dueAt, toX, toY, Number(isLast), points.length, ...points, ...route];
}

export function pathFromWords([dueAt, toX, toY, isLast, count, ...rest]: Int32Array): Path {
  return { dueAt, toX, toY, isLast: isLast === 1, points: rest.slice(0, count), route: rest.slice(count) };
}
