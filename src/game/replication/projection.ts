import { GameState, States } from "../../protocol/index.js";
import { StateMirror } from "../../sync/index.js";
import { Entry, type Ids, type Patch, Recipient, ViewedMap } from "../../sync/internal.js";
import type { Change, Entity, WorldView } from "../../world/internal.js";
import { SyncedCheckpoint } from "./checkpoints.js";
import { type EntityViewer, EntityViews } from "./entity-views.js";
import { Listing } from "./listing.js";
import { type ShotViewer, ShotViews } from "./shot-views.js";
import { MACHINE_BITS, SyncedEntity } from "./synced-entity.js";

/** Who is in a view is decided this often, or as soon as its player has moved far, as on respawning. */
const VIEW_SECONDS = 0.4;
const FAR_MOVE = 128;
/** With more new entities than this in one patch, refilling every view is the cheaper way. */
const MAX_ARRIVALS_PLACED = 256;
/** A checkpoint goes out after whatever a client cannot have predicted, and this often in any case. */
const CHECKPOINT_SECONDS = 1;

/** The maps of the state of which each client sees a part. */
const VIEWED = ["entities", "shots", "checkpoints", "own"] as const;
type Maps = Record<(typeof VIEWED)[number], ViewedMap>;

interface Seat {
  entity: Entity;
  checkpoint: SyncedCheckpoint;
  listing: Listing;
  /** While its client is connected. */
  client: { recipient: Recipient; entityViewer: EntityViewer; shotViewer: ShotViewer } | undefined;
  /** Whether a client of it may have been sent a state before. */
  hasConnected: boolean;
  /** Set when an entity has come or gone in its view. */
  isStale: boolean;
  /** Spreads the periodic work of all seats over the patches. */
  phase: number;
  /** Where the view was last filled from. */
  x: number;
  y: number;
}

/** Shows each player its part of the world. It only reads the world, so being seen changes nothing. */
export class Projection {
  private readonly mirror: StateMirror;
  private readonly maps: Maps;
  private readonly entities: EntityViews;
  private readonly shots: ShotViews;
  /** By ref. */
  private readonly seats = new Map<number, Seat>();
  private readonly viewers = new WeakMap<Recipient, Seat>();
  /** The refs added since the last patch. */
  private readonly added: number[] = [];
  private patches = 0;
  private joins = 0;

  constructor(
    private readonly world: WorldView,
    private readonly state: GameState,
    private readonly wire: { ids: Ids; patch: Patch },
    maxInView: number,
  ) {
    this.mirror = new StateMirror(state.kinds, () => world.tick);
    this.mirror.onWrite = (target) => {
      if (target instanceof SyncedEntity) target.touch(MACHINE_BITS);
      else if (target instanceof Entry) target.touch();
    };
    const maps = VIEWED.map((name) => [name, new ViewedMap(GameState, name, wire.ids, wire.patch)]);
    this.maps = Object.fromEntries(maps) as Maps;
    this.entities = new EntityViews(world, this.maps.entities, this.mirror, maxInView, (ref) => this.added.push(ref));
    this.shots = new ShotViews(world, this.maps.shots, maxInView);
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
    this.entities.markAllStale();
  }

  /** `hasConnected` is for a player of a restored room. */
  join(name: string, hasConnected: boolean): void {
    const player = this.world.players.get(name)!;
    const { entity } = player;
    this.seats.set(entity.ref, {
      entity,
      checkpoint: new SyncedCheckpoint(this.maps.checkpoints, player),
      listing: new Listing(entity, this.state, this.mirror, this.maps.own),
      client: undefined,
      hasConnected,
      isStale: true,
      phase: ++this.joins,
      x: 0,
      y: 0,
    });
  }

  leave(name: string): void {
    this.disconnect(name);
    const { entity, listing } = this.seatOf(name);
    listing.remove();
    this.seats.delete(entity.ref);
  }

