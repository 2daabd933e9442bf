import { StateView } from "@colyseus/schema";
import { type Entity as EntitySchema, type GameState, Shot, States } from "../protocol/index.js";
import { Interest, StateMirror } from "../sync/index.js";
import type { World } from "../world/index.js";
import type { Change, Entity, GameData, ShotEffect } from "../world/internal.js";
import { CheckpointWriter } from "./checkpoints.js";
import { Listing } from "./listing.js";
import { SyncedEntity } from "./synced-entity.js";

/** What is in view stays until it is this much further out, so that pacing at the edge does not resend it. */
const MARGIN = 96;
/** Who is in a view is decided this often, or as soon as its player has moved far, as on respawning. */
const VIEW_SECONDS = 0.4;
const FAR_MOVE = 128;
/** With more new entities than this in one patch, refilling every view is the cheaper way. */
const MOST_ARRIVALS_PLACED = 256;
/** A checkpoint goes out after whatever a client cannot have predicted, and this often in any case. */
const CHECKPOINT_SECONDS = 1;

interface Seat {
  entity: Entity;
  view: StateView;
  checkpoint: CheckpointWriter;
  listing: Listing;
  isOpen: boolean;
  /** Set when an entity has come or gone in its view. */
  isStale: boolean;
  /** Spreads the periodic work of all seats over the patches. */
  phase: number;
  /** Where the view was last filled from. */
  x: number;
  y: number;
}

/** Shows each player its part of the world as schema. It only reads the world, so being seen changes nothing. */
export class Projection {
  private readonly mirror: StateMirror;
  private readonly entities: Interest<number, EntitySchema>;
  private readonly shots: Interest<ShotEffect, Shot>;
  /** Both by ref. */
  private readonly seats = new Map<number, Seat>();
  private readonly synced = new Map<number, SyncedEntity>();
  private readonly dirty: SyncedEntity[] = [];
  private readonly shotKeys = new Map<ShotEffect, string>();
  /** The names of entities that have gone but are still in the state. Whoever has one of them next must wait. */
  private readonly restingNames = new Set<string>();
  /** The refs added since the last patch. */
  private readonly added: number[] = [];
  /** As of this patch, read once for all views. */
  private playerPlaces: { ref: number; x: number; y: number }[] = [];
  private patches = 0;
  private joins = 0;
  private shotsShown = 0;

  constructor(
    private readonly world: World,
    private readonly state: GameState,
    private readonly data: GameData,
    private readonly maxInView: number,
  ) {
    this.mirror = new StateMirror(state.kinds, () => world.tick);
    this.entities = new Interest({
      create: (ref) => this.createEntity(ref),
      dispose: (ref) => this.disposeEntity(ref),
    });
    this.shots = new Interest({ create: (shot) => this.createShot(shot), dispose: (shot) => this.disposeShot(shot) });
    world.onChange = (ref, change) => this.onChange(ref, change);
    this.refresh();
  }

  /** Call once the world is filled. */
  showMatch(): void {
    const match = this.world.matchMachine?.entity;
    if (!match) return;
    this.state.match = new States();
    this.mirror.track(match.population, match.id, this.state.match, match.kind);
  }

  /** Call when machines have been redefined. */
  refresh(): void {
    for (const [kind, [{ machine }]] of this.world.kinds()) this.mirror.declare(machine, kind);
    this.mirror.refresh();
    for (const synced of this.synced.values()) this.markDirty(synced);
  }

  join(name: string): void {
    const player = this.world.players.get(name)!;
    const { entity } = player;
    const view = new StateView();
    const checkpoint = new CheckpointWriter(player, this.state, view);
    this.seats.set(entity.ref, {
      entity,
      view,
      checkpoint,
      listing: new Listing(entity, this.state, this.mirror),
      isOpen: false,
      isStale: true,
      phase: ++this.joins,
      x: 0,
      y: 0,
    });
  }

  leave(name: string): void {
    this.closeView(name);
    const { view, entity, listing } = this.seatOf(name);
    listing.remove();
    this.entities.forget(view);
    this.shots.forget(view);
    view.dispose();
    this.seats.delete(entity.ref);
  }

