import { type DataMap, isEqual } from "../values/data-map.js";
import type { Datum, Element, Scalar } from "../values/types.js";
import type { NodeOf } from "./node.js";
import type { Compute, Scope } from "./scope.js";
import type { Term } from "./term.js";

/** An arrow function. With no body, all elements weigh the same in a draw, and otherwise each is its own number. */
class Measure {
  private readonly index: number;
  private readonly isDraw: boolean;

  constructor(
    { name, local }: NodeOf<"collection">,
    private readonly body: Term | undefined,
  ) {
    this.index = local?.index ?? 0;
    this.isDraw = name === "draw";
  }

  /** Undefined if the element is left out. */
  of(scope: Scope, element: Element): number | undefined {
    if (this.body === undefined) return this.isDraw ? 1 : (element as number);
    scope.locals[this.index] = element;
    return this.body.get(scope) as number | undefined;
  }
}

type Reduce = (elements: readonly Element[], measure: Measure, scope: Scope) => Datum | undefined;

/** The functions that go through a list's elements, or the keys of a map or a table. */
const REDUCERS: Record<string, Reduce> = {
  filter: (elements, measure, scope) => elements.filter((element) => measure.of(scope, element) === 1),
  sum(elements, measure, scope) {
    let sum = 0;
    for (let i = 0; i < elements.length; i++) sum += measure.of(scope, elements[i]) ?? 0;
    return sum;
  },
  lowest: (elements, measure, scope) => extreme(elements, measure, scope, 1),
  highest: (elements, measure, scope) => extreme(elements, measure, scope, -1),
  draw(elements, measure, scope) {
    const weights = elements.map((element) => Math.max(0, measure.of(scope, element) ?? 0) || 0);
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    if (total === 0) return undefined;
    let rest = scope.random() * total;
    const drawn = weights.findIndex((weight) => weight === Infinity || (rest -= weight) < 0);
    // Rounding may leave a little over.
    return elements[drawn < 0 ? weights.findLastIndex((weight) => weight > 0) : drawn];
  },
  shuffle(elements, _measure, scope) {
    const shuffled = [...elements];
    for (let last = shuffled.length - 1; last > 0; last--) {
      const other = Math.floor(scope.random() * (last + 1));
      [shuffled[last], shuffled[other]] = [shuffled[other], shuffled[last]];
    }
    return shuffled;
  },
};

/** `second` is the body of the arrow function or, for `has`, the value that is looked for. */
export function computeCollection(node: NodeOf<"collection">, collection: Term, second: Term): Compute {
  const { kind } = node.values[0].type;
  const elementsOf = (datum: Datum) => (kind === "map" ? (datum as DataMap).keys : (datum as Element[]));
  if (node.name === "size") {
    return (scope) => {
      const datum = collection.get(scope);
      if (typeof datum === "string") return scope.scan(datum) ? [...datum].length : undefined;
      return datum === undefined ? undefined : elementsOf(datum).length;
    };
  }
  if (node.name === "has") return computeHas(kind === "map", collection, second);

  const reduce = REDUCERS[node.name];
  const measure = new Measure(node, second);
  return (scope) => {
    const datum = collection.get(scope);
    if (datum === undefined || !scope.spend(elementsOf(datum).length)) return undefined;
    return reduce(elementsOf(datum), measure, scope) ?? scope.miss(node);
  };
}

function computeHas(isMap: boolean, collection: Term, wanted: Term): Compute {
  return (scope) => {
    const datum = collection.get(scope);
    const value = datum === undefined ? undefined : wanted.get(scope);
    if (value === undefined) return undefined;
    if (isMap) return (datum as DataMap).get(value as Scalar) === undefined ? 0 : 1;
    const list = datum as Element[];
    return scope.spend(list.length) ? Number(indexOfEqual(list, value as Element) >= 0) : undefined;
  };
}

export function indexOfEqual(list: readonly Element[], value: Element): number {
  return typeof value === "object" ? list.findIndex((element) => isEqual(element, value)) : list.indexOf(value);
}

function extreme(elements: readonly Element[], measure: Measure, scope: Scope, sign: number): Element | undefined {
  let best: Element | undefined;
  let lowest = Infinity;
  for (let i = 0; i < elements.length; i++) {
    const number = sign * (measure.of(scope, elements[i]) ?? NaN);
    if (best === undefined ? !(number <= lowest) : !(number < lowest)) continue;
    best = elements[i];
    lowest = number;
  }
  return best;
}