  /**
   * Starts filling the player's view, from the next patch on. Returns its client's share of each patch, which
   * begins with what belongs in the full state.
   */
  connect(name: string): Recipient {
    this.disconnect(name);
    const seat = this.seatOf(name);
    const recipient = new Recipient(this.wire.patch);
    // A client that comes back may have kept its decoder, with all that it saw.
    if (seat.hasConnected) for (const map of VIEWED) this.maps[map].sendEmpty(recipient);
    const entityViewer = { recipient, refs: [] };
    seat.client = { recipient, entityViewer, shotViewer: this.shots.open(recipient) };
    seat.hasConnected = true;
    seat.isStale = true;
    seat.checkpoint.isStale = true;
    this.viewers.set(recipient, seat);
    return recipient;
  }

  disconnect(name: string): void {
    const seat = this.seatOf(name);
    if (!seat.client) return;
    const { recipient, entityViewer, shotViewer } = seat.client;
    for (const own of [seat.checkpoint, seat.listing.own]) if (own.viewers.length > 0) own.map.forget(recipient, own);
    this.entities.close(entityViewer);
    this.shots.close(shotViewer);
    seat.client = undefined;
  }

  /** Has the player's checkpoint sent with the next patch. */
  resendCheckpoint(name: string): void {
    this.seatOf(name).checkpoint.isStale = true;
  }

  /** Before a patch. `predicts` says whose client wants the whole state of its own player. */
  update(predicts: (name: string) => boolean): void {
    const { tickRate, patchEvery } = this.world.rules.data;
    const viewPeriod = Math.ceil((VIEW_SECONDS * tickRate) / patchEvery);
    const checkpointPeriod = Math.ceil((CHECKPOINT_SECONDS * tickRate) / patchEvery);
    this.noteArrivals();
    this.entities.begin();
    this.state.tick = this.world.tick;
    this.patches++;
    for (const seat of this.seats.values()) {
      const { entity, checkpoint, client } = seat;
      // A player is on a clock of its own, so its motion must be checked even if it has had no frame.
      this.entities.markStale(entity.ref);
      seat.listing.update(client?.recipient);
      if (!client) continue;
      const { recipient, entityViewer, shotViewer } = client;
      const { x, y } = entity;
      const turn = this.patches + seat.phase;
      if (turn % viewPeriod === 0 || seat.isStale || Math.abs(x - seat.x) + Math.abs(y - seat.y) > FAR_MOVE) {
        seat.isStale = false;
        seat.x = x;
        seat.y = y;
        this.entities.show(entityViewer, entity);
      }
      shotViewer.x = x;
      shotViewer.y = y;
      if ((checkpoint.isStale || turn % checkpointPeriod === 0) && predicts(entity.name)) checkpoint.send(recipient);
    }
    this.entities.readStale();
    this.mirror.flush();
    const { entities, shots, checkpoints, own } = this.maps;
    entities.flush();
    // Only now, so that each map's removals and additions come together.
    this.shots.update();
    for (const map of [shots, checkpoints, own]) map.flush();
    this.wire.ids.endPatch();
  }

  private onChange(ref: number, change: Change): void {
    const synced = this.entities.markStale(ref);
    if (change === "stepped") return;
    const seat = this.seats.get(ref);
    if (change === "teleported") synced?.noteTeleport();
    if (seat && (change === "affected" || change === "teleported")) seat.checkpoint.isStale = true;
    if (change === "added" && this.added.length <= MAX_ARRIVALS_PLACED) this.added.push(ref);
    if (change === "removed" && synced) {
      for (const viewer of synced.viewers) this.viewers.get(viewer)!.isStale = true;
      this.entities.noteGone(synced);
    }
  }

  /** Has the views refilled that something new has appeared in. */
  private noteArrivals(): void {
    if (this.added.length === 0) return;
    const { width, height } = this.world.rules.data.view;
    const isTooMany = this.added.length > MAX_ARRIVALS_PLACED;
    const arrivals = this.added.splice(0).flatMap((ref) => this.world.byRef(ref) ?? []);
    const places = arrivals.map(({ x, y }) => ({ x, y }));
    for (const seat of this.seats.values()) {
      const { x, y } = seat.entity;
      seat.isStale ||=
        isTooMany || places.some((other) => Math.abs(other.x - x) <= width / 2 && Math.abs(other.y - y) <= height / 2);
    }
  }

  private seatOf(name: string): Seat {
    return this.seats.get(this.world.find(name)!.ref)!;
  }
}
