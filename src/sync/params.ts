import type { Population, SyncScope } from "../fsm/index.js";
import { Driver, isNumeric, type Model, type Variable } from "../fsm/internal.js";
import type { Params } from "../protocol/index.js";
import { DataWriter } from "./data.js";
import { dataFor, mapFor, showWithParent } from "./parts.js";

/** Picks the params that a machine syncs to one of these scopes. */
export function syncedTo(...scopes: SyncScope[]): (model: Model) => Variable[] {
  return ({ synced }) => [...synced].filter(([, scope]) => scopes.includes(scope)).map(([param]) => param);
}

/** Keeps the maps `params` and `data` of a target equal to some of an instance's values. */
export class ParamWriter {
  private readonly driver: Driver;
  private model: Model | undefined;
  private params: Variable[] = [];
  private sent: number[] = [];
  private data: { variable: Variable; writer: DataWriter }[] = [];

  constructor(
    private readonly population: Population,
    private readonly id: number,
    private readonly pick: (model: Model) => Variable[],
    readonly target: Partial<Pick<Params, "params" | "data">>,
  ) {
    this.driver = new Driver(population);
  }

  /** Returns whether the target may have changed. */
  write(): boolean {
    const { population, id } = this;
    if (!population.has(id)) return false;
    let hasChanged = population.machine.model !== this.model;
    if (hasChanged) this.adopt(population.machine.model);
    const { params, sent, data } = this;
    for (let i = 0; i < params.length; i++) {
      const value = this.driver.read(id, params[i]);
      if (value === sent[i]) continue;
      sent[i] = value;
      // Made only now, so that an entity with no such param has no map.
      if (!this.target.params) {
        this.target.params = mapFor(this.target);
        showWithParent(this.target.params);
      }
      this.target.params.set(params[i].name, value);
      hasChanged = true;
    }
    for (let i = 0; i < data.length; i++)
      if (data[i].writer.write(this.driver.datumOf(id, data[i].variable))) hasChanged = true;
    return hasChanged;
  }

  private adopt(model: Model): void {
    const picked = this.pick(model);
    const others = picked.filter(({ type }) => !isNumeric(type));
    this.model = model;
    this.params = picked.filter(({ type }) => isNumeric(type));
    this.sent = this.params.map(() => NaN);
    keepOnly(this.params, this.target.params);
    keepOnly(others, this.target.data);
    this.data = others.map((variable) => ({ variable, writer: this.writerFor(variable) }));
  }

  private writerFor({ name, type }: Variable): DataWriter {
    const { target } = this;
    const known = this.data.find(({ variable }) => variable.name === name)?.writer;
    if (known?.fits(type)) return known;
    target.data ??= mapFor(target);
    // One that is there stays, because its version must not start again.
    if (!target.data.has(name)) target.data.set(name, dataFor(target));
    return new DataWriter(name, type, target.data.get(name)!);
  }
}

function keepOnly(variables: Variable[], map: Map<string, unknown> | undefined): void {
  map?.forEach((_, key) => variables.some(({ name }) => name === key) || map.delete(key));
}
