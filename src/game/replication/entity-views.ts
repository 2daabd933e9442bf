import type { StateMirror } from "../../sync/index.js";
import type { Recipient, ViewedMap } from "../../sync/internal.js";
import type { Entity, WorldView } from "../../world/internal.js";
import { RefSet } from "./ref-set.js";
import { SyncedEntity } from "./synced-entity.js";

/** What is in view stays until it is this much further out, so that pacing at the edge does not resend it. */
const MARGIN = 96;

/** A client's view of entities. */
export interface EntityViewer {
  recipient: Recipient;
  /** Of those that it sees. */
  refs: number[];
}

interface Place {
  ref: number;
  x: number;
  y: number;
}

/** What the view that is being refilled had. By refs alone, so that the entities which stay are not looked at. */
const seen = new RefSet();

/** Which entities each client sees. Only what somebody sees is watched and kept for the wire. */
export class EntityViews {
  /** By ref. */
  private readonly synced = new Map<number, SyncedEntity>();
  private readonly stale: SyncedEntity[] = [];
  /** The names of entities that have gone but are still seen. A newcomer of such a name is not shown yet. */
  private readonly restingNames = new Set<string>();
  /** As of this patch. They are read once for all views, when the first is refilled. */
  private playerPlaces: Place[] | undefined;

  constructor(
    private readonly world: WorldView,
    private readonly map: ViewedMap,
    private readonly mirror: StateMirror,
    private readonly maxInView: number,
    /** Hears of an entity that has waited for its name, and may now be shown. */
    private readonly onNameFree: (ref: number) => void,
  ) {}

  /** Has it read again for the next patch. Returns undefined if nobody sees it. */
  markStale(ref: number): SyncedEntity | undefined {
    const synced = this.synced.get(ref);
    if (synced && !synced.isStale) {
      synced.isStale = true;
      this.stale.push(synced);
    }
    return synced;
  }

  markAllStale(): void {
    for (const ref of this.synced.keys()) this.markStale(ref);
  }

  /** For one that is seen and has left the world. Its id may go to a newcomer at once. */
  noteGone({ entity }: SyncedEntity): void {
    this.mirror.untrack(entity.population, entity.id);
    this.restingNames.add(entity.name);
  }

  /** Before the calls of `show` for a patch. */
  begin(): void {
    this.playerPlaces = undefined;
  }

  show(viewer: EntityViewer, own: Entity): void {
    const { map, synced } = this;
    const { recipient, refs: old } = viewer;
    seen.fill(old);
    viewer.refs = this.around(own);
    for (const ref of viewer.refs) if (!seen.tickOff(ref)) map.add(recipient, synced.get(ref) ?? this.create(ref));
    for (const ref of old) if (seen.has(ref)) map.remove(recipient, synced.get(ref)!);
  }

  close({ recipient, refs }: EntityViewer): void {
    for (const ref of refs) this.map.forget(recipient, this.synced.get(ref)!);
  }

  readStale(): void {
    for (const synced of this.stale) synced.read(this.world.tick);
    this.stale.length = 0;
  }

  private around(own: Entity): number[] {
    const { x, y } = own;
    const { width, height } = this.world.rules.data.view;
    const refs: number[] = [];
    const consider = (ref: number, otherX: number, otherY: number) => {
      const beyond = Math.max(Math.abs(otherX - x) - width / 2, Math.abs(otherY - y) - height / 2);
      const isNear = beyond <= 0 || (beyond <= MARGIN && seen.has(ref));
      if (isNear && !this.waitsForName(ref)) refs.push(ref);
    };
    this.playerPlaces ??= this.placePlayers();
    for (const { ref, x: otherX, y: otherY } of this.playerPlaces) consider(ref, otherX, otherY);
    const [reachX, reachY] = [width / 2 + MARGIN, height / 2 + MARGIN];
    this.world.searchNpcs({ left: x - reachX, top: y - reachY, right: x + reachX, bottom: y + reachY }, consider);
    if (refs.length <= this.maxInView) return refs;

    const distance = (ref: number) => {
      if (ref === own.ref) return -Infinity;
      const other = this.world.byRef(ref)!;
      return Math.abs(other.x - x) + Math.abs(other.y - y) - (seen.has(ref) ? MARGIN : 0);
    };
    // Ties go to the oldest, so that who is seen does not depend on how the grid has filed them.
    const nearest = refs.map((ref) => [ref, distance(ref)]).sort((a, b) => a[1] - b[1] || a[0] - b[0]);
    return nearest.slice(0, this.maxInView).map(([ref]) => ref);
  }

  private placePlayers(): Place[] {
    const places = [];
    for (const { entity } of this.world.players.values()) places.push({ ref: entity.ref, x: entity.x, y: entity.y });
    return places;
  }

  /** So that clients see the last entity of that name leave in one patch, and this one come in the next. */
  private waitsForName(ref: number): boolean {
    return this.restingNames.size > 0 && !this.synced.has(ref) && this.restingNames.has(this.world.byRef(ref)!.name);
  }

  private create(ref: number): SyncedEntity {
    const { world } = this;
    const entity = world.byRef(ref)!;
    const synced = new SyncedEntity(this.map, entity, world.rules.data.tickRate, () => this.dispose(entity));
    this.synced.set(ref, synced);
    entity.watch(true);
    this.mirror.track(entity.population, entity.id, synced, entity.kind);
    synced.read(world.tick);
    return synced;
  }

  private dispose(entity: Entity): void {
    const { ref, name, population, id } = entity;
    entity.watch(false);
    this.synced.delete(ref);
    // One that has left the world was untracked then, and its id may now be another's.
    const hasLeftWorld = this.restingNames.delete(name);
    if (!hasLeftWorld) return this.mirror.untrack(population, id);
    const successor = this.world.find(name);
    if (successor) this.onNameFree(successor.ref);
  }
}
