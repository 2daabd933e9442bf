import type { Value } from "../../fsm/index.js";
import { quote, suggest } from "../../fsm/internal.js";
import { type Shoot, shotOf, type Strike, strikeOf } from "../combat/blows.js";
import type { PlainEffect } from "../effects/effects.js";
import type { Point } from "../movement/movement.js";
import { Mover } from "./mover.js";
import { Neighbor } from "./neighbor.js";
import { placeBody } from "../movement/physics.js";
import { clearPoint } from "../entities/placement.js";
import { aimAt } from "./targets.js";
import * as steering from "../movement/steering.js";

/** @inline */
export interface Alert {
  trigger: string;
  radius: number;
}

/** @inline */
export interface SpawnNpcs {
  kind: string;
  count?: number;
  /** From the spawner, or from `at`. */
  dx?: number;
  dy?: number;
  /** A ref, or the name of objects in the map. */
  at?: number | string;
  params?: Record<string, Value>;
}

/** @inline */
export interface Send {
  /** A ref, `match`, a group, or the name of objects in the map. */
  to: number | string;
  trigger: string;
  with?: Record<string, Value>;
}

/** The entity behind `self.owner` in a game's machines. Like `self`, it is reused: do not keep it. */
export class Actor extends Mover {
  /** A whole number above 0 that no other entity of the room ever has. The match's is 0. */
  get ref(): number {
    return this.body.ref;
  }

  /** The name of its team. */
  get team(): string {
    return this.pool.context.teams[this.pool.teams.of(this.id)];
  }

  /** Changes its team. Throws if the game has no such team. */
  set team(name: string) {
    const { teams } = this.pool.context;
    if (!teams.includes(name)) throw new RangeError(`there is no team ${quote(name)}. ${suggest(name, teams)}`);
    this.pool.teams.move(this.id, teams.indexOf(name));
    this.pool.report(this.id, "affected");
  }

  /** The others whose feet are within `radius`, or only those of a group, nearest first. */
  near(radius: number, group?: string): Neighbor[] {
    const { ref, x, y } = this.body;
    this.noteUnforeseen();
    const entities = this.pool.context.near({ x, y }, radius, group);
    return entities.filter((entity) => entity.ref !== ref).map((entity) => new Neighbor(entity));
  }

  /**
   * Hits all enemies within `reach` ahead of it, or `around` it, for `damage`. `effect` is a further trigger to fire on
   * them.
   */
  strike(strike: Strike): void {
    this.pool.context.enqueue(strikeOf(this.pool, this.id, strike));
  }

  /** Fires a shot at `speed`, which hits the first enemy within `range` for `damage`. */
  shoot(shot: Shoot): void {
    this.pool.context.enqueue(shotOf(this.pool, this.id, shot));
  }

  /** Fires `trigger` on the NPCs within `radius` that declare it. */
  alert({ trigger, radius }: Alert): void {
    const { x, y, ref } = this.body;
    this.pool.context.enqueue({ type: "alert", doer: ref, x, y, radius, trigger });
  }

  /** Puts it, at rest, at the entity with this ref or at the map's object with this name. */
  teleport(place: number | string): void {
    const { pool, id } = this;
    const wanted = this.locate(place);
    const point = wanted && clearPoint(pool.movement, wanted);
    if (!point) return;
    steering.reset(pool.movement, this.body);
    placeBody(pool, id, point);
    pool.report(id, "teleported");
  }

  /** Makes the entity with this ref its target. With 0, its target is the nearest enemy again. */
  setTarget(ref: number): void {
    const { pool, id } = this;
    const target = pool.context.byRef(ref);
    this.noteUnforeseen();
    if (ref === 0) this.body.keptTarget = 0;
    if (!target?.isAlive) return;
    aimAt(pool, id, ref, target.x, target.y);
    this.body.keptTarget = ref;
    pool.context.keepTarget(this.ref);
    pool.sense(id, pool.senses.withTarget);
  }

  /** Adds `count` NPCs of `kind` with `params`, at an offset of `dx` and `dy` from itself or from the place `at`. */
  spawn({ kind, count = 1, dx = 0, dy = 0, at, params }: SpawnNpcs): void {
    const from = at === undefined ? this : this.locate(at);
    if (!from || !(count >= 1)) return;
    const { x, y } = this.inWorld(from.x + dx, from.y + dy);
    const { ref, facing } = this.body;
    const given = params && finiteValues(params);
    this.pool.context.enqueue({
      type: "spawn",
      doer: ref,
      kind,
      count: Math.floor(count),
      x,
      y,
      facing,
      params: given,
    });
  }

  /** Removes this NPC. Throws for a player or the match. */
  despawn(): void {
    if (this.pool.role !== "npc") throw new Error("only an NPC can despawn");
    this.pool.population.despawn(this.id);
  }

  /**
   * Fires `trigger`, `with` fields, on the recipient `to`: a ref, `match`, a group, or the name of spawns in the map.
   */
  send({ to, trigger, with: fields = {} }: Send): void {
    this.pool.context.enqueue({ type: "send", doer: this.ref, to, trigger, fields: finiteValues(fields) });
  }

  /** Shuts the room to newcomers. Only the match may call it. */
  lock(): void {
    this.actOnRoom("lock");
  }

  /** Opens the room to newcomers again. Only the match may call it. */
  unlock(): void {
    this.actOnRoom("unlock");
  }

  /** Ends the room. Only the match may call it. */
  close(): void {
    this.actOnRoom("close");
  }

  /** Starts a new round, with the map's NPCs put back and each player as it joined. Only the match may call it. */
  reset(): void {
    this.actOnRoom("reset");
  }

  /** @internal Call when an action of the game's own code has run. */
  noteAction(name: string): void {
    if (!this.pool.context.sharedActions.has(name)) this.noteUnforeseen();
  }

  private noteUnforeseen(): void {
    if (this.pool.isPlayer) this.pool.report(this.id, "affected");
  }

  private actOnRoom(type: PlainEffect["type"]): void {
    if (this.pool.role !== "match") throw new Error(`only the match can ${type}`);
    this.pool.context.enqueue({ type, doer: this.ref });
  }

  /** Undefined for a ref that has gone. */
  private locate(place: number | string): Point | undefined {
    const { pool, id } = this;
    const { places } = pool.context;
    if (typeof place === "number") {
      this.noteUnforeseen();
      const entity = pool.context.byRef(place);
      return entity && { x: entity.x, y: entity.y };
    }
    const points = places.get(place);
    if (!points) throw new RangeError(`the map has no object ${quote(place)}. ${suggest(place, places.keys())}`);
    const { x, y } = points[points.length > 1 ? Math.floor(pool.driver.random(id) * points.length) : 0];
    return { x: pool.originOf(id) + x, y };
  }
}

/** The owner in a machine test, which has no world: it stands still, and its actions do nothing. */
export const INERT_ACTOR = {
  ...Object.fromEntries(
    [Mover, Actor]
      .flatMap(({ prototype }) => Object.getOwnPropertyNames(prototype))
      .map((method) => [method, () => {}]),
  ),
  x: 0,
  y: 0,
  facing: 1,
  ref: 1,
  team: "neutral",
  near: () => [],
};

/** A copy. A throw here freezes only the sender; one when the effect lands would end the room. */
function finiteValues(values: Record<string, Value>): Record<string, Value> {
  for (const [name, value] of Object.entries(values)) {
    if (typeof value !== "boolean" && !Number.isFinite(value))
      throw new RangeError(`${quote(name)} is ${quote(value)}`);
  }
  return { ...values };
}
