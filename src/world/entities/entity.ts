import type { Population, Value } from "../../fsm/index.js";
import { fullHp, hpOf, isAlive } from "../combat/health.js";
import type { Herd } from "./pool.js";
import type { DeclaredSense } from "../behaviour/senses.js";

export interface EntityState {
  id: string;
  /** A whole number above 0 that no other entity of the room ever has. An NPC's `id` may be used again. */
  ref: number;
  /** What a player is called. For an NPC, its id. */
  name: string;
  kind: string;
  team: string;
  x: number;
  y: number;
  facing: number;
  hp: number;
  states: string[];
  /** A client has only the synced ones that it may see. */
  params: Record<string, Value>;
}

export function npcName(kind: string, id: number): string {
  return `${kind}-${id}`;
}

/** One entity, for code outside the world. The world itself keeps no object for an NPC. */
export class Entity {
  readonly ref: number;

  constructor(
    readonly herd: Herd,
    /** In its population. */
    readonly id: number,
    private knownName?: string,
    private readonly knownTitle?: string,
  ) {
    this.ref = herd.body(id).ref;
  }

  /** An NPC's is put together when first asked for, since most who look one up do not. */
  get name(): string {
    return (this.knownName ??= npcName(this.herd.kind.name, this.id));
  }

  /** What others call it. */
  get title(): string {
    return this.knownTitle ?? this.name;
  }

  /** Once false, it stays false, and the rest must not be read. */
  get exists(): boolean {
    return this.herd.population.has(this.id) && this.herd.body(this.id).ref === this.ref;
  }

  get population(): Population {
    return this.herd.population;
  }

  get kind(): string {
    return this.herd.kind.name;
  }

  get teamIndex(): number {
    return this.herd.teams.of(this.id);
  }

  get team(): string {
    return this.herd.context.teams[this.teamIndex];
  }

  get isAlive(): boolean {
    return isAlive(this.herd, this.id);
  }

  get solid(): boolean {
    const { blocks } = this.herd.context.space;
    return !blocks.isEmpty && blocks.get(this.ref) !== undefined;
  }

  get aim(): number {
    return this.herd.body(this.id).aim;
  }

  /** 0 unless the world is seen from above. */
  get heading(): number {
    return this.herd.body(this.id).heading;
  }

  /** 0 unless it floats, since only then does it stay the same. */
  get vy(): number {
    return this.herd.movement.floats ? this.herd.body(this.id).vy : 0;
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

  /** A sense that sleep leaves out of date is worked out afresh. */
  param(name: string): Value | undefined {
    const { herd, id } = this;
    const param = this.population.machine.model.params.get(name);
    if (!param) return undefined;
    const isIt = (sense: DeclaredSense) => sense.param === param;
    const sense = herd.senses.withMotion.find(isIt) ?? herd.senses.withTarget.find(isIt);
    if (!sense) return herd.driver.valueOf(id, param);
    herd.catchUp(id);
    const value = sense.read(herd.body(id), herd);
    return param.boolean ? value !== 0 : value;
  }

  /** Whether the world sets this param. */
  isSense(name: string): boolean {
    return Object.values(this.herd.senses).some((list) => list.some(({ param }) => param.name === name));
  }

  /** With the fields of its triggers, and its inputs. */
  params(): [name: string, value: Value][] {
    return [...this.population.machine.model.params.keys()].map((name) => [name, this.param(name)!]);
  }

  declaredParams(): Record<string, Value> {
    const declared = [...this.population.machine.model.params.values()].filter(
      ({ isField, isInput }) => !isField && !isInput,
    );
    return Object.fromEntries(declared.map(({ name }) => [name, this.param(name)!]));
  }

  /** The point up to `most` pixels ahead that it could walk to. */
  ahead(most: number): { x: number; y: number } {
    const { x, y, facing } = this;
    return { x: x + facing * this.herd.movement.clearWalk(x, y, facing, most), y };
  }

  state(): EntityState {
    const { name, ref, title, kind, team, x, y, facing, hp } = this;
    const states = this.population.states(this.id);
    return { id: name, ref, name: title, kind, team, x, y, facing, hp, states, params: this.declaredParams() };
  }
}
