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

export interface Alert {
  trigger: string;
  radius: number;
}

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

export interface Send {
  /** A ref, `match`, a group, or the name of objects in the map. */
  to: number | string;
  trigger: string;
  with?: Record<string, Value>;
}

/** The entity behind `self.owner` in a game's machines. Like `self`, it is reused: do not keep it. */
export class Actor extends Mover {
  get ref(): number {
    return this.body.ref;
  }

  /** Assigning it is the action `team`. */
  get team(): string {
    return this.pool.context.teams[this.pool.teams.of(this.id)];
  }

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

  strike(strike: Strike): void {
    this.pool.context.enqueue(strikeOf(this.pool, this.id, strike));
  }

  shoot(shot: Shoot): void {
    this.pool.context.enqueue(shotOf(this.pool, this.id, shot));
  }

  alert({ trigger, radius }: Alert): void {
    const { x, y, ref } = this.body;
    this.pool.context.enqueue({ type: "alert", doer: ref, x, y, radius, trigger });
  }

  /** To a ref, or to an object of the map by its name. It arrives at rest. */
  teleport(place: number | string): void {
    const { pool, id } = this;
    const wanted = this.locate(place);
    const point = wanted && clearPoint(pool.movement, wanted);
    if (!point) return;
    steering.reset(pool.movement, this.body);
    placeBody(pool, id, point);
    pool.report(id, "teleported");
  }

  /** With 0, it goes back to the nearest enemy. */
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

  despawn(): void {
    if (this.pool.role !== "npc") throw new Error("only an NPC can despawn");
    this.pool.population.despawn(this.id);
  }

  send({ to, trigger, with: fields = {} }: Send): void {
    this.pool.context.enqueue({ type: "send", doer: this.ref, to, trigger, fields: finiteValues(fields) });
  }

  lock(): void {
    this.actOnRoom("lock");
  }

  unlock(): void {
    this.actOnRoom("unlock");
  }

  close(): void {
    this.actOnRoom("close");
  }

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
