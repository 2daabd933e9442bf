import { Entry, type View, type ViewedMap } from "../sync/internal.js";
import type { World } from "../world/index.js";
import type { ShotEffect } from "../world/internal.js";

/** A shot flies straight, so it is sent once, as it was when somebody first saw it. */
class SyncedShot extends Entry {
  readonly x: number;
  readonly y: number;
  readonly vx: number;
  readonly vy: number | undefined;
  readonly doer: number | undefined;

  constructor(
    map: ViewedMap,
    { x, y, vx, vy, doer }: ShotEffect,
    readonly movedAt: number,
    hasDoer: boolean,
    override readonly onUnseen: () => void,
  ) {
    super(map, undefined, true);
    this.x = x;
    this.y = y;
    this.vx = vx;
    this.vy = vy || undefined;
    this.doer = hasDoer ? doer : undefined;
  }
}

/** Which shots each client sees. */
export class ShotViews {
  private readonly synced = new Map<ShotEffect, SyncedShot>();
  /** As of this patch, so that each is looked up once for all views. */
  private shots: ShotEffect[] = [];
  private entries: (SyncedShot | undefined)[] = [];

  constructor(
    private readonly world: World,
    private readonly map: ViewedMap,
    private readonly maxInView: number,
  ) {}

  /** Before the calls of `show` for a patch. */
  begin(): void {
    this.shots = this.world.effects.shots;
    this.entries = this.shots.map((shot) => this.synced.get(shot));
  }

  show(view: View, x: number, y: number): void {
    const { shots, entries, maxInView } = this;
    if (shots.length + view.entries.length === 0) return;
    const { width, height } = this.world.rules.data.view;
    const near: SyncedShot[] = [];
    for (let i = 0; i < shots.length && near.length < maxInView; i++) {
      const shot = shots[i];
      if (Math.abs(shot.x - x) <= width / 2 && Math.abs(shot.y - y) <= height / 2)
        near.push((entries[i] ??= this.create(shot)));
    }
    this.map.show(view, near);
  }

  private create(shot: ShotEffect): SyncedShot {
    const { tick, rules } = this.world;
    const hasDoer = Boolean(rules.data.aim || rules.data.rewind);
    const synced = new SyncedShot(this.map, shot, tick, hasDoer, () => this.synced.delete(shot));
    this.synced.set(shot, synced);
    return synced;
  }
}
