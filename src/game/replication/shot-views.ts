import { Shot } from "../../protocol/internal.js";
import { type Audience, directFields, Entry, type Recipient, Traffic, type ViewedMap } from "../../sync/internal.js";
import type { ShotEffect, WorldView } from "../../world/internal.js";

/** They never change, so no copy is kept to compare them with. */
export const SHOT_FIELDS = directFields(Shot, "x", "y", "vx", "movedAt", "vy", "doer", "age", "range", "lag");

/** The centre of a view that is closed. No shot is near it. */
const NOWHERE = -(2 ** 30);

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
  /** The last update in which it was to be shown. */
  shownIn = 0;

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

/** Which shots each client sees. A shot is sent only when it enters or leaves a view. */
export class ShotViews {
  private readonly shared = new Map<ShotEffect, SyncedShot>();
  /** A shooter that draws its own shots has an entry to itself, so that what only it needs costs the others nothing. */
  private readonly own = new Map<ShotEffect, SyncedShot>();
  /** Those shooters, by ref. */
  private readonly shooters = new Map<number, Recipient>();
  /* By a recipient's index: the centre of its view, and how many shots it has been given in this update. */
  private readonly xs: number[] = [];
  private readonly ys: number[] = [];
  private readonly counts: number[] = [];
  private readonly ownCounts: number[] = [];
  private updates = 0;

  constructor(
    private readonly world: WorldView,
    private readonly map: ViewedMap,
    private readonly maxInView: number,
  ) {}

  /** Opens the view, too. */
  move({ index }: Recipient, x: number, y: number): void {
    while (this.xs.length <= index)
      for (const list of [this.xs, this.ys, this.counts, this.ownCounts]) list.push(NOWHERE);
    this.xs[index] = x;
    this.ys[index] = y;
  }

  /** From now on the viewer draws the shots of this player itself. */
  addShooter(ref: number, viewer: Recipient): void {
    this.shooters.set(ref, viewer);
  }

  close(viewer: Recipient, ref: number): void {
    this.move(viewer, NOWHERE, NOWHERE);
    this.shooters.delete(ref);
    for (const shots of [this.shared, this.own]) for (const synced of shots.values()) this.map.forget(viewer, synced);
  }

  /** Before a patch, once the views have been moved. A full view keeps the oldest shots. */
  update(): void {
    const { shots } = this.world.effects;
    if (shots.length + this.shared.size + this.own.size === 0) return;
    this.updates++;
    this.counts.fill(0);
    this.ownCounts.fill(0);
    for (const shot of shots) {
      const shooter = shot.projectile === undefined && shot.ray ? this.shooters.get(shot.doer) : undefined;
      if (shooter) this.showOwn(shot, shooter);
      this.showShared(shot, shooter?.index ?? -1);
    }
    this.removeUnshown(this.shared);
    this.removeUnshown(this.own);
  }

  private showShared(shot: ShotEffect, shooterIndex: number): void {
    const { xs, ys, counts, maxInView } = this;
    const { x, y } = shot;
    const { tick, rules } = this.world;
    const { width, height } = rules.data.view;
    const viewers: Audience = [];
    let anyone = 0;
    for (let first = 0; first < xs.length; first += 32) {
      let bits = 0;
      for (let index = first, end = Math.min(xs.length, first + 32); index < end; index++) {
        // `&` and not `&&`, because the CPU cannot predict either branch.
        const isNear = Number(2 * Math.abs(x - xs[index]) <= width) & Number(2 * Math.abs(y - ys[index]) <= height);
        const sees = isNear & Number(index !== shooterIndex) & Number(counts[index] < maxInView);
        counts[index] += sees;
        bits |= sees << index;
      }
      viewers.push(bits);
      anyone |= bits;
    }
    if (anyone === 0) return;
    let synced = this.shared.get(shot);
    if (!synced) {
      synced = new SyncedShot(this.map, shot, tick, Boolean(rules.data.aim || rules.data.rewind));
      this.shared.set(shot, synced);
    }
    synced.shownIn = this.updates;
    this.map.setViewers(synced, viewers);
  }

  /** It stays until it ends, in view or not, since its going tells the client that it has ended. */
  private showOwn(shot: ShotEffect, shooter: Recipient): void {
    if (++this.ownCounts[shooter.index] > this.maxInView) return;
    let synced = this.own.get(shot);
    if (!synced) {
      const { flown, step, length } = shot.ray!;
      synced = new SyncedShot(this.map, shot, this.world.tick, true);
      synced.age = Math.round(flown / step) || 0;
      synced.range = length;
      synced.lag = shot.lag;
      this.own.set(shot, synced);
    }
    synced.shownIn = this.updates;
    this.map.add(shooter, synced);
  }

  private removeUnshown(shots: Map<ShotEffect, SyncedShot>): void {
    shots.forEach((synced, shot) => {
      if (synced.shownIn === this.updates) return;
      this.map.setViewers(synced, []);
      shots.delete(shot);
    });
  }
}
