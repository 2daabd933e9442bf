import type { WorldContext } from "../context.js";
import type { Groups } from "../entities/groups.js";
import type { Pool } from "../entities/pool.js";
import type { Move, Point } from "../movement/movement.js";
import { boxAt, entry, padded } from "../spatial/geometry.js";
import type { Box } from "../terrain/map.js";
import type { Victim } from "./victims.js";

/**
 * Whatever meets within a tick has met, however fast. A body keeps no record of its last step, so the NPCs near each shot
 * and player are noted before they move, and afterwards their moves are compared.
 */
export class Sweeps {
  private maxStep: Point = { x: 0, y: 0 };
  /** The refs of those that have been put somewhere since they were noted. They passed nothing on the way. */
  private readonly teleported = new Set<number>();

  constructor(
    private readonly context: WorldContext,
    private readonly groups: Groups,
  ) {}

  /** Call just before the NPCs move. */
  begin(): void {
    this.maxStep = this.context.space.maxStep();
    if (this.teleported.size > 0) this.teleported.clear();
  }

  noteTeleport(ref: number): void {
    this.teleported.add(ref);
  }

  /** The NPCs whose step in this tick could take them into a box, each where it starts. */
  npcsNear(box: Box, isWanted: (pool: Pool, id: number) => boolean): Victim[] {
    const found: Victim[] = [];
    this.groups.forEachNpcTouching(padded(box, this.maxStep.x, this.maxStep.y), (pool, id, x, y) => {
      if (isWanted(pool, id)) found.push({ pool, id, ref: pool.body(id).ref, x, y });
    });
    return found;
  }

  /** The step that a noted NPC has taken since. Undefined if it has gone. */
  moveOf({ pool, id, ref, x, y }: Victim): Move | undefined {
    if (!pool.population.has(id) || pool.body(id).ref !== ref) return undefined;
    const endX = pool.xOf(id);
    const endY = pool.yOf(id);
    if (this.teleported.size > 0 && this.teleported.has(ref)) return { x: endX, y: endY, dx: 0, dy: 0 };
    return { x, y, dx: endX - x, dy: endY - y };
  }
}

/** A player's moves in this tick, which share its time equally. */
export function movesOfPlayer(pool: Pool): Move[] {
  if (pool.moves?.length) return pool.moves;
  const { x, y } = pool.body(0);
  return [{ x, y, dx: 0, dy: 0 }];
}

/**
 * The share of the tick at which a point that makes `move` first is in a body that makes `moves`, one after another.
 * Infinity if it never is. `body` is its box with its feet at 0, 0.
 */
export function firstContact(move: Move, moves: Move[], body: Box): number {
  const count = moves.length;
  const [dx, dy] = [move.dx / count, move.dy / count];
  for (let i = 0; i < count; i++) {
    const other = moves[i];
    const share = entry(move.x + i * dx - other.x, move.y + i * dy - other.y, dx - other.dx, dy - other.dy, body, 0);
    if (share <= 1) return (i + share) / count;
  }
  return Infinity;
}

/** The box that holds a body through all its moves. */
export function sweptBox(pool: Pool, moves: Move[]): Box {
  const box = boxAt(pool.movement, moves[0].x, moves[0].y);
  const { halfWidth, height } = pool.movement;
  for (const { x, y, dx, dy } of moves) {
    box.left = Math.min(box.left, x + Math.min(0, dx) - halfWidth);
    box.right = Math.max(box.right, x + Math.max(0, dx) + halfWidth);
    box.top = Math.min(box.top, y + Math.min(0, dy) - height);
    box.bottom = Math.max(box.bottom, y + Math.max(0, dy));
  }
  return box;
}
