import { Driver, type State } from "../fsm/internal.js";
import type { ListedKind, Search } from "../protocol/internal.js";
import type { NamedPopulation, Subject } from "./subject.js";

const MAX_LISTED = 50;

/** The first instances of each kind that match. A word matches an instance's name or id, or part of its label or a state. */
export function search(subject: Subject, { text, kind: onlyKind, state }: Search): ListedKind[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const kinds = [...subject.kinds()].filter(([kind]) => kind === (onlyKind ?? kind));
  return kinds.map(([kind, members]) => {
    const instances: ListedKind["instances"] = [];
    for (const member of members) {
      const { population, title } = member;
      for (const id of fitting(member, words, state)) {
        if (instances.length === MAX_LISTED) return { kind, instances, hasMore: true };
        instances.push({
          name: member.nameOf(id),
          title,
          states: population.states(id),
          frozen: population.faulted(id),
        });
      }
    }
    return { kind, instances, hasMore: false };
  });
}

function* fitting(member: NamedPopulation, words: string[], stateName: string | undefined): Generator<number> {
  const { population } = member;
  const driver = new Driver(population);
  const states = population.machine.model.states.filter(({ parent }) => parent);
  const label = member.label.toLowerCase();
  /** An instance must have the id, or be in one of the states, of each. */
  const needs: { id?: number; states: State[] }[] = words
    .filter((word) => !label.includes(word))
    .map((word) => ({
      id: idNamed(member, word),
      states: states.filter(({ name }) => name.toLowerCase().includes(word)),
    }));
  if (stateName !== undefined) needs.push({ states: states.filter(({ name }) => name === stateName) });

  const fits = (id: number) =>
    population.has(id) &&
    needs.every((need) => id === need.id || need.states.some((state) => driver.isActive(id, state)));
  // Only a search by state has to read every row.
  const byId = needs.find(({ states }) => states.length === 0);
  if (!byId) {
    for (let id = 0; id < driver.end; id++) if (fits(id)) yield id;
  } else if (byId.id !== undefined && fits(byId.id)) {
    yield byId.id;
  }
}

/** The id in a word such as `12` or `guard-12`. */
function idNamed(member: NamedPopulation, word: string): number | undefined {
  const digits = /(?<!\d)\d+$/.exec(word)?.[0];
  if (digits === undefined) return undefined;
  const id = Number(digits);
  const name = member.nameOf(id).toLowerCase();
  return name === word || (digits === word && name.endsWith(word)) ? id : undefined;
}
