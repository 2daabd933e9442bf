import type { Machine, Value } from "../../fsm/index.js";
import {
  type Datum,
  emptyOf,
  type Input,
  isEqual,
  isNumeric,
  isSameType,
  type State,
  type Variable,
} from "../../fsm/internal.js";
import { NO_SPAWN } from "../entities/body.js";
import type { WorldContext } from "../context.js";
import { Entity } from "../entities/entity.js";
import type { Groups } from "../entities/groups.js";
import { Pool } from "../entities/pool.js";
import type { Kind } from "../rules.js";
import { addEntity } from "../entities/spawning.js";

/** A copy of the match's state, as plain data. */
export interface MatchState {
  /** The names of its active leaf states. */
  states: string[];
  /** Its params by name. */
  params: Record<string, Value>;
}

/** The room's one machine that has no body. Its ref is 0, so what it does to others lands first. */
export class Match {
  readonly pool: Pool;
  entity!: Entity;
  /** As of the last `note`. */
  private readonly noted = new Map<Variable | State, Datum>();

  constructor(context: WorldContext, [kindIndex, kind]: [number, Kind], machine: Machine, seed: number) {
    this.pool = new Pool(context, { kind, kindIndex, role: "match", machine, seed });
  }

  start(): void {
    const { pool } = this;
    addEntity(pool, 0, { spawn: NO_SPAWN, x: 0, y: 0, facing: 1, waypoint: 0 });
    this.resume();
    this.freezeIfDespawned();
  }

  /** Once its pool has its one body. */
  resume(): void {
    this.entity = new Entity(this.pool, 0, this.pool.kind.name);
  }

  step(groups: Groups): void {
    const { pool } = this;
    for (const { form, names, variable } of pool.population.machine.model.inputs) {
      if (form === "count") pool.driver.tune(variable, groups.count(names[0], names[1]));
    }
    this.publish(pool);
    pool.sleep.senseAwake();
    pool.population.step();
    pool.move();
    this.freezeIfDespawned();
  }

  /** Gives a pool what its machine reads of the match. Returns whether any of that has changed. */
  publish({ population, driver }: Pool, noted?: Map<Variable | State, Datum>): boolean {
    let hasChanged = false;
    for (const input of population.machine.model.inputs) {
      if (input.form !== "." && input.form !== "in") continue;
      const source = this.sourceOf(input);
      const value = source ? (noted?.get(source) ?? this.read(source)) : emptyOf(input.variable.type);
      if (isEqual(value, driver.datumOf(0, input.variable))) continue;
      driver.tune(input.variable, value);
      hasChanged = true;
    }
    return hasChanged;
  }

  /** Keeps what `publish` would give now, for the pools that this tick leaves out. */
  note(): void {
    const { params, states } = this.pool.population.machine.model;
    for (const param of params.values()) this.noted.set(param, this.read(param));
    for (const state of states) this.noted.set(state, this.read(state));
  }

  publishNoted(pool: Pool): void {
    this.publish(pool, this.noted);
  }

  state(): MatchState {
    return { states: this.pool.population.states(0), params: this.entity.declaredParams() };
  }

  redefine(machine: Machine): void {
    this.noted.clear();
    this.pool.redefine(machine);
    this.freezeIfDespawned();
  }

  freezeIfDespawned(): void {
    if (!this.pool.population.has(0)) this.pool.driver.spawnFrozen(new Error("the match cannot despawn"));
  }

  private sourceOf({ form, variable, names: [, name] }: Input): Variable | State | undefined {
    const { params, statesByName } = this.pool.population.machine.model;
    if (form !== ".") return statesByName.get(name);
    // A reload may have changed the param's type.
    const param = params.get(name);
    return param && (isSameType(param.type, variable.type) || (isNumeric(param.type) && isNumeric(variable.type)))
      ? param
      : undefined;
  }

  private read(source: Variable | State): Datum {
    const { driver } = this.pool;
    return "isLeaf" in source ? Number(driver.isActive(0, source)) : driver.datumOf(0, source);
  }
}
