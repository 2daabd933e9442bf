import { Entity } from "../protocol/index.js";
import type { Herd } from "../world/herd.js";
import { travel } from "../world/travel.js";

/** An entity that somebody sees, and what was last sent of it. Plain fields compare far faster than a schema's. */
export class Shown {
  readonly entity = new Entity();
  isTouched = false;
  private x = 0;
  private vx = 0;
  private movedAt = -1;
  private y: number | undefined = undefined;
  private facing = 0;
  private hp: number | undefined = undefined;
  private faulted = false;

  constructor(
    readonly name: string,
    readonly herd: Herd,
    readonly id: number,
  ) {}

  /** Motion is only sent again when a client that extrapolates it would go wrong. */
  write(tick: number): void {
    const { entity, herd, id } = this;
    this.isTouched = false;
    if (!herd.population.has(id)) return;
    const x = herd.xOf(id);
    const { y, vx, facing } = herd.body(id);
    const isNew = this.movedAt < 0;
    if (isNew || vx !== this.vx || x !== this.x + travel(vx, this.movedAt, tick, herd.tickRate)) {
      entity.x = this.x = x;
      entity.vx = this.vx = vx;
      if (isNew || vx !== 0) entity.movedAt = this.movedAt = tick;
    }
    if (y !== this.y) entity.y = this.y = y;
    if (facing !== this.facing) entity.facing = this.facing = facing;
    const hp = herd.hpOf(id) ?? 0;
    if (hp !== this.hp) {
      entity.hp = this.hp = hp;
      entity.maxHp = herd.fullHp(id);
    }
    if (herd.population.faulted(id) !== this.faulted) entity.faulted = this.faulted = !this.faulted;
  }
}
