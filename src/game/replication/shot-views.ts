import { Shot } from "../../protocol/internal.js";
import {
  type Audience,
  difference,
  directFields,
  Entry,
  exclude,
  forEachIndex,
  isEmpty,
  type Recipient,
  Traffic,
  type ViewedMap,
} from "../../sync/internal.js";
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
  /** How many shots each of them has, as far as this update has come. */
  private readonly ownCounts = new Map<Recipient, number>();
  /* The centre of each view, by its recipient's index. */
  private readonly xs: number[] = [];
  private readonly ys: number[] = [];
  private updates = 0;

  constructor(
    private readonly world: WorldView,
    private readonly map: ViewedMap,
    private readonly maxInView: number,
  ) {}

  /** Opens the view, too. */
  move({ index }: Recipient, x: number, y: number): void {
    for (const list of [this.xs, this.ys]) while (list.length < index) list.push(NOWHERE);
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

  /** Before a patch, once the views have been moved. */
  update(): void {
    const { shots } = this.world.effects;
    if (shots.length + this.shared.size + this.own.size === 0) return;
    this.updates++;
    this.ownCounts.clear();
    const audiences = shots.map((shot) => {
      const audience = this.viewersNear(shot);
      const shooter = shot.projectile === undefined && shot.ray ? this.shooters.get(shot.doer) : undefined;
      if (!shooter) return audience;
      this.showOwn(shot, shooter);
      exclude(audience, shooter.index);
      return audience;
    });
    if (shots.length > this.maxInView) this.limit(shots, audiences);
    shots.forEach((shot, i) => this.showShared(shot, audiences[i]));
    this.removeUnshown(this.shared);
    this.removeUnshown(this.own);
  }

  private viewersNear({ x, y }: ShotEffect): Audience {
    const { xs, ys } = this;
    const { width, height } = this.world.rules.data.view;
    const viewers: Audience = [];
    for (let first = 0; first < xs.length; first += 32) {
      let bits = 0;
      for (let index = first, end = Math.min(xs.length, first + 32); index < end; index++) {
        // `&` and not `&&`, because the CPU cannot predict either branch.
        const isNear = Number(2 * Math.abs(x - xs[index]) <= width) & Number(2 * Math.abs(y - ys[index]) <= height);
        bits |= isNear << index;
      }
      viewers.push(bits);
    }
    return viewers;
  }

  /** A view that would be too full turns new shots away. If it gave up those that it has, they would flicker. */
  private limit(shots: ShotEffect[], audiences: Audience[]): void {
    const counts = this.xs.map(() => 0);
    for (const audience of audiences) forEachIndex(audience, (index) => counts[index]++);
    shots.forEach((shot, i) => {
      const arriving = difference(audiences[i], this.shared.get(shot)?.viewers ?? [], []);
      forEachIndex(arriving, (index) => {
        if (counts[index] <= this.maxInView) return;
        counts[index]--;
        exclude(audiences[i], index);
      });
    });
  }

  private showShared(shot: ShotEffect, viewers: Audience): void {
    if (isEmpty(viewers)) return;
    let synced = this.shared.get(shot);
    if (!synced) {
      const { tick, rules } = this.world;
      synced = new SyncedShot(this.map, shot, tick, Boolean(rules.data.aim || rules.data.rewind));
      this.shared.set(shot, synced);
    }
    synced.shownIn = this.updates;
    this.map.setViewers(synced, viewers);
  }

  /** It stays until it ends, in view or not, since its going tells the client that it has ended. */
  private showOwn(shot: ShotEffect, shooter: Recipient): void {
    const count = this.ownCounts.get(shooter) ?? 0;
    if (count === this.maxInView) return;
    this.ownCounts.set(shooter, count + 1);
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
