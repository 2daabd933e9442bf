import { GameState, States } from "../../protocol/index.js";
import { StateMirror } from "../../sync/index.js";
import { Entry, type Ids, type Patch, type Recipient, ViewedMap } from "../../sync/internal.js";
import type { Change, Entity, WorldView } from "../../world/internal.js";
import { Camera } from "./camera.js";
import { SyncedCheckpoint } from "./checkpoints.js";
import { type EntityViewer, EntityViews, type Position } from "./entity-views.js";
import { PlayerListing } from "./player-listing.js";
import { SHOT_FIELDS, ShotViews } from "./shot-views.js";
import { DIRECT } from "./synced-entity.js";

/** A view is refilled this often, or as soon as its player has moved `FAR_MOVE` pixels, as on respawning. */
const VIEW_SECONDS = 0.4;
const FAR_MOVE = 128;
/** With more new entities than this in one patch, refilling every view is the cheaper way. */
const MAX_ARRIVALS_CHECKED = 256;
/** A checkpoint is sent after any change that a client cannot predict, and at least this often. */
const CHECKPOINT_SECONDS = 1;

/** The maps of the state of which each client sees a part. */
export const VIEWED = ["entities", "shots", "checkpoints", "own"] as const;
type Maps = Record<(typeof VIEWED)[number], ViewedMap>;

/** The part of the world that one client is sent. */
interface View {
  readonly centre: Position;
  /** While its client is connected. */
  client: EntityViewer | undefined;
  /** Set when an entity has come or gone in its view. */
  isStale: boolean;
  /** Spreads the periodic work of all views over the patches. */
  phase: number;
  /** Where the view was last filled from. */
  x: number;
  y: number;
}

interface PlayerView extends View {
  entity: Entity;
  checkpoint: SyncedCheckpoint;
  listing: PlayerListing;
  /** Whether a client of it may have been sent a state before. */
  hasConnected: boolean;
}

/** It is on no team, and has neither a checkpoint nor params of its own. */
interface SpectatorView extends View {
  readonly centre: Camera;
}

