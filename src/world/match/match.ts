import type { Machine, Value } from "../../fsm/index.js";
import type { Input } from "../../fsm/internal.js";
import { NO_SPAWN } from "../entities/body.js";
import type { WorldContext } from "../context.js";
import { Entity } from "../entities/entity.js";
import type { Groups } from "../entities/groups.js";
import { Herd } from "../entities/pool.js";
import type { Kind } from "../rules.js";
import { addEntity } from "../entities/spawning.js";

export interface MatchState {
  states: string[];
  params: Record<string, Value>;
}

/** The room's one machine that has no body. Its ref is 0, so what it does to others lands first. */
export class Match {
  readonly herd: Herd;
  entity!: Entity;

  constructor(context: WorldContext, [kindIndex, kind]: [number, Kind], machine: Machine, seed: number) {
    this.herd = new Herd(context, { kind, kindIndex, role: "match", machine, seed });
  }

  start(): void {
    const { herd } = this;
    addEntity(herd, 0, { spawn: NO_SPAWN, x: 0, y: 0, facing: 1, waypoint: 0 });
    this.resume();
    this.freezeIfDespawned();
  }

  /** Once its herd has its one body. */
  resume(): void {
    this.entity = new Entity(this.herd, 0, this.herd.kind.name);
  }

  step(groups: Groups): void {
    const { herd } = this;
    for (const { form, names, variable } of herd.population.machine.model.inputs) {
      if (form === "count") herd.driver.tune(variable, groups.count(names[0], names[1]));
    }
    this.publish(herd);
    herd.sleep.senseAwake();
    herd.population.step();
    herd.move();
    this.freezeIfDespawned();
  }

  /** Gives a herd what its machine reads of the match. Returns whether any of that has changed. */
  publish({ population, driver }: Herd): boolean {
    let hasChanged = false;
    for (const input of population.machine.model.inputs) {
      if (input.form !== "." && input.form !== "in") continue;
      const value = this.read(input);
      if (value === Number(driver.valueOf(0, input.variable))) continue;
      driver.tune(input.variable, value);
      hasChanged = true;
    }
    return hasChanged;
  }

  state(): MatchState {
    return { states: this.herd.population.states(0), params: this.entity.declaredParams() };
  }

  redefine(machine: Machine): void {
    this.herd.redefine(machine);
    this.freezeIfDespawned();
  }

  freezeIfDespawned(): void {
    if (!this.herd.population.has(0)) this.herd.driver.spawnFrozen(new Error("the match cannot despawn"));
  }

  private read({ form, names: [, name] }: Input): number {
    const { population, driver } = this.herd;
    const { params, statesByName } = population.machine.model;
    if (form === ".") return params.has(name) ? driver.read(0, params.get(name)!) : 0;
    return statesByName.has(name) && driver.isActive(0, statesByName.get(name)!) ? 1 : 0;
  }
}
