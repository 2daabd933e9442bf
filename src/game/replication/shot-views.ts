import { Entry, type Recipient, Traffic, type ViewedMap } from "../../sync/internal.js";
import type { ShotEffect, WorldView } from "../../world/internal.js";

/** A shot flies straight, so it is sent once, as it was when somebody first saw it. */
class SyncedShot extends Entry {
  readonly x: number;
  readonly y: number;
  readonly vx: number;
  readonly vy: number | undefined;
  readonly doer: number | undefined;
  age: number | undefined = undefined;
  range: number | undefined = undefined;
  lag: number | undefined = undefined;
  /** 1 for each viewer that sees it, by the viewer's `index`. */
  seenBy: number[] = [];
  /** The last tick in which it was in the world. */
  lastTick = 0;

  constructor(
    map: ViewedMap,
    { x, y, vx, vy, doer }: ShotEffect,
    readonly movedAt: number,
    hasDoer: boolean,
  ) {
    super(map, undefined, Traffic.Medium);
    this.x = x;
    this.y = y;
    this.vx = vx;
    this.vy = vy || undefined;
    this.doer = hasDoer ? doer : undefined;
  }
}

/** A client's view of shots, and where it is centred. */
export interface ShotViewer {
  recipient: Recipient;
  /** Its place among the viewers. */
  index: number;
  x: number;
  y: number;
  count: number;
  /** Its player's ref, if it draws its own shots itself. Otherwise -1. */
  shooter: number;
  /** Those shots. Each is an entry of its own, so that what only the shooter needs costs the others nothing. */
  own: Map<ShotEffect, SyncedShot>;
}

/** Which shots each client sees. A shot is sent only when it enters or leaves a view. */
export class ShotViews {
  private readonly synced = new Map<ShotEffect, SyncedShot>();
  private readonly viewers: (ShotViewer | undefined)[] = [];

  constructor(
    private readonly world: WorldView,
    private readonly map: ViewedMap,
    private readonly maxInView: number,
  ) {}

  open(recipient: Recipient): ShotViewer {
    const free = this.viewers.indexOf(undefined);
    const index = free < 0 ? this.viewers.length : free;
    const viewer = { recipient, index, x: 0, y: 0, count: 0, shooter: -1, own: new Map() };
    this.viewers[index] = viewer;
    for (const shot of this.synced.values()) shot.seenBy[index] = 0;
    return viewer;
  }

  close({ recipient, index, own }: ShotViewer): void {
    this.viewers[index] = undefined;
    for (const shot of own.values()) this.map.forget(recipient, shot);
    for (const shot of this.synced.values()) if (shot.seenBy[index]) this.map.forget(recipient, shot);
  }

  /** Before a patch, once the viewers have been moved. */
  update(): void {
    const { tick, effects } = this.world;
    const { shots } = effects;
    for (const shot of shots) {
      const synced = this.synced.get(shot);
      if (synced) synced.lastTick = tick;
    }
    this.removeOwn(shots);
    for (const [shot, synced] of this.synced) {
      if (synced.lastTick === tick && synced.viewers.length > 0) continue;
      for (const viewer of this.viewers) if (viewer) viewer.count -= synced.seenBy[viewer.index];
      this.map.removeForAll(synced);
      this.synced.delete(shot);
    }
    for (const shot of shots) this.updateShot(shot);
  }

  private updateShot(shot: ShotEffect): void {
    const { x, y } = shot;
    const { width, height } = this.world.rules.data.view;
    let synced = this.synced.get(shot);
    for (const viewer of this.viewers) {
      if (!viewer) continue;
      const isOwn = viewer.shooter === shot.doer && shot.projectile === undefined && shot.ray !== undefined;
      if (isOwn) this.revealOwn(viewer, shot);
      // `&` and not `&&`, because the CPU cannot predict either branch.
      const near = Number(2 * Math.abs(x - viewer.x) <= width) & Number(2 * Math.abs(y - viewer.y) <= height);
      const sees = isOwn ? 0 : near;
      if (sees === (synced ? synced.seenBy[viewer.index] : 0)) continue;
      if (sees === 0) this.hide(viewer, synced!);
      else if (viewer.count < this.maxInView) {
        synced ??= this.create(shot);
        this.reveal(viewer, synced);
      }
    }
  }

  private removeOwn(flying: ShotEffect[]): void {
    let isFlying: Set<ShotEffect> | undefined;
    for (const viewer of this.viewers) {
      for (const [shot, synced] of viewer?.own ?? []) {
        if ((isFlying ??= new Set(flying)).has(shot)) continue;
        this.map.removeForAll(synced);
        viewer!.own.delete(shot);
      }
    }
  }

  /** It stays until it ends, in view or not, since its going tells the client that it has ended. */
  private revealOwn({ own, recipient }: ShotViewer, shot: ShotEffect): void {
    if (own.has(shot) || own.size >= this.maxInView) return;
    const { flown, step, length } = shot.ray!;
    const synced = new SyncedShot(this.map, shot, this.world.tick, true);
    synced.age = Math.round(flown / step) || 0;
    synced.range = length;
    synced.lag = shot.lag;
    own.set(shot, synced);
    this.map.add(recipient, synced);
  }

  private reveal(viewer: ShotViewer, shot: SyncedShot): void {
    shot.seenBy[viewer.index] = 1;
    viewer.count++;
    this.map.add(viewer.recipient, shot);
  }

  private hide(viewer: ShotViewer, shot: SyncedShot): void {
    shot.seenBy[viewer.index] = 0;
    viewer.count--;
    this.map.remove(viewer.recipient, shot);
  }

  private create(shot: ShotEffect): SyncedShot {
    const { tick, rules } = this.world;
    const synced = new SyncedShot(this.map, shot, tick, Boolean(rules.data.aim || rules.data.rewind));
    synced.seenBy = this.viewers.map(() => 0);
    this.synced.set(shot, synced);
    return synced;
  }
}