  /** Starts filling the player's view, from the next patch on. */
  openView(name: string): StateView {
    const seat = this.seatOf(name);
    if (!seat.isOpen) seat.isStale = true;
    seat.isOpen = true;
    return seat.view;
  }

  /** The view is emptied and not replaced, because only then does the state sent on a reconnect clear what is stale. */
  closeView(name: string): void {
    const seat = this.seatOf(name);
    this.entities.show(seat.view, []);
    this.shots.show(seat.view, []);
    seat.view.changes.clear();
    seat.checkpoint.withdraw();
    seat.listing.withdrawOwn();
    seat.isOpen = false;
  }

  /** Has the player's checkpoint sent with the next patch. */
  resendCheckpoint(name: string): void {
    this.seatOf(name).checkpoint.isDirty = true;
  }

  /** Before a patch. `predicts` says whose client wants the whole state of its own player. */
  update(predicts: (name: string) => boolean): void {
    const { tick, effects } = this.world;
    const { shots } = effects;
    const patchRate = this.data.tickRate / this.data.patchEvery;
    const viewPeriod = Math.ceil(VIEW_SECONDS * patchRate);
    const checkpointPeriod = Math.ceil(CHECKPOINT_SECONDS * patchRate);
    const hasShots = shots.length + this.shotKeys.size > 0;
    this.noteArrivals();
    this.playerPlaces = Array.from(this.seats.values(), ({ entity: { ref, x, y } }) => ({ ref, x, y }));
    this.state.tick = tick;
    this.patches++;
    for (const seat of this.seats.values()) {
      const { entity, checkpoint } = seat;
      // A player is on a clock of its own, so its motion must be checked even if it has had no frame.
      this.markDirty(this.synced.get(entity.ref));
      seat.listing.update(seat.isOpen ? seat.view : undefined);
      if (!seat.isOpen) continue;
      const turn = this.patches + seat.phase;
      const movedFar = Math.abs(entity.x - seat.x) + Math.abs(entity.y - seat.y) > FAR_MOVE;
      if (turn % viewPeriod === 0 || seat.isStale || movedFar) {
        seat.isStale = false;
        seat.x = entity.x;
        seat.y = entity.y;
        this.entities.show(seat.view, this.entitiesAround(seat));
      }
      if (hasShots) this.shots.show(seat.view, this.shotsAround(entity, shots));
      if ((checkpoint.isDirty || turn % checkpointPeriod === 0) && predicts(entity.name)) checkpoint.write();
    }
    for (const synced of this.dirty) synced.write(tick);
    this.dirty.length = 0;
    this.mirror.flush();
  }

  afterPatch(): void {
    this.entities.sweep();
    this.shots.sweep();
  }

  private onChange(ref: number, change: Change): void {
    const synced = this.synced.get(ref);
    this.markDirty(synced);
    if (change === "stepped") return;
    const seat = this.seats.get(ref);
    if (change === "teleported") synced?.noteTeleport();
    if (seat && (change === "affected" || change === "teleported")) seat.checkpoint.isDirty = true;
    if (change === "added" && this.added.length <= MOST_ARRIVALS_PLACED) this.added.push(ref);
    if (change === "removed" && synced) {
      for (const other of this.seats.values()) other.isStale ||= this.entities.sees(other.view, ref);
      this.mirror.untrack(synced.entity.population, synced.entity.id);
      this.restingNames.add(synced.entity.name);
    }
  }

  /** Has the views refilled in which an entity has been added. */
  private noteArrivals(): void {
    const { width, height } = this.data.view;
    const isTooMany = this.added.length > MOST_ARRIVALS_PLACED;
    const arrivals = this.added.splice(0).flatMap((ref) => this.entityOf(ref) ?? []);
    if (arrivals.length === 0 && !isTooMany) return;
    for (const seat of this.seats.values()) {
      const { x, y } = seat.entity;
      const isNear = (other: Entity) => Math.abs(other.x - x) <= width / 2 && Math.abs(other.y - y) <= height / 2;
      seat.isStale ||= isTooMany || arrivals.some(isNear);
    }
  }

