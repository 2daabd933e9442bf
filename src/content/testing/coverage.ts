import type { Machine, Population } from "../../fsm/index.js";
import { Driver, quote, type Site, type Transition } from "../../fsm/internal.js";
import type { SourceLocation, Sources } from "../source/sources.js";

interface Reached {
  machine: Machine;
  states: Set<string>;
  transitions: Set<string>;
}

export interface MachineCoverage {
  id: string;
  states: { reached: number; all: number };
  transitions: { reached: number; all: number };
  missed: (Partial<SourceLocation> & { what: string })[];
}

function keyOf({ source, list, index }: Transition): string {
  return `${source.index} ${list} ${index}`;
}

export function describeMissed({ source, target, kind, trigger, condition }: Transition): string {
  const needs = [trigger && ` on ${trigger.name}`, condition && ` when ${condition.text}`].filter(Boolean).join("");
  const way = target ? `to ${quote(target.name)}` : `(${kind === "stay" ? "do" : kind})`;
  return `transition of ${quote(source.name)} ${way}${needs}`;
}

/** Which states and transitions the cases of a test run have reached. */
export class Coverage {
  /** Keyed by the definition's JSON, since each case loads its machine anew. */
  private readonly machines = new Map<string, Reached>();

  watch(population: Population): void {
    const { machine } = population;
    const key = JSON.stringify(machine.definition);
    const reached = this.machines.get(key) ?? { machine, states: new Set(), transitions: new Set() };
    this.machines.set(key, reached);
    const driver = new Driver(population);
    driver.onTake((_id, transition) => reached.transitions.add(keyOf(transition)));
    driver.onMove((id) => driver.activeStates(id).forEach(({ name }) => reached.states.add(name)));
  }

  report(sources: Sources): MachineCoverage[] {
    return [...this.machines.values()].map((reached) => {
      const { id, model } = reached.machine;
      const states = model.states.slice(1);
      const transitions = model.states.flatMap((state) => [...state.any, ...state.transitions]);
      const missedStates = states.filter(({ name }) => !reached.states.has(name));
      const missedTransitions = transitions.filter((transition) => !reached.transitions.has(keyOf(transition)));
      const miss = (site: Site, what: string) => ({ ...sources.locationOf(site), what });
      return {
        id,
        states: { reached: states.length - missedStates.length, all: states.length },
        transitions: { reached: transitions.length - missedTransitions.length, all: transitions.length },
        missed: [
          ...missedStates.map(({ site, name }) => miss(site, `state ${quote(name)}`)),
          ...missedTransitions.map((transition) => miss(transition.site, describeMissed(transition))),
        ],
      };
    });
  }
}
