import type { Population, Value } from "../fsm/index.js";
import { fullHp, hpOf } from "./health.js";
import type { Herd } from "./herd.js";

export interface EntityState {
  id: string;
  /** A whole number above 0 that no other entity of the room ever has. An NPC's `id` may be used again. */
  ref: number;
  kind: string;
  x: number;
  y: number;
  facing: number;
  hp: number;
  states: string[];
}

export function npcName(herd: Herd, id: number): string {
  return `${herd.kind.name}-${id}`;
}

/** One entity, for code outside the world. The world itself keeps no object for an NPC. */
export class Entity {
  readonly ref: number;

  constructor(
    readonly herd: Herd,
    /** In its population. */
    readonly id: number,
    readonly name = npcName(herd, id),
  ) {
    this.ref = herd.body(id).ref;
  }

  /** Once false, it stays false, and the rest must not be read. */
  get exists(): boolean {
    return this.population.has(this.id) && this.herd.body(this.id).ref === this.ref;
  }

  get population(): Population {
    return this.herd.population;
  }

  get kind(): string {
    return this.herd.kind.name;
  }

  get x(): number {
    return this.herd.xOf(this.id);
  }

  get y(): number {
    return this.herd.yOf(this.id);
  }

  get vx(): number {
    return this.herd.body(this.id).vx;
  }

  get facing(): number {
    return this.herd.body(this.id).facing;
  }

  get hp(): number {
    return hpOf(this.herd, this.id);
  }

  get maxHp(): number {
    return fullHp(this.herd, this.id);
  }

  get faulted(): boolean {
    return this.population.faulted(this.id);
  }

  /** Has an NPC's steps reported, or no longer. Reporting them all would take a tenth of a large room's tick. */
  watch(isWatched: boolean): void {
    if (this.exists && !this.herd.isPlayer) this.herd.body(this.id).watched = isWatched ? 1 : 0;
  }

  /** With the senses that sleep leaves out of date worked out afresh. */
  params(): [name: string, value: Value][] {
    const { herd, id } = this;
    herd.catchUp(id);
    return [...this.population.machine.model.params].map(([name, param]) => {
      const sense = herd.senses.withMotion.find((candidate) => candidate.param === param);
      const value = sense ? sense.read(herd.body(id), herd) : herd.driver.read(id, param);
      return [name, param.boolean ? value !== 0 : value];
    });
  }

  /** The point up to `most` pixels ahead that it could walk to. */
  ahead(most: number): { x: number; y: number } {
    const { x, y, facing } = this;
    return { x: x + facing * this.herd.movement.clearWalk(x, y, facing, most), y };
  }

  state(): EntityState {
    const { name, ref, kind, x, y, facing, hp } = this;
    return { id: name, ref, kind, x, y, facing, hp, states: this.population.states(this.id) };
  }
}
