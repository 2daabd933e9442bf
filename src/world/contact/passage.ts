import { sweptBox } from "../combat/sweeps.js";
import type { Pool } from "../entities/pool.js";
import type { Move } from "../movement/movement.js";
import { entry, HAIR } from "../spatial/geometry.js";
import type { Box } from "../terrain/map.js";

/** Far enough ahead to tell that a projectile has yet to pass one that runs from it. */
const TICKS_AHEAD = 64;

/** One entity's way through this tick: the move of its feet, and the box that it has swept. Passages are reused. */
export class Passage implements Move, Box {
  pool!: Pool;
  id = 0;
  ref = 0;
  team = 0;
  shooter = 0;
  x = 0;
  y = 0;
  dx = 0;
  dy = 0;
  /** A player's moves, which share the tick equally. Its own move is then none, where it is now. */
  moves: Move[] | undefined = undefined;
  left = 0;
  right = 0;
  top = 0;
  bottom = 0;
  /** How far it reaches from its feet. The wall that a solid one makes counts as its box. */
  toLeft = 0;
  toRight = 0;
  toTop = 0;
  toBottom = 0;
  isWall = false;

  read(pool: Pool, id: number): this {
    const body = pool.body(id);
    this.pool = pool;
    this.id = id;
    this.ref = body.ref;
    this.shooter = pool.projectiles > 0 ? body.shooter : 0;
    this.team = pool.teams.of(id);
    this.moves = pool.moves?.length ? pool.moves : undefined;
    if (pool.trail) pool.trail.readMove(id, this);
    else Object.assign(this, { x: pool.xOf(id), y: pool.yOf(id), dx: 0, dy: 0 });
    return this.place();
  }

  /** Reads no more than the box that it has swept, which is all that is needed of most. */
  skim(pool: Pool, id: number): Box {
    const { trail, movement } = pool;
    if (!trail || pool.solid) return this.read(pool, id);
    trail.readMove(id, this);
    this.sweep(movement.halfWidth, movement.halfWidth, movement.height, 0);
    return this;
  }

  /** Gives it the move that a shooter saw it make. */
  rewind(x: number, y: number, dx: number, dy: number): this {
    return Object.assign(this, { x, y, dx, dy, moves: undefined }).place();
  }

  get isImmune(): boolean {
    const { immune, driver } = this.pool;
    return immune !== undefined && driver.read(this.id, immune) !== 0;
  }

  private place(): this {
    const { x, y, dx, dy } = this;
    const { movement, context } = this.pool;
    const { blocks } = context.space;
    const wall = blocks.isEmpty ? undefined : blocks.get(this.ref);
    this.isWall = wall !== undefined;
    this.toLeft = wall ? x + dx - wall.left : movement.halfWidth;
    this.toRight = wall ? wall.right - x - dx : movement.halfWidth;
    this.toTop = wall ? y + dy - wall.top : movement.height;
    this.toBottom = wall ? wall.bottom - y - dy : 0;
    this.sweep(this.toLeft, this.toRight, this.toTop, this.toBottom);
    if (this.moves) this.include(sweptBox(this.pool, this.moves));
    return this;
  }

  private sweep(toLeft: number, toRight: number, toTop: number, toBottom: number): void {
    const { x, y, dx, dy } = this;
    // The parts of the move that are below 0, without a branch that the CPU cannot predict.
    const leftwards = dx & (dx >> 31);
    const upwards = dy & (dy >> 31);
    this.left = x + leftwards - toLeft;
    this.right = x + dx - leftwards + toRight;
    this.top = y + upwards - toTop;
    this.bottom = y + dy - upwards + toBottom;
  }

  private include({ left, right, top, bottom }: Box): void {
    this.left = Math.min(this.left, left);
    this.right = Math.max(this.right, right);
    this.top = Math.min(this.top, top);
    this.bottom = Math.max(this.bottom, bottom);
  }
}

const overlapping: Box = { left: 0, right: 0, top: 0, bottom: 0 };

/** The share of a move at which `one` first overlaps `other`, given where its feet are from the other's. */
function entryOf(one: Passage, other: Passage, x: number, y: number, dx: number, dy: number): number {
  overlapping.left = -other.toLeft - one.toRight;
  overlapping.right = other.toRight + one.toLeft;
  overlapping.top = -other.toTop - one.toBottom;
  overlapping.bottom = other.toBottom + one.toTop;
  // Nothing gets into a wall, so being against it counts.
  return entry(x, y, dx, dy, overlapping, one.isWall || other.isWall ? 0 : -HAIR);
}

export function overlapAtEnd(one: Passage, other: Passage): boolean {
  return entryOf(one, other, one.x + one.dx - other.x - other.dx, one.y + one.dy - other.y - other.dy, 0, 0) === 0;
}

/** The share of the tick at which two first overlap. Infinity if they never do. */
export function meeting(one: Passage, other: Passage): number {
  if (!one.moves && !other.moves)
    return entryOf(one, other, one.x - other.x, one.y - other.y, one.dx - other.dx, one.dy - other.dy);
  const [ones, others] = [one.moves ?? [one], other.moves ?? [other]];
  // In each of so many slices of the tick, both go straight.
  const slices = ones.length * others.length;
  for (let slice = 0; slice < slices; slice++) {
    const [a, b] = [sliceOf(ones, slice, others.length), sliceOf(others, slice, ones.length)];
    const share = entryOf(one, other, a.x - b.x, a.y - b.y, a.dx - b.dx, a.dy - b.dy);
    if (share <= 1) return (slice + share) / slices;
  }
  return overlapAtEnd(one, other) ? 1 : Infinity;
}

/** Whether a projectile was neither in another as the tick began, nor on course for it. */
export function hasPassed(projectile: Passage, other: Passage): boolean {
  const { x, y } = other.moves?.[0] ?? other;
  const dx = TICKS_AHEAD * (projectile.dx - (other.x + other.dx - x));
  const dy = TICKS_AHEAD * (projectile.dy - (other.y + other.dy - y));
  return entryOf(projectile, other, projectile.x - x, projectile.y - y, dx, dy) > 1;
}

function sliceOf(moves: Move[], slice: number, perMove: number): Move {
  const { x, y, dx, dy } = moves[Math.floor(slice / perMove)];
  const share = (slice % perMove) / perMove;
  return { x: x + dx * share, y: y + dy * share, dx: dx / perMove, dy: dy / perMove };
}
