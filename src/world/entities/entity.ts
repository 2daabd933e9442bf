import type { Population, Value } from "../../fsm/index.js";
import { fullHp, hpOf, isAlive } from "../combat/health.js";
import { pacedSpeed } from "../movement/pace.js";
import { Style } from "../movement/movement.js";
import { angleOf } from "../spatial/angles.js";
import { npcName } from "./npc-name.js";
import type { Pool } from "./pool.js";

/** A copy of one entity's state, as plain data. */
export interface EntityState {
  /** The id that a player joined with, or an NPC's kind and number, such as `guard-0`. */
  id: string;
  /** A whole number above 0 that no other entity of the room ever has. An NPC's `id` may be used again. */
  ref: number;
  /** What a player is called. For an NPC, its id. */
  name: string;
  /** The name of its kind. */
  kind: string;
  /** The name of its team. */
  team: string;
  /** The x of its feet, in pixels. */
  x: number;
  /** The y of its feet, in pixels. It grows downwards. */
  y: number;
  /** 1 if it faces right, and -1 if it faces left. */
  facing: number;
  /** Its hit points. */
  hp: number;
  /** The names of its active leaf states. */
  states: string[];
  /** Its params by name. A client has only the synced ones that it may see. */
  params: Record<string, Value>;
}

/** One entity, for code outside the world. The world itself keeps no object for an NPC. */
export class Entity {
  readonly ref: number;

  constructor(
    readonly pool: Pool,
    /** In its population. */
    readonly id: number,
    private knownName?: string,
    private readonly knownTitle?: string,
  ) {
    this.ref = pool.body(id).ref;
  }

  /** An NPC's is put together when first asked for, since most who look one up do not. */
  get name(): string {
    return (this.knownName ??= npcName(this.pool.kind.name, this.id));
  }

  /** What others call it. */
  get title(): string {
    return this.knownTitle ?? this.name;
  }

  /** Once false, it stays false, and the rest must not be read. */
  get exists(): boolean {
    return this.pool.population.has(this.id) && this.pool.body(this.id).ref === this.ref;
  }

  get population(): Population {
    return this.pool.population;
  }

  get kind(): string {
    return this.pool.kind.name;
  }

  get teamIndex(): number {
    return this.pool.teams.of(this.id);
  }

  get team(): string {
    return this.pool.context.teams[this.teamIndex];
  }

  get isAlive(): boolean {
    return isAlive(this.pool, this.id);
  }

  get solid(): boolean {
    const { blocks } = this.pool.context.space;
    return !blocks.isEmpty && blocks.get(this.ref) !== undefined;
  }

  /** Whether it is shown to its own team alone. */
  get hidden(): boolean {
    return this.pool.body(this.id).hidden !== 0;
  }

  /** For a projectile, the ref of the one whose blows its own are. Else 0. */
  get shooter(): number {
    return this.pool.body(this.id).shooter;
  }

  get aim(): number {
    return this.pool.body(this.id).aim;
  }

  /** 0 unless the world is seen from above. */
  get heading(): number {
    return this.pool.body(this.id).heading;
  }

  get isProjectile(): boolean {
    return this.pool.projectiles > 0 && this.pool.body(this.id).shooter !== 0;
  }

  /** The way that a projectile points. From the side that is the way it flies, and undefined while it is at rest. */
  get course(): number | undefined {
    const { movement } = this.pool;
    const body = this.pool.body(this.id);
    if (movement.style === Style.TopDown) return body.heading;
    const vy = movement.floats || body.air > 0 ? movement.fallSpeed(body) : 0;
    return body.vx === 0 && vy === 0 ? undefined : angleOf(body.vx, vy);
  }

  /** 0 unless it floats, since only then does it stay the same. */
  get vy(): number {
    const body = this.pool.body(this.id);
    return this.pool.movement.floats ? pacedSpeed(body, body.pace, body.vy) : 0;
  }

  get x(): number {
    return this.pool.xOf(this.id);
  }

  get y(): number {
    return this.pool.yOf(this.id);
  }

  get vx(): number {
    const body = this.pool.body(this.id);
    return pacedSpeed(body, body.pace, body.vx);
  }

  get facing(): number {
    return this.pool.body(this.id).facing;
  }

  get hp(): number {
    return hpOf(this.pool, this.id);
  }

  get hasMaxHpParam(): boolean {
    return this.pool.maxHp !== undefined;
  }

  get maxHp(): number {
    const { pool, id } = this;
    return (pool.hp && pool.maxHp && pool.driver.read(id, pool.maxHp)) || fullHp(pool, id);
  }

  get faulted(): boolean {
    return this.population.faulted(this.id);
  }

  /** Has an NPC's steps reported, or no longer. Reporting them all would take a tenth of a large room's tick. */
  watch(isWatched: boolean): void {
    if (this.exists && !this.pool.isPlayer) this.pool.body(this.id).watched = isWatched ? 1 : 0;
  }

  /** A sense that sleep leaves out of date is worked out afresh. */
  param(name: string): Value | undefined {
    const { pool, id } = this;
    const param = this.population.machine.model.params.get(name);
    if (!param) return undefined;
    const sense = pool.lazySense(param);
    if (!sense) return pool.driver.valueOf(id, param);
    pool.catchUp(id);
    pool.resolveTarget(id);
    const value = sense.read(pool.body(id), pool);
    return param.boolean ? value !== 0 : value;
  }

  /** Whether the world sets this param. */
  isSense(name: string): boolean {
    return Object.values(this.pool.senses).some((list) => list.some(({ param }) => param.name === name));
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

  /** The point up to `max` pixels ahead that it could walk to. */
  ahead(max: number): { x: number; y: number } {
    const { x, y, facing } = this;
    return { x: x + facing * this.pool.movement.clearWalk(x, y, facing, max), y };
  }

  state(): EntityState {
    const { name, ref, title, kind, team, x, y, facing, hp } = this;
    const states = this.population.states(this.id);
    return { id: name, ref, name: title, kind, team, x, y, facing, hp, states, params: this.declaredParams() };
  }
}
