import { isRaw, quote, withStop } from "../../fsm/internal.js";
import { Shots } from "../combat/shots.js";
import { landAlert, landHurt, landStrike } from "../combat/strikes.js";
import type { Sweeps } from "../combat/sweeps.js";
import { Victims } from "../combat/victims.js";
import { dealTeamsAgain } from "../match/seating.js";
import { flyUnswept } from "../past/shots.js";
import type { GameData } from "../rules.js";
import type { WorldContext } from "../context.js";
import type { Effect, EffectQueue, HurtEffect, SendEffect, SpawnEffect, TravelEffect } from "./effects.js";
import { exchange } from "./exchange.js";
import { areEnemies, isRelative } from "../match/teams.js";
import type { Groups, Members } from "../entities/groups.js";
import type { Pool } from "../entities/pool.js";
import type { Journeys } from "../travel/journeys.js";
import type { Box } from "../terrain/map.js";
import type { Match } from "../match/match.js";
import { MAX_NPCS, type Npcs } from "../entities/npcs.js";
import type { Players } from "../entities/players.js";
import type { Rewind } from "../combat/rewind.js";

/** In one tick, machines may send and spawn this many, and two more for each NPC in the room. */
const MIN_BUDGET = 10_000;
/** Lists and maps are copied for each recipient, and so many of their elements cost as much as one more trigger. */
const ELEMENTS_PER_BUDGET = 100;
/** Strikes, shots and alerts may reach this many times as many bodies. */
const REACHED_PER_BUDGET = 10;
/** Further than a sleeper can have looked ahead, with the largest body. */
const WAKE_DISTANCE = 1024;
/** Walls that change in one tick share a search for sleepers if they are in the same squares of this size. */
const WAKE_SQUARE = 256;

/** The parts of a world that effects change. */
export interface EffectTargets {
  context: WorldContext;
  effects: EffectQueue;
  npcs: Npcs;
  players: Players;
  groups: Groups;
  rewind: Rewind;
  sweeps: Sweeps;
  data: GameData;
  match: Match | undefined;
  journeys: Journeys;
  /** Adds the NPCs that the room starts with. */
  populate(): void;
  /** Ends every contact without a word. */
  forgetContacts(): void;
  warn(message: string): void;
}

/** How many values the lists and maps among these hold. A record counts as its fields. */
function elementsIn(fields: object): number {
  let count = 0;
  for (const field of Object.values(fields)) {
    if (typeof field !== "object" || field === null) continue;
    const elements = Object.values(field);
    count += elements.length * (isRaw(elements[0]) ? Object.keys(elements[0]).length : 1);
  }
  return count;
}

/** Carries out the effects at the end of each tick. */
export class EffectResolver {
  isLocked = false;
  isClosed = false;
  /** The most NPCs that `spawn` may bring the room to. */
  maxNpcs = MAX_NPCS;
  readonly victims: Victims;
  private readonly shots: Shots;
  private budget = 0;
  private maxReached = 0;
  private dropped = 0;
  /** By group, until NPCs come or go. Listing a few can mean passing the empty ids of thousands. */
  private readonly members = new Map<string, Members>();
  /** The areas whose sleepers have been woken in this tick. */
  private readonly woken = new Set<string>();

  constructor(private readonly world: EffectTargets) {
    const { context, groups, players, rewind, sweeps } = world;
    this.victims = new Victims(context, groups, rewind);
    this.shots = new Shots(context, groups, players, sweeps, this.victims);
  }

  /** Call before the NPCs move. */
  prepare(): void {
    this.shots.prepare(this.world.effects.pending, REACHED_PER_BUDGET * this.fullBudget);
  }

  /** Whether the queue has room for this. It is never longer than could land, so that its memory is bounded too. */
  admits({ type, doer }: Effect): boolean {
    const { effects, context } = this.world;
    const { length } = effects.pending;
    if (length < MIN_BUDGET || length < this.fullBudget) return true;
    // The match must go on however many shots are in flight, a wall must follow its entity, and a trade or a travel needs its answer.
    if (doer === 0 || type === "solid" || type === "exchange" || type === "travel") return true;
    if (type !== "send" && type !== "spawn" && context.past.unlimitedBlows) return true;
    this.dropped++;
    return false;
  }

