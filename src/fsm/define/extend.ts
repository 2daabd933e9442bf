import type { Code, Declared, Declaring, MachineDefinition, Names, NamesOf, Triggers, Values } from "../types.js";
import { isRaw, type Raw } from "./grammar.js";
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
  if (!(base instanceof Machine)) return mergeState(base as Raw, patch as Raw);
  return new Machine(mergeState(base.definition as unknown as Raw, patch as Raw) as unknown as MachineDefinition, {
    actions: { ...base.code.actions, ...code.actions },
    guards: { ...base.code.guards, ...code.guards },
    behaviours: { ...base.code.behaviours, ...code.behaviours },
    input: base.code.input,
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

function entriesOf(container: object): [string, Entry][] {
  const list = Array.isArray(container);
  return Object.entries(container).map(([key, value]) => [key, { value, site: [container, list ? Number(key) : key] }]);
}

function buildObject(entries: Map<string, Entry>, origin: object): Raw {
  const built = Object.fromEntries([...entries].map(([key, { value }]) => [key, value]));
  const sites = new Map<Site[1], Site>([...entries].map(([key, { site }]) => [key, site]));
  origins.set(built, sites.set(undefined, [origin]));
  return built;
}

function buildList(entries: Entry[], origin: object): unknown[] {
  const built = entries.map(({ value }) => value);
  origins.set(built, new Map<Site[1], Site>(entries.map(({ site }, index) => [index, site])).set(undefined, [origin]));
  return built;
}

function mergeKeys(base: Raw, patch: Raw, merge: (key: string, old: unknown, value: unknown) => unknown): Raw {
  const entries = new Map(entriesOf(base));
  for (const [key, { value, site }] of entriesOf(patch)) {
    entries.set(key, { value: merge(key, entries.get(key)?.value, value), site });
  }
  return buildObject(entries, patch);
}

function mergeState(base: Raw, patch: Raw): Raw {
  return mergeKeys(base, patch, (key, old, value) => {
    if (key === "params" || key === "tuning" || key === "sync")
      return mergeMaps(old, value, (_name, _old, replacement) => replacement);
    if (key === "states" || key === "regions") return mergeMaps(old, value, mergeChild);
    if (key === "triggers") return mergeTriggers(old, value);
    return Array.isArray(value) ? inherit(old, value) : value;
  });
}

function mergeChild(_name: string, old: unknown, value: unknown): unknown {
  return isRaw(value) ? mergeState(isRaw(old) ? old : {}, value) : (value ?? old);
}

/** What is not a map is passed on as it is, for the checks at load to report. */
function mergeMaps(old: unknown, value: unknown, merge: Parameters<typeof mergeKeys>[2]): unknown {
  return isRaw(value) ? mergeKeys(isRaw(old) ? old : {}, value, merge) : (value ?? old);
}

function itemsOf(list: unknown): Entry[] {
  return Array.isArray(list) ? entriesOf(list).map(([, entry]) => entry) : [];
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
