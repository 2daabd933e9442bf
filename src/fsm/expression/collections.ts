import { type DataMap, isEqual } from "../values/data-map.js";
import type { Datum, Element, Scalar } from "../values/types.js";
import type { NodeOf } from "./node.js";
import type { Compute, Scope } from "./scope.js";

/** Gives the arrow function's number for an element, or undefined if the element is left out. */
type Measure = (scope: Scope, element: Element) => number | undefined;
type Reduce = (elements: readonly Element[], measure: Measure, scope: Scope) => Datum | undefined;

/** The functions that go through a list's elements, or the keys of a map or a table. */
const REDUCERS: Record<string, Reduce> = {
  filter: (elements, measure, scope) => elements.filter((element) => measure(scope, element) === 1),
  sum(elements, measure, scope) {
    let sum = 0;
    for (let i = 0; i < elements.length; i++) sum += measure(scope, elements[i]) ?? 0;
    return sum;
  },
  lowest: (elements, measure, scope) => extreme(elements, measure, scope, 1),
  highest: (elements, measure, scope) => extreme(elements, measure, scope, -1),
  draw(elements, measure, scope) {
    const weights = elements.map((element) => Math.max(0, measure(scope, element) ?? 0) || 0);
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
export function computeCollection(node: NodeOf<"collection">, collection: Compute, second: Compute): Compute {
  const { kind } = node.values[0].type;
  const elementsOf = (datum: Datum) => (kind === "map" ? (datum as DataMap).keys : (datum as Element[]));
  if (node.name === "size") {
    return (scope) => {
      const datum = collection(scope);
      return datum === undefined ? undefined : (kind === "text" ? [...(datum as string)] : elementsOf(datum)).length;
    };
  }
  if (node.name === "has") return computeHas(kind === "map", collection, second);

  const reduce = REDUCERS[node.name];
  const measure = measureOf(node, second);
  return (scope) => {
    const datum = collection(scope);
    if (datum === undefined || !scope.spend(elementsOf(datum).length)) return undefined;
    return reduce(elementsOf(datum), measure, scope) ?? scope.miss(node);
  };
}

function computeHas(isMap: boolean, collection: Compute, wanted: Compute): Compute {
  return (scope) => {
    const datum = collection(scope);
    const value = datum === undefined ? undefined : wanted(scope);
    if (value === undefined) return undefined;
    if (isMap) return (datum as DataMap).get(value as Scalar) === undefined ? 0 : 1;
    const list = datum as Element[];
    return scope.spend(list.length) ? Number(indexOfEqual(list, value as Element) >= 0) : undefined;
  };
}

export function indexOfEqual(list: readonly Element[], value: Element): number {
  return typeof value === "object" ? list.findIndex((element) => isEqual(element, value)) : list.indexOf(value);
}

/** With no arrow function, all elements weigh the same in a draw, and otherwise each is its own number. */
function measureOf({ name, local }: NodeOf<"collection">, body: Compute): Measure {
  if (!local) return name === "draw" ? () => 1 : (_scope, element) => element as number;
  const { index } = local;
  return (scope, element) => {
    scope.locals[index] = element;
    return body(scope) as number | undefined;
  };
}

function extreme(elements: readonly Element[], measure: Measure, scope: Scope, sign: number): Element | undefined {
  let best: Element | undefined;
  let lowest = Infinity;
  for (let i = 0; i < elements.length; i++) {
    const number = sign * (measure(scope, elements[i]) ?? NaN);
    if (best === undefined ? !(number <= lowest) : !(number < lowest)) continue;
    best = elements[i];
    lowest = number;
  }
  return best;
}
