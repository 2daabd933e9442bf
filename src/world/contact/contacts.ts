import type { Victims } from "../combat/victims.js";
import type { WorldContext } from "../context.js";
import type { Groups } from "../entities/groups.js";
import type { Npcs } from "../entities/npcs.js";
import type { Players } from "../entities/players.js";
import type { Pool } from "../entities/pool.js";
import { hitWall, moveStraight } from "../movement/flight.js";
import { Style } from "../movement/movement.js";
import { Meetings } from "./meetings.js";
import { Passage } from "./passage.js";
import { Scene } from "./scene.js";
import { Selection } from "./selection.js";
import { Trail } from "./trail.js";
import { Wishes } from "./wishes.js";

/** A feeler can always have this many contacts. It gets more only while the room has fewer than MAX_CONTACTS. */
const OWN_CONTACTS = 8;
const MAX_CONTACTS = 20_000;
/** A search round one entity takes as long as putting this many into the scene. */
const SEARCH_COST = 8;
const TICKS_PER_PRUNE = 32;

interface Parts {
  context: WorldContext;
  npcs: Npcs;
  players: Players;
  groups: Groups;
  victims: Victims;
  warn(message: string): void;
}

/**
 * Fires `touch` and `touchEnd` on the feelers, which are projectiles and the members of kinds with `touches`, and `hitWall`.
 *
 * A contact begins or ends only where somebody has moved or changed. So either all feelers are looked at or, if they are the
 * more, only those that have stirred or are near one that has. The choice changes no result.
 */
export class Contacts {
  /** By the ref of a feeler, those that it is in contact with. */
  private held = new Map<number, Set<number>>();
  /** How many more contacts the room may have in this tick. */
  private spare = 0;
  private heldCount = 0;
  /** Whether a feeler may have gone short in the last tick. */
  private wasFull = false;
  private readonly isTracking: boolean;
  /** By the index of a kind. */
  private readonly wishes: Wishes[] = [];
  private readonly scene = new Scene();
  private readonly meetings: Meetings;
  private readonly feeler = new Passage();
  /** By ref, the share of its step that each projectile had made when it touched somebody in this tick. */
  private readonly stops = new Map<number, number>();
  private tick = 0;

  constructor(private readonly world: Parts) {
    const { context, npcs, players, victims } = world;
    this.meetings = new Meetings(context, victims);
    this.isTracking = [...players.templates, ...npcs.pools].some(({ kind }) => kind.touches);
    if (this.isTracking) for (const pool of npcs.pools) pool.trail = new Trail(pool);
  }

  /** Call when an entity has been changed from outside, since it may have died or come to life. */
  stir(ref: number): void {
    const npc = this.isTracking ? this.world.npcs.byRef(ref) : undefined;
    npc?.pool.trail!.stir(npc.id);
  }

  /** Call once all have moved, and the effects have landed. */
  update(tick: number): void {
    const { npcs, players } = this.world;
    const { pools } = npcs.active;
    if (!this.isTracking && this.held.size === 0 && !pools.some(hasTrail)) return;
    this.tick = tick;
    this.spare = MAX_CONTACTS - this.heldCount;
    const everyone = Array.from(players.values(), ({ pool }) => pool);
    const [feelers, feelingPlayers] = [pools.filter(feels), everyone.filter(feels)];
    const wanted = this.wantedBy([...feelers, ...feelingPlayers]);
    const moving = everyone.filter(wanted);
    const touchable = pools.filter(wanted);
    // One that went short may get more with nothing stirring near it.
    const isWhole =
      this.wasFull || this.scene.wasCutShort || sizeOf(feelers) <= stirredIn(feelers) + stirredIn(touchable);
    const chosen = isWhole ? new Selection(feelers, true) : this.stirredFeelers(feelers, touchable, moving);
    this.reviewHeld(chosen, isWhole);
    this.wasFull = this.scene.wasCutShort = false;

    // Projectiles come first, since nobody else meets one beyond where it stops.
    const hasProjectiles = feelers.some(({ projectiles }) => projectiles > 0);
    const hasOthers = feelers.some(
      ({ kind, projectiles, population }) => kind.touches && projectiles < population.size,
    );
    if (hasProjectiles) {
      this.fillScene(chosen, [], touchable, moving);
      chosen.forEach(this.examineProjectile);
    }
    const isStale = !hasProjectiles || (this.stops.size > 0 && touchable.some(({ projectiles }) => projectiles > 0));
    this.stopProjectiles();
    if (hasOthers || feelingPlayers.length > 0) {
      if (isStale || feelingPlayers.length > 0) this.fillScene(chosen, feelingPlayers, touchable, moving);
      for (const pool of feelingPlayers) this.examine(pool, 0);
      if (hasOthers) chosen.forEach(this.examineOther);
    }

    for (const { trail } of pools) {
      trail?.endTick();
      if (!isWhole || tick % TICKS_PER_PRUNE === 0) trail?.prune();
    }
    if (this.wasFull)
      this.world.warn(
        `The room has ${MAX_CONTACTS} contacts, so those that already have ${OWN_CONTACTS} get no further touch until some end.`,
      );
  }