  private markDirty(synced: SyncedEntity | undefined): void {
    if (!synced || synced.isDirty) return;
    synced.isDirty = true;
    this.dirty.push(synced);
  }

  private seatOf(name: string): Seat {
    return this.seats.get(this.world.find(name)!.ref)!;
  }

  private entityOf(ref: number): Entity {
    return this.world.byRef(ref)!;
  }

  private entitiesAround({ entity: own, view, x, y }: Seat): number[] {
    const halfWidth = this.data.view.width / 2;
    const halfHeight = this.data.view.height / 2;
    const refs: number[] = [];
    const consider = (ref: number, otherX: number, otherY: number) => {
      const beyond = Math.max(Math.abs(otherX - x) - halfWidth, Math.abs(otherY - y) - halfHeight);
      const isNear = beyond <= 0 || (beyond <= MARGIN && this.entities.sees(view, ref));
      if (isNear && !this.waitsForName(ref)) refs.push(ref);
    };
    for (const { ref, x: otherX, y: otherY } of this.playerPlaces) consider(ref, otherX, otherY);
    const [reachX, reachY] = [halfWidth + MARGIN, halfHeight + MARGIN];
    this.world.searchNpcs({ left: x - reachX, top: y - reachY, right: x + reachX, bottom: y + reachY }, consider);
    if (refs.length <= this.maxInView) return refs;

    const distance = (ref: number) => {
      if (ref === own.ref) return -Infinity;
      const other = this.entityOf(ref);
      return Math.abs(other.x - x) + Math.abs(other.y - y) - (this.entities.sees(view, ref) ? MARGIN : 0);
    };
    const nearest = refs.map((ref) => [ref, distance(ref)]).sort((a, b) => a[1] - b[1]);
    return nearest.slice(0, this.maxInView).map(([ref]) => ref);
  }

  /** So that clients see the last entity of that name leave in one patch, and this one come in the next. */
  private waitsForName(ref: number): boolean {
    return this.restingNames.size > 0 && !this.synced.has(ref) && this.restingNames.has(this.entityOf(ref).name);
  }

  private shotsAround({ x, y }: Entity, shots: ShotEffect[]): ShotEffect[] {
    const { width, height } = this.data.view;
    const near = shots.filter((shot) => Math.abs(shot.x - x) <= width / 2 && Math.abs(shot.y - y) <= height / 2);
    return near.length > this.maxInView ? near.slice(0, this.maxInView) : near;
  }

  private createEntity(ref: number): EntitySchema {
    const entity = this.entityOf(ref);
    const synced = new SyncedEntity(entity, this.data.tickRate);
    this.synced.set(ref, synced);
    entity.watch(true);
    this.mirror.track(entity.population, entity.id, synced.schema, entity.kind);
    synced.write(this.world.tick);
    this.state.entities.set(entity.name, synced.schema);
    return synced.schema;
  }

  private disposeEntity(ref: number): void {
    const { entity } = this.synced.get(ref)!;
    const { name, population, id } = entity;
    entity.watch(false);
    this.synced.delete(ref);
    this.state.entities.delete(name);
    if (!this.restingNames.delete(name)) return this.mirror.untrack(population, id);
    const successor = this.world.find(name);
    if (successor) this.added.push(successor.ref);
  }

  private createShot(shot: ShotEffect): Shot {
    const { x, y, vx, vy, doer } = shot;
    const schema = new Shot({ x, y, vx, movedAt: this.world.tick });
    if (vy) schema.vy = vy;
    if (this.data.aim || this.data.rewind) schema.doer = doer;
    const key = (this.shotsShown++).toString(36);
    this.shotKeys.set(shot, key);
    this.state.shots.set(key, schema);
    return schema;
  }

  private disposeShot(shot: ShotEffect): void {
    this.state.shots.delete(this.shotKeys.get(shot)!);
    this.shotKeys.delete(shot);
  }
}
