import type { StateMirror } from "../../sync/index.js";
import type { Recipient, ViewedMap } from "../../sync/internal.js";
import { type Entity, VIEW_MARGIN, type WorldView } from "../../world/internal.js";
import { RefSet } from "./ref-set.js";
import { SyncedEntity } from "./synced-entity.js";

/** A client's view of entities. */
export interface EntityViewer {
  recipient: Recipient;
  /** The refs of the entities that it sees. */
  refs: number[];
}

interface PlayerPosition {
  ref: number;
  x: number;
  y: number;
}

/** The previous refs of the view that is being refilled. */
const seen = new RefSet();

/** Which entities each client sees. Only what somebody sees is watched and kept for the wire. */
export class EntityViews {
  /** By ref. */
  private readonly synced = new Map<number, SyncedEntity>();
  /** The names of entities that have gone but are still seen. A newcomer of such a name is not shown yet. */
  private readonly departedNames = new Set<string>();
  /** Read once a patch, for all views. */
  private playerPositions: PlayerPosition[] | undefined;

  constructor(
    private readonly world: WorldView,
    private readonly map: ViewedMap,
    private readonly mirror: StateMirror,
    private readonly maxInView: number,
    /** Called with an entity that can now be shown, because the last one of its name has left every view. */
    private readonly onNameFree: (ref: number) => void,
  ) {}

  /** Marks an entity to be read again for the next patch. Returns undefined if nobody sees it. */
  markStale(ref: number): SyncedEntity | undefined {
    const synced = this.synced.get(ref);
    synced?.touch(0);
    return synced;
  }

  /** Call when machines have been redefined. */
  refresh(): void {
    for (const ref of this.synced.keys()) this.markStale(ref)!.readMaxHp();
  }

  /** Call when an entity that is in a view has left the world. Its id may be reused at once. */
  noteGone({ entity }: SyncedEntity): void {
    this.mirror.untrack(entity.population, entity.id);
    this.departedNames.add(entity.name);
  }

  /** Before the calls of `show` for a patch. */
  begin(): void {
    this.playerPositions = undefined;
  }

  show(viewer: EntityViewer, own: Entity): void {
    const { map, synced } = this;
    const { recipient, refs: old } = viewer;
    seen.fill(old);
    viewer.refs = this.around(own);
    for (const ref of viewer.refs) if (!seen.delete(ref)) map.add(recipient, synced.get(ref) ?? this.create(ref));
    for (const ref of old) if (seen.has(ref)) map.remove(recipient, synced.get(ref)!);
  }

  close({ recipient, refs }: EntityViewer): void {
    for (const ref of refs) this.map.forget(recipient, this.synced.get(ref)!);
  }

  private around(own: Entity): number[] {
    const { x, y } = own;
    const { width, height } = this.world.rules.data.view;
    const refs: number[] = [];
    const consider = (ref: number, otherX: number, otherY: number) => {
      const beyond = Math.max(Math.abs(otherX - x) - width / 2, Math.abs(otherY - y) - height / 2);
      const isNear = beyond <= 0 || (beyond <= VIEW_MARGIN && seen.has(ref));
      if (isNear && !this.waitsForName(ref)) refs.push(ref);
    };
    this.playerPositions ??= this.readPlayerPositions();
    for (const { ref, x: otherX, y: otherY } of this.playerPositions) consider(ref, otherX, otherY);
    const [reachX, reachY] = [width / 2 + VIEW_MARGIN, height / 2 + VIEW_MARGIN];
    this.world.searchNpcs({ left: x - reachX, top: y - reachY, right: x + reachX, bottom: y + reachY }, consider);
    if (refs.length <= this.maxInView) return refs;

    const distance = (ref: number) => {
      if (ref === own.ref) return -Infinity;
      const other = this.world.byRef(ref)!;
      return Math.abs(other.x - x) + Math.abs(other.y - y) - (seen.has(ref) ? VIEW_MARGIN : 0);
    };
    // Ties go to the oldest, so that who is seen does not depend on how the grid has filed them.
    const nearest = refs.map((ref) => [ref, distance(ref)]).sort((a, b) => a[1] - b[1] || a[0] - b[0]);
    return nearest.slice(0, this.maxInView).map(([ref]) => ref);
  }

  private readPlayerPositions(): PlayerPosition[] {
    const positions = [];
    for (const { entity } of this.world.players.values()) positions.push({ ref: entity.ref, x: entity.x, y: entity.y });
    return positions;
  }

  /** An entity that reuses a name waits a patch, so that clients first see the previous one leave. */
  private waitsForName(ref: number): boolean {
    return this.departedNames.size > 0 && !this.synced.has(ref) && this.departedNames.has(this.world.byRef(ref)!.name);
  }

  private create(ref: number): SyncedEntity {
    const { world } = this;
    const entity = world.byRef(ref)!;
    const synced = new SyncedEntity(this.map, entity, world, () => this.dispose(entity));
    this.synced.set(ref, synced);
    entity.watch(true);
    this.mirror.track(entity.population, entity.id, synced, entity.kind);
    return synced;
  }

  private dispose(entity: Entity): void {
    const { ref, name, population, id } = entity;
    entity.watch(false);
    this.synced.delete(ref);
    // One that has left the world was untracked then, and its id may now be another's.
    const hasLeftWorld = this.departedNames.delete(name);
    if (!hasLeftWorld) return this.mirror.untrack(population, id);
    const successor = this.world.find(name);
    if (successor) this.onNameFree(successor.ref);
  }
}
