import type { Value } from "../fsm/index.js";
import { Driver, type State } from "../fsm/internal.js";
import type { ListedKind, Search } from "../protocol/internal.js";
import type { NamedPopulation, Subject } from "./subject.js";

const MAX_LISTED = 50;

/**
 * The first instances of each kind that match. A word matches an instance's name or id, or part of its label or a state.
 * A word such as `bag=sword` matches a param that is that, or a list or a map that has it.
 * A search that is only a number, as in `12` or `#12`, also finds whoever has that ref.
 */
export function search(subject: Subject, { text, kind: onlyKind, state }: Search): ListedKind[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const kinds = [...subject.kinds()].filter(([kind]) => kind === (onlyKind ?? kind));
  const ref = Number(/^#?(\d+)$/.exec(text.trim())?.[1] ?? 0);
  const holder = ref > 0 ? subject.refs?.referent(ref).entity : undefined;
  const referent = holder === undefined ? undefined : subject.find(holder);
  return kinds.map(([kind, members]) => {
    const instances: ListedKind["instances"] = [];
    for (const member of members) {
      const { population, title } = member;
      const refId = referent?.population === population ? referent.id : undefined;
      for (const id of withFirst(refId, fitting(member, words, state))) {
        if (instances.length === MAX_LISTED) return { kind, instances, hasMore: true };
        instances.push({
          name: member.nameOf(id),
          title,
          ref: id === refId ? ref : undefined,
          states: population.states(id),
          frozen: population.faulted(id),
        });
      }
    }
    return { kind, instances, hasMore: false };
  });
}

function* withFirst(first: number | undefined, ids: Iterable<number>): Generator<number> {
  if (first !== undefined) yield first;
  for (const id of ids) if (id !== first) yield id;
}

function* fitting(member: NamedPopulation, words: string[], stateName: string | undefined): Generator<number> {
  const { population } = member;
  const driver = new Driver(population);
  const states = population.machine.model.states.filter(({ parent }) => parent);
  const label = member.label.toLowerCase();
  const tests = words.filter((word) => isTest(word) && !label.includes(word));
  const params = [...population.machine.model.params.values()];
  const wanted = tests.map((word) => {
    const at = word.indexOf("=");
    return { param: params.find(({ name }) => name.toLowerCase() === word.slice(0, at)), text: word.slice(at + 1) };
  });
  if (wanted.some(({ param }) => !param)) return;
  /** An instance must have the id, or be in one of the states, of each. */
  const needs: { id?: number; states: State[] }[] = words
    .filter((word) => !isTest(word) && !label.includes(word))
    .map((word) => ({
      id: idNamed(member, word),
      states: states.filter(({ name }) => name.toLowerCase().includes(word)),
    }));
  if (stateName !== undefined) needs.push({ states: states.filter(({ name }) => name === stateName) });

  const fits = (id: number) =>
    population.has(id) &&
    needs.every((need) => id === need.id || need.states.some((state) => driver.isActive(id, state))) &&
    wanted.every(({ param, text }) => holds(driver.valueOf(id, param!), text));
  // Only a search by state or param has to read every row.
  const byId = needs.find(({ states }) => states.length === 0);
  if (!byId) {
    for (let id = 0; id < driver.end; id++) if (fits(id)) yield id;
  } else if (byId.id !== undefined && fits(byId.id)) {
    yield byId.id;
  }
}

function isTest(word: string): boolean {
  return word.indexOf("=") > 0;
}

/** Whether a value is `text`, or has it as an element, a record's field or a map's key. */
function holds(value: Value, text: string): boolean {
  if (typeof value !== "object") return String(value).toLowerCase() === text;
  const parts: Value[] = Array.isArray(value) ? value : Object.keys(value);
  return parts
    .flatMap((part) => (typeof part === "object" ? Object.values(part) : part))
    .some((part) => holds(part, text));
}

/** The id in a word such as `12` or `guard-12`. */
function idNamed(member: NamedPopulation, word: string): number | undefined {
  const digits = /(?<!\d)\d+$/.exec(word)?.[0];
  if (digits === undefined) return undefined;
  const id = Number(digits);
  const name = member.nameOf(id).toLowerCase();
  return name === word || (digits === word && name.endsWith(word)) ? id : undefined;
}
