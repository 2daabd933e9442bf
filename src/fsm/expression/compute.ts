import { quote } from "../define/problems.js";
import { DataMap, isEqual } from "../values/data-map.js";
import { type Datum, defaultOf, type Element, isNumeric, type Scalar } from "../values/types.js";
import { CALCULATIONS, wholeBetween } from "./calculations.js";
import { computeCollection } from "./collections.js";
import type { Node, NodeOf } from "./node.js";
import { print } from "./print.js";
import type { Compute, Scope } from "./scope.js";
import { Term } from "./term.js";

/* Any expression as nested closures. One that is only arithmetic runs sooner as instructions; see `formula.ts`. */

export function termOf(node: Node): Term {
  return new Term(node, () => computeOf(node));
}

function computeOf(node: Node): Compute {
  const parts = node.values.map(termOf);
  const [first, second, third] = parts;
  switch (node.kind) {
    case "in":
      return (scope) => (scope.isActive(node.state) ? 1 : 0);
    case "not":
      return withOne(first, (value) => (value === 0 ? 1 : 0));
    case "negate":
      return withOne(first, (value) => 0 - (value as number));
    case "choice":
      return withOne(first, (test, scope) => (test === 0 ? third : second).get(scope));
    case "binary":
      return computeBinary(node, first, second);
    case "function":
      if (node.name === "random")
        return withTwo(first, second, (a, b, scope) => wholeBetween(a as number, b as number, scope.random()));
      return withAll(parts, (values) => CALCULATIONS[node.name](...(values as number[])) as number);
    case "collection":
      return computeCollection(node, first, second);
    case "element":
      return computeElement(node, first, second);
    case "field": {
      const { index } = node;
      return (scope) => (first.get(scope) as Scalar[] | undefined)?.[index];
    }
    case "literal":
      return withAll(parts, (values) => literalOf(node, values));
    case "guard":
      return withAll(parts, (values, scope) => (scope.callGuard(node, values) ? 1 : 0));
    case "query":
      return computeQuery(node, first, second);
    default:
      throw new TypeError(`${print(node)} needs no closure.`);
  }
}

/** A number that is to be held in a list or a map. Adding 0 turns -0 into 0, which is all that JSON keeps. */
export function storable<T extends Datum>(value: T, name: string): T {
  if (typeof value !== "number") return value;
  if (Number.isFinite(value)) return (value + 0) as T;
  throw new RangeError(`${quote(name)} would hold ${value}`);
}

function computeBinary({ operator, type, values }: NodeOf<"binary">, left: Term, right: Term): Compute {
  if (operator === "&&") return withOne(left, (value, scope) => (value === 0 ? 0 : right.get(scope)));
  if (operator === "||") return withOne(left, (value, scope) => (value === 0 ? right.get(scope) : 1));
  if (type.kind === "text")
    return withTwo(left, right, (a, b, scope) => (scope.scan(a) && scope.scan(b) ? `${a}${b}` : undefined));
  if (!isNumeric(values[0].type)) {
    const wanted = operator === "==";
    return withTwo(left, right, (a, b, scope) => (scope.scan(a) ? Number(isEqual(a, b) === wanted) : undefined));
  }
  const calculate = CALCULATIONS[operator];
  return (scope) => {
    const a = left.get(scope) as number | undefined;
    if (a === undefined) return undefined;
    const b = right.get(scope) as number | undefined;
    return b === undefined ? undefined : +calculate(a, b);
  };
}

function computeElement(node: Node, owner: Term, key: Term): Compute {
  const { type } = node.values[0];
  if (type.kind !== "map")
    return withTwo(owner, key, (list, at, scope) => (list as Element[])[at as number] ?? scope.miss(node));
  const absent = type.table ? undefined : defaultOf(type.of);
  return (scope) => {
    const map = owner.get(scope) as DataMap | undefined;
    if (map === undefined) return undefined;
    const wanted = key.get(scope) as Scalar | undefined;
    return wanted === undefined ? undefined : (map.get(wanted) ?? absent ?? scope.miss(node));
  };
}

function computeQuery(node: NodeOf<"query">, first: Term | undefined, second: Term | undefined): Compute {
  const answer = node.query.answer as (scope: Scope, first?: Datum, second?: Datum) => Datum | undefined;
  if (!first) return (scope) => answer(scope) ?? scope.miss(node);
  if (second) return withTwo(first, second, (a, b, scope) => answer(scope, a, b) ?? scope.miss(node));
  return (scope) => {
    const value = first.get(scope);
    return value === undefined ? undefined : (answer(scope, value) ?? scope.miss(node));
  };
}

/** A condition stores nothing, and must not throw: it is also tried outside any step, before sleep and for why not. */
function literalOf(node: NodeOf<"literal">, given: Datum[]): Datum {
  const { type } = node;
  const isStorable = (value: Datum) => typeof value !== "number" || Number.isFinite(value);
  const name = given.every(isStorable) ? "" : print(node);
  const values = (node.isInAction ? given.map((value) => storable(value, name)) : given) as Element[];
  if (type.kind !== "map") return values;
  const entries = Array.from({ length: values.length / 2 }, (_, i) => [values[2 * i], values[2 * i + 1]]);
  return DataMap.from(entries as [Scalar, Element][], defaultOf(type.of));
}

/* Each of these computes its parts in order, and stops at the first that is missing. */

function withOne(part: Term, use: (value: Datum, scope: Scope) => Datum | undefined): Compute {
  return (scope) => {
    const value = part.get(scope);
    return value === undefined ? undefined : use(value, scope);
  };
}

function withTwo(left: Term, right: Term, use: (a: Datum, b: Datum, scope: Scope) => Datum | undefined): Compute {
  return (scope) => {
    const a = left.get(scope);
    if (a === undefined) return undefined;
    const b = right.get(scope);
    return b === undefined ? undefined : use(a, b, scope);
  };
}

function withAll(parts: Term[], use: (values: Datum[], scope: Scope) => Datum): Compute {
  return (scope) => {
    const values: Datum[] = [];
    for (const part of parts) {
      const value = part.get(scope);
      if (value === undefined) return undefined;
      values.push(value);
    }
    return use(values, scope);
  };
}
