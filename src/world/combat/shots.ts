import type { WorldContext } from "../context.js";
import type { Effect, Ray, ShotEffect } from "../effects/effects.js";
import type { Groups } from "../entities/groups.js";
import type { Players } from "../entities/players.js";
import { areEnemies } from "../match/teams.js";
import { displacement } from "../movement/displacement.js";
import type { Move } from "../movement/movement.js";
import { angleOf } from "../spatial/angles.js";
import { boxAround, boxAt, entry, overlap } from "../spatial/geometry.js";
import type { Box } from "../terrain/map.js";
import { rayToBlock } from "../terrain/rays.js";
import { firstContact, movesOfPlayer, sweptBox, type Sweeps } from "./sweeps.js";
import type { Victim, Victims } from "./victims.js";

const NOBODY: Victim[] = [];

/** Flies shots. Each hits the first enemy that it meets within a tick, as both move. */
export class Shots {
  /** For each shot that is to fly in this tick, the NPCs that it could meet. */
  private near = new Map<ShotEffect, Victim[]>();
  /** The players, each with the box that it has swept in this tick. It is made when a shot first needs it. */
  private swept: { victim: Victim; moves: Move[]; box: Box }[] | undefined;

  constructor(
    private readonly context: WorldContext,
    private readonly groups: Groups,
    private readonly players: Players,
    private readonly sweeps: Sweeps,
    private readonly victims: Victims,
  ) {}

  /** Call before the NPCs move. It stops once the shots are near `maxReached` bodies in all. */
  prepare(effects: Effect[], maxReached: number): void {
    // V8 links a cleared map's old table to its next, so all that it has ever held would wait for a full collection.
    if (this.near.size > 0) this.near = new Map();
    this.swept = undefined;
    let reached = 0;
    for (const shot of effects) {
      if (shot.type !== "shot") continue;
      if (reached >= maxReached) return;
      const near = this.groups.hasEnemyNpc(shot.team)
        ? this.sweeps.npcsNear(areaOf(nextMove(shot.ray!)), (pool, id) => {
            reached++;
            return pool.hp !== undefined && areEnemies(shot.team, pool.teams.of(id));
          })
        : NOBODY;
      this.near.set(shot, near);
    }
  }

  /** False for one that `prepare` did not come to. */
  canFly(shot: ShotEffect): boolean {
    return this.near.has(shot);
  }

  /** Returns whether the shot flies on. */
  fly(shot: ShotEffect, tick: number): boolean {
    const { tickRate, space } = this.context;
    const { vx, vy = 0 } = shot;
    const ray = shot.ray!;
    const move = nextMove(ray);
    // The part of the tick in which it is still short of its end.
    const last = ray.flown + ray.step > ray.length ? (ray.length - ray.flown) / ray.step : 1;
    const blocked = rayToBlock(space.blocks, move.x - 0.5, move.y - 0.5, move.dx, move.dy, shot.doer, shot.projectile);
    const first = this.firstMet(shot, move, Math.min(last, blocked), tick);
    if (first) this.victims.hit(first, shot, angleOf(vx, vy));
    ray.flown += ray.step;
    shot.x += displacement(vx, tick - 1, tick, tickRate);
    shot.y += displacement(vy, tick - 1, tick, tickRate);
    shot.ticksLeft--;
    const hasEnded = ray.step === 0 ? !(shot.ticksLeft > 0) : ray.flown >= ray.length;
    return !first && blocked > 1 && !hasEnded;
  }

  /** Of two that it meets together, the one with the lower ref. */
  private firstMet(shot: ShotEffect, move: Move, until: number, tick: number): Victim | undefined {
    const { victims, sweeps } = this;
    const { blocks } = this.context.space;
    const area = areaOf(move);
    let first: Victim | undefined;
    let earliest = until;
    const offer = (victim: Victim, moves: Move[]) => {
      const wall = blocks.isEmpty ? undefined : blocks.get(victim.ref);
      const time = wall
        ? entry(move.x, move.y, move.dx, move.dy, wall, 0)
        : firstContact(move, moves, boxAt(victim.pool.movement, 0, 0));
      if (time > earliest || (time === earliest && first && first.ref < victim.ref)) return;
      first = victim;
      earliest = time;
    };
    const isPresent = (victim: Victim) => victims.isOpen(shot, victim) && !victims.seenAt(shot, victim.ref, tick);

    for (const victim of this.near.get(shot)!) {
      victims.reached++;
      const step = sweeps.moveOf(victim);
      if (step && isPresent(victim)) offer(victim, [step]);
    }
    if (this.groups.hasEnemyPlayer(shot.team)) {
      for (const { victim, moves, box } of (this.swept ??= this.sweepPlayers())) {
        const wall = blocks.isEmpty ? undefined : blocks.get(victim.ref);
        if (overlap(wall ?? box, area) && isPresent(victim)) offer(victim, moves);
      }
    }
    if (shot.lag === undefined) return first;
    for (const victim of victims.seenNear(shot, area, tick)) {
      const { x, y } = victims.seenAt(shot, victim.ref, tick - 1) ?? victim;
      offer(victim, [{ x, y, dx: victim.x - x, dy: victim.y - y }]);
    }
    return first;
  }

  private sweepPlayers() {
    return Array.from(this.players.values(), ({ pool }) => {
      const { ref, x, y } = pool.body(0);
      const moves = movesOfPlayer(pool);
      return { victim: { pool, id: 0, ref, x, y }, moves, box: sweptBox(pool, moves) };
    });
  }
}

/** A whole tick's move, even past the end of the ray. */
export function nextMove({ x, y, dx, dy, step, flown }: Ray): Move {
  return { x: x + 0.5 + dx * flown, y: y + 0.5 + dy * flown, dx: dx * step, dy: dy * step };
}

function areaOf(move: Move): Box {
  return boxAround(move, move.dx, move.dy, 1);
}