  /** In the order of the refs. */
  save(): [feeler: number, others: number[]][] {
    const all = Array.from(this.held, ([ref, others]): [number, number[]] => [ref, [...others].sort(ascending)]);
    return all.sort((a, b) => a[0] - b[0]);
  }

  load(saved: [feeler: number, others: number[]][]): void {
    this.held = new Map(saved.map(([ref, others]) => [ref, new Set(others)]));
    this.heldCount = saved.reduce((sum, [, others]) => sum + others.length, 0);
  }

  private wishesOf({ kind, kindIndex }: Pool): Wishes {
    const { players, npcs, context } = this.world;
    return (this.wishes[kindIndex] ??= new Wishes(
      kind.touches ?? ["players"],
      [...players.templates, ...npcs.pools],
      context,
    ));
  }

  /** Returns a test of whether a pool may have a member that one of these feelers wants. */
  private wantedBy(feelers: Pool[]): (pool: Pool) => boolean {
    const all = new Set(feelers.map((pool) => this.wishesOf(pool)));
    const teams = new Set<number>();
    for (const pool of feelers) {
      this.wishesOf(pool).teams.forEach((wanted, own) => {
        if (pool.teams.counts[own] > 0) wanted.forEach((isWanted, team) => isWanted && teams.add(team));
      });
    }
    return (pool) => {
      const isTangible = pool.hp !== undefined || pool.projectiles < pool.population.size;
      if (isTangible) for (const team of teams) if (pool.teams.counts[team] > 0) return true;
      for (const { kinds } of all) if (kinds[pool.kindIndex] !== 0) return true;
      return false;
    };
  }

  private stirredFeelers(feelers: Pool[], touchable: Pool[], players: Pool[]): Selection {
    const { npcs, groups, context } = this.world;
    const chosen = Selection.stirred(feelers);
    chosen.addNear(passagesOf(players, Selection.stirred(touchable)), npcs, groups, context.space);
    return chosen;
  }

  /** Forgets the contacts of those that have gone or no longer feel, and chooses those whose contacts may end. */
  private reviewHeld(chosen: Selection, isWhole: boolean): void {
    const { context, npcs } = this.world;
    const isAtRest = (ref: number) => {
      const npc = npcs.byRef(ref);
      return npc !== undefined && npc.pool.trail?.isStirred(npc.id) === false;
    };
    for (const [ref, others] of this.held) {
      const feeler = context.byRef(ref);
      if (!feeler || !feels(feeler.pool) || !(feeler.pool.kind.touches || feeler.shooter)) {
        this.held.delete(ref);
        this.heldCount -= others.size;
        continue;
      }
      feeler.pool.trail?.noteHolding(feeler.id);
      if (!isWhole && (feeler.shooter !== 0 || ![...others].every(isAtRest))) chosen.add(feeler.pool, feeler.id);
    }
  }

  private fillScene(feelers: Selection, feelingPlayers: Pool[], touchable: Pool[], players: Pool[]): void {
    const { scene } = this;
    const { npcs, groups, context } = this.world;
    const isWhole = sizeOf(touchable) <= SEARCH_COST * (feelers.size + feelingPlayers.length);
    const chosen = new Selection(touchable, isWhole);
    if (!isWhole) chosen.addNear(passagesOf(feelingPlayers, feelers), npcs, groups, context.space);
    scene.clear();
    chosen.forEach(this.addToScene);
    for (const pool of players) scene.add(pool, 0);
  }

