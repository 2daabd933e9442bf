import { DataMap, type Datum, type Node } from "../../fsm/internal.js";
import type { Rules } from "../../world/index.js";

/** Numbers and texts, each once. */
export class Scalars {
  readonly numbers: number[] = [];
  readonly texts: string[] = [];
  private readonly known = new Set<number | string>();

  /** Takes all that are in a value, at any depth. */
  add(datum: Datum | undefined): void {
    if (datum instanceof DataMap) return [datum.keys, datum.values].forEach((part) => this.add(part));
    if (typeof datum === "object") return datum.forEach((element) => this.add(element));
    if (datum === undefined || this.known.has(datum)) return;
    this.known.add(datum);
    if (typeof datum === "string") this.texts.push(datum);
    else if (Number.isFinite(datum)) this.numbers.push(datum);
  }
}

/** All that a game has written down: the constants of its expressions, its starting values and its tables' keys. */
export class Constants extends Scalars {
  constructor({ machines, data }: Rules) {
    super();
    const visit = (node: Node): void => {
      if (node.kind === "constant" && node.type.kind !== "map") this.add(node.value);
      node.values.forEach(visit);
    };
    for (const { model } of new Set(machines)) {
      for (const { node } of model.uses) visit(node);
      for (const { initial, isInput } of [...model.params.values(), ...model.tuning.values()])
        if (!isInput) this.add(initial);
    }
    for (const { keys } of Object.values(data.tables ?? {})) this.add(keys);
  }
}
