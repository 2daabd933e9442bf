import type { Context } from "./context.js";
import { INVOKE_KEYS, isRaw } from "./grammar.js";
import type { Invoke } from "./model.js";
import { Mistake, unknownName } from "./problems.js";

export function compileInvoke(written: unknown, context: Context): Invoke {
  const keys = context.keys(isRaw(written) ? written : { task: written }, INVOKE_KEYS);
  if (keys.task === undefined) throw new Mistake("This invoke names no task.", "Write invoke: { task: <name> }.");
  const name = keys.task as string;
  const task = context.tasks.get(name);
  if (!task) throw unknownName("task", name, context.tasks.keys(), "Register it under tasks.");
  // A task is given every param, so all count as used.
  for (const param of context.model.params.values()) context.used.add(param);

  // A machine that does not care how the task ends need not declare the default triggers.
  const trigger = (key: "done" | "error") =>
    keys[key] === undefined && !context.model.triggers.has(key) ? undefined : context.trigger(keys[key] ?? key);
  return { name, task, done: trigger("done"), error: trigger("error") };
}

/** Throws if an action, guard or behaviour returned a promise, since they must finish within their step. */
export function refusePromise<Result>(result: Result, what: string): Result {
  if (typeof result !== "object" || typeof (result as Partial<Promise<unknown>> | null)?.then !== "function")
    return result;
  // The fault reports the mistake. A later rejection must not also end the process.
  if (result instanceof Promise) result.catch(() => {});
  throw new TypeError(`${what} returned a promise. Move work that takes time into a task, and start it with invoke`);
}
