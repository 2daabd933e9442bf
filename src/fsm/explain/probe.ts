import type { Machine } from "../define/machine.js";
import type { Operand, State, Variable } from "../define/model.js";
import type { Host } from "../run/driver.js";
import { Population } from "../run/population.js";
import type { Datum } from "../values/types.js";
import { Evaluator } from "./evaluator.js";

/** Where a probe gets all that its expressions read. */
export interface ProbeSource {
  /** It is asked only by queries. */
  host: Host;
  datumOf(variable: Variable): Datum;
  isActive(state: State): boolean;
}

/** Evaluates the expressions of a machine that never runs, over values that are kept elsewhere. */
export class Probe extends Evaluator {
  private readonly variables = new Map<Operand, Variable>();

  constructor(
    machine: Machine,
    private readonly source: ProbeSource,
  ) {
    super(new Population(machine, { host: source.host }).store, 0);
    const { params, tuning } = machine.model;
    for (const variable of [...params.values(), ...tuning.values()]) this.variables.set(variable.operand, variable);
  }

  override read(operand: Operand): number {
    return this.source.datumOf(this.variables.get(operand)!) as number;
  }

  override datumOf(variable: Variable): Datum {
    return this.source.datumOf(variable);
  }

  override isActive(state: State): boolean {
    return this.source.isActive(state);
  }
}
