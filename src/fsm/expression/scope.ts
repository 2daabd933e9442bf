import type { Operand, State, Variable } from "../define/model.js";
import type { Host } from "../run/driver.js";
import type { Store } from "../store/store.js";
import { DataMap } from "../values/data-map.js";
import type { Datum, Element } from "../values/types.js";
import type { Node, NodeOf } from "./node.js";
import type { Asker } from "./vocabulary.js";

/** How many elements one expression may go through. A population shares `all` among its instances, within the other two. */
export const WORK = { all: 20_000_000, least: 1000, most: 1_000_000 };

/** Comparing or joining this many elements or characters counts as going through one element. */
const SCANNED_PER_ELEMENT = 16;

/** Gives an expression's value, or undefined if it reached something missing. */
export type Compute = (scope: Scope) => Datum | undefined;

/** The instance for which expressions are computed: one that is being stepped, or one that is being explained. */
export abstract class Scope implements Asker {
  id = -1;
  /** Set while the program runs only to learn when the instance is next due. */
  isDryRun = false;
  /** The arguments of the arrow functions that are running. */
  readonly locals: Element[] = [];
  /** How many more elements the expression may go through. It is below 0 past the limit. */
  work = 0;
  isAborted = false;

  constructor(readonly store: Store) {}

  get host(): Host | undefined {
    return this.store.host;
  }

  get workLimit(): number {
    return Math.max(WORK.least, Math.min(WORK.most, Math.floor(WORK.all / this.store.size)));
  }

  spend(elements: number): boolean {
    this.work -= elements;
    if (this.work < 0) this.isAborted = true;
    return !this.isAborted;
  }

  /** `spend` for a pass over a whole value. It goes by size alone, since what is shared differs after a restore. */
  scan(datum: Datum): boolean {
    if (typeof datum === "number") return true;
    return this.spend(Math.floor((datum instanceof DataMap ? datum.keys : datum).length / SCANNED_PER_ELEMENT));
  }

  abort(): undefined {
    this.isAborted = true;
    return undefined;
  }

  /** Hears which part of an expression was missing. */
  miss(_node: Node): undefined {
    return undefined;
  }

  abstract read(operand: Operand): number;
  abstract datumOf(variable: Variable): Datum;
  abstract isActive(state: State): boolean;
  abstract dueNextStep(): void;
  abstract callGuard(node: NodeOf<"guard">, values: Datum[]): boolean;
  /** The next number in [0, 1) from the instance's stream. */
  abstract random(): number;
}
