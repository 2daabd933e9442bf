import { NO_COLUMN, NO_FLAG, type Variable } from "../define/model.js";
import type { Datum } from "../values/types.js";
import type { Node } from "./node.js";
import type { Compute, Scope } from "./scope.js";

const enum Source {
  Constant,
  Number,
  Variable,
  Local,
  Closure,
}

/** A compiled expression. Most are a name or a constant, which `get` reads in place, since a closure's call costs more. */
export class Term {
  private readonly source: Source = Source.Closure;
  private readonly constant: Datum | undefined = undefined;
  private readonly variable: Variable | undefined = undefined;
  /** An operand, or the index of a local. */
  private readonly index: number = 0;
  private readonly compute: Compute | undefined = undefined;

  /** `compile` is called unless the node is a name or a constant. */
  constructor(node: Node, compile: () => Compute) {
    const constant = node.kind === "constant" ? node.value : node.kind === "query" ? node.query.constant : undefined;
    if (constant !== undefined) {
      this.source = Source.Constant;
      this.constant = constant;
    } else if (node.kind === "variable") {
      const { flag, column, operand } = (this.variable = node.variable);
      this.source = flag === NO_FLAG && column === NO_COLUMN ? Source.Number : Source.Variable;
      this.index = operand;
    } else if (node.kind === "local") {
      this.source = Source.Local;
      this.index = node.index;
    } else this.compute = compile();
  }

  /** Undefined if it reaches something missing. */
  get(scope: Scope): Datum | undefined {
    switch (this.source) {
      case Source.Closure:
        return this.compute!(scope);
      case Source.Constant:
        return this.constant;
      case Source.Local:
        return scope.locals[this.index];
      case Source.Number:
        return scope.read(this.index);
      case Source.Variable:
        return scope.datumOf(this.variable!);
    }
  }
}
