import { type Code, DefinitionError, type Machine, type MachineDefinition } from "../../fsm/index.js";
import { quote } from "../../fsm/internal.js";
import { defineWorldMachine, type GameOutline } from "../../world/internal.js";
import type { CodeOutline } from "../connection/game-info.js";

/** A player's machine as a client runs it, or else the first thing that it lacks, such as `guard "isRich"`. */
export function definePredicted(
  definition: MachineDefinition,
  { skipped, tasks, sharedActions }: CodeOutline,
  shared: Code = {},
  outline?: GameOutline,
): { machine: Machine } | { lacks: string } {
  // A built-in action of the same name would otherwise hide that a shared one is missing.
  const absent = sharedActions.find((name) => !Object.hasOwn(shared.actions ?? {}, name));
  if (absent !== undefined) return { lacks: `action ${quote(absent)}` };

  const skip = () => {};
  const standIns = skipped.map(({ name, takes }) => [name, takes ? { takes, run: skip } : skip]);
  const code: Code = {
    actions: { ...shared.actions, ...Object.fromEntries(standIns) },
    guards: shared.guards,
    behaviours: shared.behaviours,
    tasks: Object.fromEntries(tasks.map((name) => [name, async () => {}])),
  };
  try {
    return { machine: defineWorldMachine(definition, code, outline) };
  } catch (error) {
    if (!(error instanceof DefinitionError)) throw error;
    return { lacks: error.problems[0].message.replace(/^Unknown |\.$/g, "") };
  }
}
