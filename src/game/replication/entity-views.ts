import type { StateMirror } from "../../sync/index.js";
import type { Recipient, ViewedMap } from "../../sync/internal.js";
import { type Entity, VIEW_MARGIN, type WorldView } from "../../world/internal.js";
import { RefSet } from "./ref-set.js";
import { type Holder, SyncedEntity } from "./synced-entity.js";

/** A client's view of entities. */
export interface EntityViewer {
  recipient: Recipient;
  /** The team whose hidden members it may see, if any. Change it with `setTeam`. */
  team: number | undefined;
  /** The refs of the entities that it sees. */
  refs: number[];
}

export interface Position {
  ref: number;
  x: number;
  y: number;
}

/** The previous refs of the view that is being refilled. */
const seen = new RefSet();

/**
 * Which entities each client sees. Only what somebody sees is watched and kept for the wire.
 *
 * A hidden entity is turned away as it would enter the view of another team, and is taken out of such a view in the patch in
 * which it hides or either changes team. So a refill need not ask about those that it already has.
 */
export class EntityViews implements Holder {
  /** By ref. */
  private readonly synced = new Map<number, SyncedEntity>();
  /** The names of entities that have gone but are still seen. A newcomer of such a name is not shown yet. */
  private readonly departedNames = new Set<string>();
  private readonly viewers = new Map<Recipient, EntityViewer>();
  /** By ref, the team of each hidden entity that has been in a view or turned away from one. */
  private readonly hidden = new Map<number, number>();
  /** Those that may have hidden, shown themselves or changed team since the last patch. */
  private readonly unsure = new Set<number>();
  /** Read once a patch, for all views. */
  private playerPositions: Position[] | undefined;

  constructor(
    readonly world: WorldView,
    private readonly map: ViewedMap,
    private readonly mirror: StateMirror,
    private readonly maxInView: number,
    /** Called with an entity that more viewers may now see, as when the last one of its name has left every view. */
    private readonly onShowable: (ref: number) => void,
  ) {}

  /** Marks an entity to be read again for the next patch. Returns undefined if nobody sees it. */
  markStale(ref: number): SyncedEntity | undefined {
    const synced = this.synced.get(ref);
    synced?.touch(0);
    return synced;
  }

  /** Call when machines have been redefined. */
  refresh(): void {
    for (const ref of this.synced.keys()) this.markStale(ref)!.isRedefined = true;
  }

  /** Call when an entity that is in a view has left the world. Its id may be reused at once. */
  noteGone({ entity }: SyncedEntity): void {
    this.mirror.untrack(entity.population, entity.id);
    this.departedNames.add(entity.name);
  }

  /** Call for any change but a plain step. The world is in mid-step, so the entity is read only before the next patch. */
  noteAffected(ref: number, isSeen: boolean): void {
    if (isSeen || this.hidden.has(ref)) this.unsure.add(ref);
  }

  open(recipient: Recipient): EntityViewer {
    const viewer = { recipient, team: undefined, refs: [] };
    this.viewers.set(recipient, viewer);
    return viewer;
  }

  /** Before `begin`. The view must then be refilled. */
  setTeam(viewer: EntityViewer, team: number | undefined): void {
    viewer.team = team;
    for (const ref of viewer.refs) if (this.hidden.has(ref)) this.unsure.add(ref);
  }

  /** Before the calls of `show` for a patch. */
  begin(): void {
    this.playerPositions = undefined;
    if (this.unsure.size === 0) return;
    for (const ref of this.unsure) this.review(ref);
    this.unsure.clear();
  }

  private review(ref: number): void {
    const synced = this.synced.get(ref);
    const entity = synced?.entity.exists ? synced.entity : this.world.byRef(ref);
    const before = this.hidden.get(ref);
    const team = entity?.hidden ? entity.teamIndex : undefined;
    if (team === undefined) this.hidden.delete(ref);
    else this.hidden.set(ref, team);
    if (entity && before !== undefined && before !== team) {
      synced?.restartMotion();
      this.onShowable(ref);
    }
    if (team === undefined || !synced) return;
    for (const recipient of this.map.viewersOf(synced)) {
      const viewer = this.viewers.get(recipient)!;
      if (viewer.team === team) continue;
      viewer.refs.splice(viewer.refs.indexOf(ref), 1);
      this.map.remove(recipient, synced);
    }
  }

  show(viewer: EntityViewer, own: Position): void {
    const { map, synced } = this;
    const { recipient, refs: old } = viewer;
    seen.fill(old);
    viewer.refs = this.around(own, viewer.team);
    for (const ref of viewer.refs) if (!seen.delete(ref)) map.add(recipient, synced.get(ref) ?? this.create(ref));
    for (const ref of old) if (seen.has(ref)) map.remove(recipient, synced.get(ref)!);
  }

  close({ recipient, refs }: EntityViewer): void {
    this.viewers.delete(recipient);
    for (const ref of refs) this.map.forget(recipient, this.synced.get(ref)!);
  }

  private around(own: Position, team: number | undefined): number[] {
    const { x, y } = own;
    const { width, height } = this.world.rules.data.view;
    const refs: number[] = [];
    const consider = (ref: number, otherX: number, otherY: number) => {
      const beyond = Math.max(Math.abs(otherX - x) - width / 2, Math.abs(otherY - y) - height / 2);
      if (beyond <= VIEW_MARGIN && (seen.has(ref) || (beyond <= 0 && this.admits(ref, team)))) refs.push(ref);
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

  private readPlayerPositions(): Position[] {
    const positions = [];
    for (const { entity } of this.world.players.values()) positions.push({ ref: entity.ref, x: entity.x, y: entity.y });
    return positions;
  }

  /** Whether an entity may enter a view of this team. */
  private admits(ref: number, team: number | undefined): boolean {
    const synced = this.synced.get(ref);
    const entity = synced?.entity ?? this.world.byRef(ref)!;
    // One that reuses a name waits a patch, so that clients first see the previous one leave.
    if (!synced && this.departedNames.size > 0 && this.departedNames.has(entity.name)) return false;
    if (!entity.hidden) return true;
    this.hidden.set(ref, entity.teamIndex);
    return entity.teamIndex === team;
  }

  private create(ref: number): SyncedEntity {
    const entity = this.world.byRef(ref)!;
    const synced = new SyncedEntity(this.map, entity, this);
    this.synced.set(ref, synced);
    entity.watch(true);
    this.mirror.track(entity.population, entity.id, synced, entity.kind);
    return synced;
  }

  dispose(entity: Entity): void {
    const { ref, name, population, id } = entity;
    entity.watch(false);
    this.synced.delete(ref);
    // One that has left the world was untracked then, and its id may now be another's.
    const hasLeftWorld = this.departedNames.delete(name);
    if (!hasLeftWorld) return this.mirror.untrack(population, id);
    const successor = this.world.find(name);
    if (successor) this.onShowable(successor.ref);
  }
}
