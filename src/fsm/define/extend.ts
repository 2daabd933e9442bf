import type { Code, Declared, Declaring, MachineDefinition, Names, NamesOf, Triggers, Values } from "../types.js";
import { isRaw } from "./grammar.js";
import { Machine } from "./machine.js";
import type { Site } from "./problems.js";

interface Joined<N extends Names, M extends Names> {
  state: N["state"] | M["state"];
  trigger: N["trigger"] | M["trigger"];
  params: N["params"] & M["params"];
  tuning: N["tuning"] & M["tuning"];
  fields?: NonNullable<N["fields"]> & NonNullable<M["fields"]>;
  fieldValues?: NonNullable<N["fieldValues"]> & NonNullable<M["fieldValues"]>;
}

/**
 * A variant of a machine, which keeps the base's code and may add its own. The base is not changed.
 * ```ts
 * const coward = extend(guard, { id: "coward", any: ["inherited", { to: "flee", when: "hp < 30" }], states: { flee: {} } });
 * ```
 */
export function extend<
  N extends Names,
  BaseA extends string,
  BaseB extends string,
  S extends string = never,
  P extends Values = Record<never, never>,
  const T extends Triggers = [],
  U extends Values = Record<never, never>,
  A extends string = never,
  B extends string = never,
  BaseJ extends string = never,
  J extends string = never,
>(
  base: Machine<N, BaseA, BaseB, BaseJ>,
  patch: { id?: string } & Declaring<
    S,
    P,
    T,
    U,
    Joined<NoInfer<N>, Declared<S, P, T, U>>,
    BaseA | A,
    BaseB | B,
    BaseJ | J
  >,
  code?: Code<Joined<NoInfer<N>, Declared<S, P, T, U>>, A, B, J>,
): Machine<Joined<N, NamesOf<S, P, T, U>>, BaseA | A, BaseB | B, BaseJ | J>;
/** Merges two plain definitions, for `defineMachine` to check. */
export function extend(
  base: MachineDefinition & { warnings?: never },
  patch: Partial<MachineDefinition>,
): MachineDefinition;
export function extend(base: object, patch: object, given: object = {}): unknown {
  const code: Code = given;
  if (!(base instanceof Machine)) return mergeKeys(base, patch, mergeStateKey);
  return new Machine(mergeKeys(base.definition, patch, mergeStateKey) as MachineDefinition, {
    actions: { ...base.code.actions, ...code.actions },
    guards: { ...base.code.guards, ...code.guards },
    behaviours: { ...base.code.behaviours, ...code.behaviours },
    vocabulary: base.code.vocabulary,
    tasks: { ...base.code.tasks, ...code.tasks },
  });
}

const origins = new WeakMap<object, Map<Site[1], Site>>();

/** Maps a location in a merged definition to the base or patch in which it was written. */
export function originOf(site: Site): Site {
  const origin = origins.get(site[0])?.get(site[1]);
  return origin ? originOf(origin) : site;
}

interface Entry {
  value: unknown;
  site: Site;
}

function buildList(entries: Entry[], origin: object): unknown[] {
  const built = entries.map(({ value }) => value);
  origins.set(built, new Map<Site[1], Site>(entries.map(({ site }, index) => [index, site])).set(undefined, [origin]));
  return built;
}

type Merge = (key: string, old: unknown, value: unknown) => unknown;

function mergeKeys(base: object, patch: object, merge: Merge): object {
  const values = new Map<string, unknown>(Object.entries(base));
  const sites = new Map<Site[1], Site>([[undefined, [patch]]]);
  for (const key of values.keys()) sites.set(key, [base, key]);
  for (const [key, value] of Object.entries(patch)) {
    values.set(key, merge(key, values.get(key), value));
    sites.set(key, [patch, key]);
  }
  const built = Object.fromEntries(values);
  origins.set(built, sites);
  return built;
}

function mergeStateKey(key: string, old: unknown, value: unknown): unknown {
  if (key === "params" || key === "tuning" || key === "sync")
    return mergeMaps(old, value, (_name, _old, replacement) => replacement);
  if (key === "states" || key === "regions")
    return mergeMaps(old, value, (_name, oldChild, child) => mergeMaps(oldChild, child, mergeStateKey));
  if (key === "triggers") return mergeTriggers(old, value);
  return Array.isArray(value) ? inherit(old, value) : value;
}

/**
 * What is not a map is passed on as it is, for the checks at load to report. An empty state stays null, since JSON would
 * drop it if it were undefined.
 */
function mergeMaps(old: unknown, value: unknown, merge: Merge): unknown {
  return isRaw(value) ? mergeKeys(isRaw(old) ? old : {}, value, merge) : (value ?? old ?? null);
}

function itemsOf(list: unknown): Entry[] {
  return Array.isArray(list) ? list.flatMap((value, index) => ({ value, site: [list, index] })) : [];
}

function mergeTriggers(old: unknown, value: unknown): unknown {
  if (!Array.isArray(value)) return value ?? old;
  const nameOf = ({ value: item }: Entry) => (isRaw(item) ? Object.keys(item)[0] : item);
  const added = itemsOf(value).filter((entry) => entry.value !== "inherited");
  const replaced = new Set(added.map(nameOf));
  return buildList([...itemsOf(old).filter((entry) => !replaced.has(nameOf(entry))), ...added], value);
}

function inherit(old: unknown, list: unknown[]): unknown[] {
  // Only the first `inherited` is expanded, so that a chain of variants cannot grow exponentially. A second is an error.
  const at = list.indexOf("inherited");
  return buildList(
    itemsOf(list).flatMap((entry, index) => (index === at ? itemsOf(old) : entry)),
    list,
  );
}
