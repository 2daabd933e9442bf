import type { Machine } from "../../fsm/index.js";
import { isRaw } from "../../fsm/internal.js";
import type { Refs } from "../../inspect/index.js";
import type { WorldView } from "../../world/internal.js";

const SENSES = ["ref", "spawner", "target"];
/** A blow's `effect` has the fields of `hit` and a command has `player`, so these count in any trigger. */
const FIELDS = /\.(source|victim|other|player)$/;

const holders = new WeakMap<Machine, Set<string>>();

/** The refs of a world, for an inspector to name. */
export function refsOf(worldOf: () => WorldView): Refs {
  return {
    paramsOf(machine) {
      if (!holders.has(machine)) holders.set(machine, paramsWithRefs(machine));
      return holders.get(machine)!;
    },
    referent(ref) {
      const entity = Number.isInteger(ref) ? worldOf().byRef(ref) : undefined;
      if (!entity) return { ref };
      return { ref, entity: entity.name, title: entity.title === entity.name ? undefined : entity.title };
    },
  };
}

/** Those that the world fills with refs, and those that a `set` copies one of them into. */
function paramsWithRefs({ model, definition }: Machine): Set<string> {
  const names = new Set([...model.params.keys()].filter((name) => SENSES.includes(name) || FIELDS.test(name)));
  const assignments = assignmentsIn(definition);
  // The loop also visits the names that it adds.
  for (const name of names) for (const [param, value] of assignments) if (value === name) names.add(param);
  return names;
}

function assignmentsIn(part: unknown): [param: string, value: unknown][] {
  if (typeof part !== "object" || part === null) return [];
  const own = "set" in part && isRaw(part.set) ? Object.entries(part.set) : [];
  return [...own, ...Object.values(part).flatMap(assignmentsIn)];
}
