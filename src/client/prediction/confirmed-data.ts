import { carriedOver, dataVariablesOf, type Datum, isEqual, type Model, type Variable } from "../../fsm/internal.js";
import { readData, type SyncedData } from "../../protocol/internal.js";

/** Finds one of the own player's values on the wire. */
export type DataSource = (name: string) => SyncedData | undefined;

/** The own player's text, lists and maps as the server has them. Each is read again only when it has changed. */
export class ConfirmedData {
  private readonly variables: Variable[];
  private readonly known = new WeakMap<SyncedData, { version: number; datum: Datum }>();

  constructor(model: Model) {
    this.variables = dataVariablesOf(model);
  }

  /** A value that equals the one in `expected` is given as that one, so that they can be compared by identity. */
  read(source: DataSource, expected: readonly Datum[] | undefined): Datum[] {
    return this.variables.map((variable, index) => {
      const wire = source(variable.name);
      if (!wire) return variable.initial;
      const known = this.known.get(wire);
      let datum = known?.version === wire.version ? known.datum : carriedOver(variable, readData(wire))!;
      if (expected && isEqual(datum, expected[index])) datum = expected[index];
      this.known.set(wire, { version: wire.version, datum });
      return datum;
    });
  }
}
