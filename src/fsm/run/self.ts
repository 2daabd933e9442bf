import type { Self, Value } from "../types.js";
import type { Population } from "./population.js";
import { LimitError } from "../values/limits.js";
import type { Run } from "./run.js";

/** The `self` that code is given: the population's methods, bound to the instance that is running. */
export class RunningSelf implements Self {
  constructor(
    private readonly population: Population,
    private readonly run: Run,
  ) {}

  get id() {
    return this.run.id;
  }
  get owner() {
    const { host, store } = this.population;
    return host ? host.ownerOf(this.id) : store.owners[this.id];
  }
  get(param: string) {
    return this.population.get(this.id, param);
  }
  set(param: string, value: Value) {
    try {
      this.population.set(this.id, param, value);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      this.run.store.warn(this.id, error.message);
    }
  }
  tuning(name: string) {
    return this.population.tuning(name);
  }
  tune(name: string, value: Value) {
    this.population.tune(name, value);
  }
  fire(trigger: string, fields?: Partial<Record<string, Value>>) {
    this.population.fire(this.id, trigger, fields);
  }
  goto(state: string) {
    this.population.goto(this.id, state);
  }
  in(state: string) {
    return this.population.in(this.id, state);
  }
  states() {
    return this.population.states(this.id);
  }
  previous(state?: string) {
    return this.population.previous(this.id, state);
  }
  timeIn(state?: string) {
    return this.population.timeIn(this.id, state);
  }
  random() {
    return this.run.random();
  }
  despawn() {
    this.population.despawn(this.id);
  }
}