  applyEffects(tick: number): void {
    const { effects, groups, context } = this.world;
    if (effects.pending.length === 0) return;
    const limit = this.fullBudget;
    this.budget = limit;
    this.maxReached = context.past.unlimitedBlows ? Infinity : REACHED_PER_BUDGET * limit;
    this.victims.reached = 0;
    groups.prepareForBlows();
    // Clearing allocates, even when there is nothing to clear.
    if (this.woken.size > 0) this.woken.clear();
    // Each reset undoes the one before, and costs as much as filling the room.
    const lastReset = effects.pending.findLast(({ type }) => type === "reset");
    effects.flush((effect) => (effect.type !== "reset" || effect === lastReset) && this.apply(effect, tick));
    if (this.members.size > 0) this.members.clear();
    if (this.woken.size > 0) this.onWallsChanged();
    if (this.dropped > 0)
      this.world.warn(
        `Machines sent, spawned or struck more than ${limit} in one tick, or reached more than ${this.maxReached} bodies, so ${this.dropped} actions did nothing.`,
      );
    this.dropped = 0;
  }

  private get fullBudget(): number {
    return MIN_BUDGET + 2 * this.world.npcs.count;
  }

  /** Returns whether the effect goes on in the next tick. */
  private apply(effect: Effect, tick: number): boolean {
    const isBlow =
      effect.type === "shot" || effect.type === "strike" || effect.type === "alert" || effect.type === "hurt";
    const { context, npcs } = this.world;
    const isUnprepared = effect.type === "shot" && effect.ray && !this.shots.canFly(effect);
    if (isUnprepared || (isBlow && this.victims.reached >= this.maxReached)) {
      this.dropped++;
      return false;
    }
    if (effect.type === "shot")
      return effect.ray ? this.shots.fly(effect, tick) : flyUnswept(effect, this.victims, context, tick);
    if (effect.type === "strike") landStrike(effect, this.victims, context.space, tick);
    else if (effect.type === "hurt") this.hurt(effect);
    else if (effect.type === "alert") landAlert(effect, this.victims, npcs.grid);
    else if (effect.type === "solid") this.moveWall(effect.doer);
    else if (effect.type === "exchange") exchange(effect, context.byRef(effect.doer), context.byRef(effect.other));
    else if (effect.type === "travel") this.travel(effect);
    else if (effect.type === "reset") this.reset();
    else if (effect.type === "close") this.isClosed = true;
    else if (effect.type !== "send" && effect.type !== "spawn") this.isLocked = effect.type === "lock";
    else if (this.budget <= 0) this.dropped++;
    else if (effect.type === "send") this.send(effect);
    else if (effect.type === "spawn") this.spawn(effect);
    return false;
  }

  private send({ to, team, trigger, fields }: SendEffect): void {
    const { match } = this.world;
    const cost = 1 + Math.floor(elementsIn(fields) / ELEMENTS_PER_BUDGET);
    const forEach = (visit: (pool: Pool, id: number) => void) =>
      to === "match" && match ? visit(match.pool, 0) : this.forEachRecipient(to, team, visit);
    // A large one is for all or for none, since by itself it could take many times the budget.
    let total = 0;
    if (cost > 1) forEach(() => (total += cost));
    if (total > this.budget) {
      this.dropped++;
      // Finding its recipients was work too.
      this.budget -= total / cost;
      return;
    }
    const deliver = (pool: Pool, id: number) => {
      this.budget -= cost;
      if (pool.fire(id, trigger, fields) && pool.isPlayer) pool.report(id, "affected");
    };
    forEach(deliver);
  }

  private hurt(blow: HurtEffect): void {
    const team = isRelative(blow.to, this.world.context.groups) ? blow.team : undefined;
    const found: { pool: Pool; id: number }[] = [];
    this.forEachRecipient(blow.to, team, (pool, id) => found.push({ pool, id }));
    // A group's own order is not saved, and the doer hears of each in turn.
    if (typeof blow.to === "string") found.sort((a, b) => a.pool.refOf(a.id) - b.pool.refOf(b.id));
    for (const { pool, id } of found) landHurt(blow, pool, id, this.victims);
  }