/** Shows each player and spectator its part of the world. It only reads the world, so being seen changes nothing. */
export class Projection {
  private readonly mirror: StateMirror;
  private readonly maps: Maps;
  private readonly entities: EntityViews;
  private readonly shots: ShotViews;
  /** By ref. */
  private readonly views = new Map<number, PlayerView>();
  /** By session id. */
  private readonly spectators = new Map<string, SpectatorView>();
  private readonly viewers = new WeakMap<Recipient, View>();
  /** The refs that have been added, or have come out of hiding, since the last patch. */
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
      if (target instanceof Entry) target.touch();
    };
    const directOf = (name: string) =>
      Object.values(name === "entities" ? DIRECT : name === "shots" ? SHOT_FIELDS : {});
    const maps = VIEWED.map((name) => [name, new ViewedMap(GameState, name, wire.ids, wire.patch, directOf(name))]);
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
    this.entities.refresh();
  }

  /** `hasConnected` is for a player of a restored room. */
  join(name: string, hasConnected: boolean): void {
    const player = this.world.players.get(name)!;
    const { entity } = player;
    this.views.set(entity.ref, {
      entity,
      centre: entity,
      checkpoint: new SyncedCheckpoint(this.maps.checkpoints, player),
      listing: new PlayerListing(entity, this.state, this.mirror, this.maps.own),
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
    const { entity, listing } = this.viewOf(name);
    listing.remove();
    this.views.delete(entity.ref);
  }

  /**
   * Starts filling the player's view, from the next patch on. Returns its client's share of each patch, which
   * begins with what belongs in the full state.
   */
  connect(name: string): Recipient {
    this.disconnect(name);
    const view = this.viewOf(name);
    const recipient = this.wire.patch.open();
    // A client that comes back may have kept its decoder, with all that it saw.
    if (view.hasConnected) for (const map of VIEWED) this.maps[map].sendEmpty(recipient);
    view.hasConnected = true;
    view.checkpoint.isStale = true;
    return this.open(view, recipient);
  }

  disconnect(name: string): void {
    const view = this.viewOf(name);
    if (!view.client) return;
    const { recipient } = view.client;
    for (const own of [view.checkpoint, view.listing.own]) own.map.forget(recipient, own);
    this.close(view);
  }

  /** Returns its camera. Its view is filled once its client has been connected. */
  addSpectator(id: string): Camera {
    const centre = new Camera(this.world);
    this.spectators.set(id, { centre, client: undefined, isStale: true, phase: ++this.joins, x: 0, y: 0 });
    return centre;
  }

  /** As `connect`. Undefined if there is no such spectator. */
  connectSpectator(id: string): Recipient | undefined {
    const view = this.spectators.get(id);
    if (!view) return undefined;
    this.close(view);
    return this.open(view, this.wire.patch.open());
  }

  removeSpectator(id: string): void {
    const view = this.spectators.get(id);
    if (view) this.close(view);
    this.spectators.delete(id);
  }

  private open(view: View, recipient: Recipient): Recipient {
    view.client = this.entities.open(recipient);
    view.isStale = true;
    this.viewers.set(recipient, view);
    return recipient;
  }

  private close(view: View): void {
    if (!view.client) return;
    const { recipient } = view.client;
    this.entities.close(view.client);
    this.shots.close(recipient, view.centre.ref);
    this.wire.patch.close(recipient);
    view.client = undefined;
  }

  /** Has the player's checkpoint sent with the next patch. */
  resendCheckpoint(name: string): void {
    this.viewOf(name).checkpoint.isStale = true;
  }

  /** Before a patch. `predicts` says whose client wants the whole state of its own player. */
  update(predicts: (name: string) => boolean, drawsOwnShots?: (name: string) => boolean): void {
    const { tickRate, patchEvery } = this.world.rules.data;
    const viewPeriod = Math.ceil((VIEW_SECONDS * tickRate) / patchEvery);
    const checkpointPeriod = Math.ceil((CHECKPOINT_SECONDS * tickRate) / patchEvery);
    this.updateTeams();
    this.entities.begin();
    this.noteArrivals();
    this.state.tick = this.world.tick;
    this.patches++;
    for (const view of this.views.values()) {
      const { entity, checkpoint, client } = view;
      // A player is on a clock of its own, so its motion must be checked even if it has had no frame.
      this.entities.markStale(entity.ref);
      view.listing.update(client?.recipient);
      if (!client) continue;
      const { recipient } = client;
      const turn = this.patches + view.phase;
      this.fill(view, viewPeriod);
      if (drawsOwnShots?.(entity.name)) this.shots.addShooter(entity.ref, recipient);
      if ((checkpoint.isStale || turn % checkpointPeriod === 0) && predicts(entity.name)) checkpoint.send(recipient);
    }
    for (const view of this.spectators.values()) {
      view.centre.update();
      this.fill(view, viewPeriod);
    }
    this.mirror.flush();
    this.shots.update();
    for (const name of VIEWED) this.maps[name].flush();
    this.wire.ids.endPatch();
  }

  /** Moves a view to its centre, and refills it if that is due. */
  private fill(view: View, period: number): void {
    const { centre, client } = view;
    if (!client) return;
    const { x, y } = centre;
    const isDue = (this.patches + view.phase) % period === 0;
    if (isDue || view.isStale || Math.abs(x - view.x) + Math.abs(y - view.y) > FAR_MOVE) {
      view.isStale = false;
      view.x = x;
      view.y = y;
      this.entities.show(client, centre);
    }
    this.shots.move(client.recipient, x, y);
  }

  private onChange(ref: number, change: Change): void {
    const synced = this.entities.markStale(ref);
    if (change === "stepped") return;
    this.entities.noteAffected(ref, synced !== undefined);
    const view = this.views.get(ref);
    if (change === "teleported") synced?.noteTeleport();
    if (view && (change === "affected" || change === "teleported")) view.checkpoint.isStale = true;
    if (change === "added" && this.added.length <= MAX_ARRIVALS_CHECKED) this.added.push(ref);
    if (change === "removed" && synced) {
      for (const viewer of synced.map.viewersOf(synced)) this.viewers.get(viewer)!.isStale = true;
      this.entities.noteGone(synced);
    }
  }

  /** A player's client sees what is hidden on that player's team. */
  private updateTeams(): void {
    for (const view of this.views.values()) {
      const viewer = view.client;
      if (!viewer || viewer.team === view.entity.teamIndex) continue;
      this.entities.setTeam(viewer, view.entity.teamIndex);
      view.isStale = true;
    }
  }

  /** Marks as stale each view in which a new entity has appeared. */
  private noteArrivals(): void {
    if (this.added.length === 0) return;
    const { width, height } = this.world.rules.data.view;
    const isTooMany = this.added.length > MAX_ARRIVALS_CHECKED;
    const arrivals = this.added.splice(0).flatMap((ref) => this.world.byRef(ref) ?? []);
    const positions = arrivals.map(({ x, y }) => ({ x, y }));
    for (const view of [...this.views.values(), ...this.spectators.values()]) {
      const { x, y } = view.centre;
      view.isStale ||=
        isTooMany ||
        positions.some((other) => Math.abs(other.x - x) <= width / 2 && Math.abs(other.y - y) <= height / 2);
    }
  }

  private viewOf(name: string): PlayerView {
    return this.views.get(this.world.find(name)!.ref)!;
  }
}
