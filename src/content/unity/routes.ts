import { isIdentifier, LIMITS } from "../../fsm/internal.js";
import { refuse } from "./asset.js";
import {
  type Condition,
  type Gate,
  type Group,
  isGate,
  type Parameter,
  type State,
  type Transition,
  triggersOf,
} from "./model.js";
import type { NameTable } from "./names.js";

/** More would not fit in a machine's file. */
const MAX_TRANSITIONS = 10_000;

/** A transition as it is written. */
export interface Route {
  to?: string;
  on?: string;
  after?: string;
  when?: string;
  reenter?: true;
  do?: object[];
}

/** An instant state that stands for an Entry or Exit node with a choice to make. */
export interface Junction {
  name: string;
  group: Group;
  transitions: Route[];
}

/**
 * Writes transitions, and the junctions that they lead through. In Unity, an Entry or Exit node still sees a trigger
 * that the transition into it has consumed. A machine does not, so such a transition leads to a copy of the junction
 * without the tests of that trigger.
 */
export class Routes {
  readonly junctions: Junction[] = [];
  private readonly byGate = new Map<Gate, { triggers: Parameter[]; junctions: Map<string, string> }>();
  private count = 0;

  constructor(
    private readonly file: string,
    private readonly names: NameTable,
    /** The triggers that are written as boolean params. */
    private readonly flags: Set<Parameter>,
  ) {}

  /** `used` are the triggers that have been used on the way to it. */
  write(transition: Transition, used: Parameter[] = []): Route {
    if (++this.count > MAX_TRANSITIONS || this.junctions.length > LIMITS.states)
      refuse({ file: this.file }, "The machine would have too many transitions for one file.", "Split the controller.");
    const { names, flags } = this;
    const triggers = triggersOf(transition).filter((trigger) => !used.includes(trigger));
    const on = triggers.find((trigger) => !flags.has(trigger));
    const tests = transition.conditions.filter(({ parameter }) => parameter !== on && !used.includes(parameter));
    const cleared = triggers.filter((trigger) => trigger !== on).map((flag) => [names.of(flag), false] as const);
    return {
      to: this.resolve(transition.to, [...used, ...triggers]),
      on: on && names.of(on),
      after: undefined,
      when: tests.map((condition) => this.testOf(condition)).join(" and ") || undefined,
      reenter: undefined,
      do: cleared.length > 0 ? [{ set: new Map(cleared) }] : undefined,
    };
  }

  /** The name of the state or junction that going to `node` enters. A gate with no choice is passed through. */
  private resolve(node: State | Gate, used: Parameter[]): string {
    const isCertain = ({ conditions }: Transition) => conditions.every(({ parameter }) => used.includes(parameter));
    const passed = new Set<Gate>();
    while (isGate(node) && isCertain(node.branches[0]) && !passed.has(node)) {
      passed.add(node);
      node = node.branches[0].to;
    }
    if (!isGate(node)) return this.names.of(node);

    if (!this.byGate.has(node)) this.byGate.set(node, { triggers: triggersFrom(node), junctions: new Map() });
    const { triggers, junctions } = this.byGate.get(node)!;
    const seen = triggers.filter((trigger) => used.includes(trigger));
    const suffix = seen.length > 0 ? ` on ${seen.map((trigger) => this.names.of(trigger)).join(" and ")}` : "";
    if (!junctions.has(suffix)) {
      const { group, side, branches } = node;
      const name = this.names.newState(`${this.names.of(group)} ${side}${suffix}`);
      const junction: Junction = { name, group, transitions: [] };
      junctions.set(suffix, name);
      this.junctions.push(junction);
      for (const branch of branches.slice(0, branches.findIndex(isCertain) + 1))
        junction.transitions.push(this.write(branch, seen));
    }
    return junctions.get(suffix)!;
  }

  private testOf({ parameter, test, threshold }: Condition): string {
    const name = this.names.of(parameter);
    if (test === "if") return name;
    return test === "ifNot" ? `not ${name}` : `${name} ${test} ${threshold}`;
  }
}

export function unlessIn(state: string, when: string | undefined): string {
  const test = `not in(${isIdentifier(state) ? state : `"${state}"`})`;
  return when === undefined ? test : `${when} and ${test}`;
}

/** The triggers that this gate tests, or any that it leads to. */
function triggersFrom(start: Gate): Parameter[] {
  const gates = new Set([start]);
  // A Set's iterator also visits what is added on the way.
  for (const { branches } of gates) for (const { to } of branches) if (isGate(to)) gates.add(to);
  return [...new Set([...gates].flatMap(({ branches }) => branches.flatMap(triggersOf)))];
}