  private readonly addToScene = (pool: Pool, id: number): void => this.scene.add(pool, id);

  private readonly examineProjectile = (pool: Pool, id: number): void => {
    if (this.mayChange(pool, id) && pool.body(id).shooter !== 0) this.examine(pool, id);
  };

  private readonly examineOther = (pool: Pool, id: number): void => {
    if (pool.kind.touches && pool.body(id).shooter === 0 && this.mayChange(pool, id)) this.examine(pool, id);
  };

  /** A quick test, which most fail. */
  private mayChange(pool: Pool, id: number): boolean {
    if (pool.trail!.isHolding(id) || pool.body(id).lag !== 0) return true;
    const mask = this.wishesOf(pool).masks[pool.teams.of(id)];
    return this.scene.mayHave(this.feeler.skim(pool, id), mask);
  }

  private examine(pool: Pool, id: number): void {
    const { meetings } = this;
    const feeler = this.feeler.read(pool, id);
    const held = this.held.size > 0 ? this.held.get(feeler.ref) : undefined;
    meetings.begin(feeler, this.wishesOf(pool), held, this.tick);
    const left = held && [...held].filter((ref) => meetings.hasLeft(ref));
    const kept = held ? held.size - left!.length : 0;
    meetings.find(this.scene, Math.max(OWN_CONTACTS - kept, this.spare));
    this.wasFull ||= meetings.isFull;
    if (meetings.met.length > 0 || left?.length) this.tell(feeler, held ?? new Set(), left ?? []);
  }

  private tell({ pool, id, ref, shooter }: Passage, held: Set<number>, left: number[]): void {
    const { met } = this.meetings;
    this.heldCount -= held.size;
    this.spare -= met.length;
    for (const other of left.sort(ascending)) {
      held.delete(other);
      pool.fire(id, "touchEnd", { other });
    }
    for (const { other } of met) pool.fire(id, "touch", { other });
    for (const { other, lasts } of met) {
      if (lasts) held.add(other);
      else pool.fire(id, "touchEnd", { other });
    }
    this.heldCount += held.size;
    if (held.size > 0) this.held.set(ref, held);
    else this.held.delete(ref);
    if (shooter !== 0 && met.length > 0) this.stops.set(ref, met[0].time);
    if (pool.isPlayer) pool.report(id, "affected");
  }

  /** A projectile's step ends at the first that it touches, or else at a wall. */
  private stopProjectiles(): void {
    const { stops } = this;
    const { npcs } = this.world;
    for (const [ref, share] of stops) {
      const { pool, id } = npcs.byRef(ref)!;
      takeBack(this.feeler.read(pool, id), share);
    }
    for (const { impacts } of npcs.active.pools)
      if (impacts.length > 0) for (const impact of impacts.splice(0)) if (!stops.has(impact.ref)) hitWall(impact);
    if (stops.size > 0) stops.clear();
  }
}

/** Puts a projectile where it was at a share of its step. It keeps its velocity. */
function takeBack({ pool, id, x, y, dx, dy }: Passage, share: number): void {
  if (dx === 0 && dy === 0) return;
  pool.sleep.wake(id);
  const body = pool.body(id);
  body.x = x;
  body.y = y;
  moveStraight(pool.movement, body, Math.round(dx * share), Math.round(dy * share));
  pool.sense(id, pool.senses.withContact);
  pool.index!.update(pool, id);
  if (pool.body(id).watched) pool.report(id, "stepped");
}

function* passagesOf(players: Pool[], npcs: Selection): Generator<Passage> {
  for (const pool of players) yield new Passage().read(pool, 0);
  yield* npcs.passages();
}

function feels({ feelsTouch, kind, projectiles, movement }: Pool): boolean {
  return feelsTouch && (kind.touches !== undefined || projectiles > 0) && movement.style !== Style.Fixed;
}

const hasTrail = ({ trail }: Pool) => trail !== undefined;
const ascending = (a: number, b: number) => a - b;
const sizeOf = (pools: Pool[]) => pools.reduce((sum, { population }) => sum + population.size, 0);
const stirredIn = (pools: Pool[]) => pools.reduce((sum, { trail }) => sum + trail!.stirred.length, 0);
