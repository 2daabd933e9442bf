import { Entry, type Recipient, type ViewedMap } from "../../sync/internal.js";
import type { ShotEffect, WorldView } from "../../world/internal.js";

/** A shot flies straight, so it is sent once, as it was when somebody first saw it. */
class SyncedShot extends Entry {
  readonly x: number;
  readonly y: number;
  readonly vx: number;
  readonly vy: number | undefined;
  readonly doer: number | undefined;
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
    super(map, undefined, true);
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
    const viewer = { recipient, index, x: 0, y: 0, count: 0 };
    this.viewers[index] = viewer;
    for (const shot of this.synced.values()) shot.seenBy[index] = 0;
    return viewer;
  }

  close({ recipient, index }: ShotViewer): void {
    this.viewers[index] = undefined;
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
      // `&` and not `&&`, because the CPU cannot predict either branch.
      const near = Number(2 * Math.abs(x - viewer.x) <= width) & Number(2 * Math.abs(y - viewer.y) <= height);
      if (near === (synced ? synced.seenBy[viewer.index] : 0)) continue;
      if (near === 0) this.hide(viewer, synced!);
      else if (viewer.count < this.maxInView) {
        synced ??= this.create(shot);
        this.reveal(viewer, synced);
      }
    }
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