  /** `team` is given for `allies` and `enemies`. */
  private forEachRecipient(
    to: SendEffect["to"],
    team: number | undefined,
    deliver: (pool: Pool, id: number) => void,
  ): void {
    const { context, npcs } = this.world;
    if (typeof to === "number") {
      const entity = context.byRef(to);
      return entity && deliver(entity.pool, entity.id);
    }
    const refs = typeof to === "string" ? npcs.named.get(to) : to;
    if (!refs) {
      const isMeant = (_: string, other: number) => (to === "allies" ? other === team : areEnemies(other, team!));
      const groups = team === undefined ? [to as string] : context.teams.filter(isMeant);
      for (const group of groups)
        for (const [pool, ids] of this.membersOf(group)) for (const id of ids) deliver(pool, id);
      return;
    }
    for (const ref of refs) {
      const entity = context.byRef(ref);
      if (entity) deliver(entity.pool, entity.id);
    }
  }

  private travel({ doer, to }: TravelEffect): void {
    const player = this.world.players.byRef(doer);
    if (player) this.world.journeys.ask(player.entity.name, to);
  }

  private membersOf(group: string): Members {
    if (!this.members.has(group)) this.members.set(group, this.world.groups.members(group));
    return this.members.get(group)!;
  }

  private spawn(effect: SpawnEffect): void {
    const { npcs } = this.world;
    const isFull = npcs.count + effect.count > this.maxNpcs;
    const refusal = isFull
      ? `the room would have more than its limit of ${this.maxNpcs} NPCs (maxSpawned)`
      : npcs.spawnBy(effect);
    const advice = isFull && effect.launch ? " A projectile stays until its machine does despawn." : "";
    if (refusal)
      this.world.warn(
        `No ${quote(effect.kind)} was ${effect.launch ? "shot" : "spawned"}: ${withStop(refusal)}${advice}`,
      );
    else if (this.members.size > 0) this.members.clear();
    this.budget -= refusal ? 1 : effect.count;
  }

  private moveWall(ref: number): void {
    const { context } = this.world;
    const { blocks } = context.space;
    const entity = context.byRef(ref);
    const old = blocks.get(ref);
    blocks.delete(ref);
    if (old) this.wakeAround(old);
    if (entity?.pool.body(entity.id).blocking) this.wakeAround(blocks.set(ref, entity.pool.kind, entity.x, entity.y));
    context.report(ref, "affected");
  }

  private onWallsChanged(): void {
    const { context, npcs, players } = this.world;
    for (const pool of npcs.active.pools) context.paths.onWallsChanged(pool);
    for (const { pool } of players.values()) context.paths.onWallsChanged(pool);
  }

  /** Sleepers have counted on the walls as they were, and so have predicting clients. */
  private wakeAround(wall: Box): void {
    const { npcs, players, context } = this.world;
    const [left, top] = [wall.left, wall.top].map((at) => Math.floor(at / WAKE_SQUARE) * WAKE_SQUARE);
    const [right, bottom] = [wall.right, wall.bottom].map((at) => Math.ceil(at / WAKE_SQUARE) * WAKE_SQUARE);
    const area = `${left} ${top} ${right} ${bottom}`;
    if (this.woken.has(area)) return;
    this.woken.add(area);
    const far = WAKE_DISTANCE;
    npcs.grid.search(left - far, top - far, right + far, bottom + far, (pool, id) => pool.sleep.wake(id));
    for (const { entity } of players.values()) {
      if (entity.x >= left - far && entity.x <= right + far) context.report(entity.ref, "affected");
    }
  }

  private reset(): void {
    const { npcs, players, effects, context, groups } = this.world;
    npcs.removeAll();
    this.members.clear();
    // What the old round did, its exit actions included, must not reach the new one.
    effects.keepOnly(({ doer }) => doer === 0);
    context.space.blocks.clear();
    this.world.forgetContacts();
    if (!context.past.startsInTurn) dealTeamsAgain(context, this.world.data, players);
    for (const player of players.values()) {
      const kept = effects.pending.length;
      player.pool.population.despawn(0);
      effects.pending.length = kept;
      player.reenter();
    }
    this.world.populate();
    groups.prepareForBlows();
  }
}
