import { quote, suggest } from "../../fsm/internal.js";
import { type Hurt, hurtOf, type Shoot, shootingOf, type ShootKind, type Strike, strikeOf } from "../combat/blows.js";
import type { PlainEffect } from "../effects/effects.js";
import {
  type Alert,
  alertOf,
  type Exchange,
  exchangeOf,
  type Send,
  sendOf,
  type SpawnNpcs,
  spawnOf,
  type Travel,
  travelOf,
} from "./messages.js";
import { locate } from "./places.js";
import { Mover } from "./mover.js";
import type { Neighbor } from "./neighbor.js";
import { isStunned } from "../movement/pace.js";
import { placeBody } from "../movement/physics.js";
import { clearPoint } from "../entities/clear-point.js";
import { isHiddenFrom } from "../targets/sight.js";
import { aimAt } from "../targets/targets.js";
import * as steering from "../movement/steering.js";

export const AUDIENCES = ["allies", "everyone"];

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
    const start = this.pool.isPlayer ? this.pool.context.startFor(this.pool, teams.indexOf(name)) : undefined;
    if (start !== undefined) this.moveHome(start);
    this.pool.teams.move(this.id, teams.indexOf(name));
    this.pool.report(this.id, "affected");
  }

  /** The others whose feet are within `radius`, or only those of a group, nearest first. */
  near(radius: number, group?: string): Neighbor[] {
    this.noteUnforeseen();
    if (group !== undefined) this.pool.context.names?.checkGroup(group);
    return this.pool.context.near(this.body, this.pool.teams.of(this.id), radius, group);
  }

  /**
   * Hits all enemies within `reach` ahead of it, or `around` it, for `damage`. `effect` is a further trigger to fire on
   * them.
   */
  strike(strike: Strike): void {
    this.pool.context.names?.checkOptions("strike", strike);
    this.checkTrigger(strike.effect);
    if (!isStunned(this.body)) this.pool.context.enqueue(strikeOf(this.pool, this.id, strike));
  }

  /**
   * Fires a shot at `speed`, which hits the first enemy within `range` for `damage`. With a `kind` it fires an NPC instead,
   * whose blows are this one's.
   */
  shoot(shot: Shoot | ShootKind): void {
    this.pool.context.names?.checkOptions("shoot", shot);
    const { kind, params, effect }: Partial<Shoot & ShootKind> = shot;
    if (kind !== undefined) this.pool.context.names?.checkSpawn(kind, params);
    this.checkTrigger(effect);
    if (!isStunned(this.body)) this.pool.context.enqueue(shootingOf(this.pool, this.id, shot));
  }

  /** One blow for `damage` on each that `to` names, of any team and at any distance. */
  hurt(blow: Hurt): void {
    this.pool.context.names?.checkOptions("hurt", blow);
    this.checkTrigger(blow.effect);
    this.pool.context.names?.checkVictims(blow.to);
    const effect = hurtOf(this.pool, this.id, blow);
    if (effect) this.pool.context.enqueue(effect);
  }

  /** Fires `trigger` on the NPCs within `radius` that declare it. */
  alert(alert: Alert): void {
    this.pool.context.names?.checkOptions("alert", alert);
    this.checkTrigger(alert.trigger);
    this.pool.context.enqueue(alertOf(this.pool, this.id, alert));
  }

  /** Puts it, at rest, at the entity with this ref or at the map's object with this name. */
  teleport(place: number | string): void {
    const { pool, id } = this;
    const wanted = locate(pool, id, place);
    const point = wanted && clearPoint(pool.context, pool.movement, wanted);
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
    if (!target?.isAlive || isHiddenFrom(target.pool, target.id, pool.teams.of(id))) return;
    aimAt(pool, id, target);
    this.body.keptTarget = ref;
    pool.context.keepTarget(this.ref);
    pool.sense(id, pool.senses.withTarget);
  }

  /** Hides it from all but its own team, or shows it again. Others cannot then target it, and their clients are not sent it. */
  showTo(audience: "allies" | "everyone"): void {
    if (!AUDIENCES.includes(audience)) throw new RangeError(`showTo takes allies or everyone, not ${quote(audience)}`);
    const { pool, id } = this;
    const hidden = Number(audience === "allies");
    if (this.body.hidden === hidden) return;
    this.body.hidden = hidden;
    pool.context.others?.note(pool, id);
    pool.report(id, "affected");
  }

  /** Adds `count` NPCs of `kind` with `params`, at an offset of `dx` and `dy` from itself, from `x` and `y`, or from the place `at`. */
  spawn(npcs: SpawnNpcs): void {
    this.pool.context.names?.checkOptions("spawn", npcs);
    this.pool.context.names?.checkSpawn(npcs.kind, npcs.params);
    const effect = spawnOf(this.pool, this.id, npcs);
    if (effect) this.pool.context.enqueue(effect);
  }

  /** Removes this NPC. Throws for a player or the match. */
  despawn(): void {
    if (this.pool.role !== "npc") throw new Error("only an NPC can despawn");
    this.pool.population.despawn(this.id);
  }

  /**
   * Fires `trigger`, `with` fields, on the recipient `to`: one ref or several, `match`, a group, or the name of spawns in the map.
   */
  send(message: Send): void {
    this.pool.context.names?.checkOptions("send", message);
    this.pool.context.names?.checkSend(message.to, message.trigger, message.with);
    this.pool.context.enqueue(sendOf(this.pool, this.id, message));
  }

  /** Gives and takes amounts, such as `{ gold: 10, "bag.sword": 1 }`, `with` another at the end of the tick, wholly or not at all. */
  exchange(trade: Exchange): void {
    this.pool.context.names?.checkOptions("exchange", trade);
    const { with: other, give = {}, take = {} } = trade;
    const [given, taken] = [Object.entries(give), Object.entries(take)];
    if (![...given, ...taken].every(([, amount]) => typeof amount === "number"))
      throw new TypeError("an amount is a number");
    this.pool.context.enqueue(exchangeOf(this.pool, this.id, { with: other, give: given, take: taken }));
  }

  /** Takes this player to another `map`, `at` an object of it, and into the private room of an `instance`. */
  travel(to: Travel): void {
    this.pool.context.names?.checkOptions("travel", to);
    this.pool.context.enqueue(travelOf(this.pool, this.id, to));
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

  private checkTrigger(name: string | undefined): void {
    if (name !== undefined) this.pool.context.names?.checkTrigger(name);
  }

  private moveHome(spawn: number): void {
    const { x, y } = this.pool.context.spawns[spawn];
    const homeX = this.pool.originOf(this.id) + x;
    Object.assign(this.body, { spawn, homeX, homeY: y });
  }

  private noteUnforeseen(): void {
    if (this.pool.isPlayer) this.pool.report(this.id, "affected");
  }

  private actOnRoom(type: PlainEffect["type"]): void {
    if (this.pool.role !== "match") throw new Error(`only the match can ${type}`);
    this.pool.context.enqueue({ type, doer: this.ref });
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
