import type { Code } from "../../fsm/index.js";
import { someNode, type Transition, type Use } from "../../fsm/internal.js";
import type { LoadedKind } from "../room/kinds.js";
import type { Sources } from "../source/sources.js";

/** Doing these twice is not the same as doing them once. */
const ADDING_UP = ["send", "spawn", "shoot", "strike", "hurt", "alert", "exchange", "reset", "add"];
/** After one of these the state may be over. */
const ENDING = ["despawn", "close", "goto", "fire"];

/** Warns of `{ after, do }`, which reads as "once, after that time", but holds in every tick from then on. */
export function checkRepeats({ machine }: LoadedKind, code: Code | undefined, sources: Sources): void {
  for (const transition of machine.model.states.flatMap((state) => [...state.any, ...state.transitions])) {
    const { kind, timer, trigger, cooldown, condition, uses, site } = transition;
    if (kind !== "stay" || !timer || trigger || cooldown || condition) continue;
    // A time in a param can be put off by each run.
    if (machine.model.params.has(timer.text)) continue;
    const actions = writtenActions(transition).map(nameOf);
    const mayEnd = (name: string | undefined) =>
      !name || ENDING.includes(name) || Object.hasOwn(code?.actions ?? {}, name);
    if (actions.some(mayEnd) || !(actions.some((name) => ADDING_UP.includes(name!)) || uses.some(readsWhatItSets)))
      continue;
    sources.warn(
      sources.locationOf(site),
      `After ${timer.text} this runs in every tick, since it leads to no state.`,
      `To run it once, give it a to. To repeat it, add cooldown: ${timer.text}.`,
    );
  }
}

/** A transition's `do`, as it is in the definition. */
export function writtenActions({ site: [list, index] }: Transition): unknown[] {
  return (list as { do?: unknown[] }[])[index as number].do ?? [];
}

/** Undefined for a function. */
function nameOf(action: unknown): string | undefined {
  return typeof action === "string" ? action : Object.keys(action as object)[0];
}

function readsWhatItSets({ node, change }: Use): boolean {
  const target = change?.action === "set" && change.target.kind === "variable" ? change.target.variable : undefined;
  return someNode(node, (part) => part.kind === "variable" && part.variable === target);
}
