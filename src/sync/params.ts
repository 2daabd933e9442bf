import type { MapSchema } from "@colyseus/schema";
import type { Population, SyncScope } from "../fsm/index.js";
import { Driver, type Model, type Variable } from "../fsm/internal.js";
import { mapFor } from "./parts.js";

/** Keeps a map in the schema equal to those of an instance's params that its machine syncs to some scopes. */
export class ParamWriter {
  private readonly driver: Driver;
  private model: Model | undefined;
  private params: Variable[] = [];
  private sent: number[] = [];

  constructor(
    private readonly population: Population,
    private readonly id: number,
    private readonly scopes: readonly SyncScope[],
    readonly target: { params?: MapSchema<number> },
  ) {
    this.driver = new Driver(population);
  }

  /** Returns whether the target may have changed. */
  write(): boolean {
    const { population, id } = this;
    if (!population.has(id)) return false;
    let hasChanged = population.machine.model !== this.model;
    if (hasChanged) this.adopt(population.machine.model);
    const { params, sent } = this;
    for (let i = 0; i < params.length; i++) {
      const value = this.driver.read(id, params[i]);
      if (value === sent[i]) continue;
      sent[i] = value;
      // Made only now, so that an entity with no such param has no map.
      this.target.params ??= mapFor(this.target);
      this.target.params.set(params[i].name, value);
      hasChanged = true;
    }
    return hasChanged;
  }

  private adopt(model: Model): void {
    const params = [...model.synced].filter(([, scope]) => this.scopes.includes(scope)).map(([param]) => param);
    for (const { name } of this.params)
      if (!params.some((param) => param.name === name)) this.target.params?.delete(name);
    this.model = model;
    this.params = params;
    this.sent = params.map(() => NaN);
  }
}
