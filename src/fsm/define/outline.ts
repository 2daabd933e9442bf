import type { Machine } from "./machine.js";
import type { State, Transition } from "./model.js";

export interface Edge {
  /** Absent where the destination is only known at run time, or there is none. */
  to?: string;
  label: string;
  kind: Transition["kind"];
  /** Listed in `any`: tried before everything inside the state. */
  priority: boolean;
  /** Its transition's position in its list. A weighted draw has an edge for each target, all with one index. */
  index: number;
}

/** A machine's shape as plain data, for drawing. */
export interface Outline {
  name: string;
  parallel: boolean;
  instant: boolean;
  initial?: string;
  /** The task that it invokes. */
  task?: string;
  edges: Edge[];
  children: Outline[];
}

export function outline(machine: Machine): Outline {
  return outlineOf(machine.model.states[0]);
}

function outlineOf({ name, parallel, instant, initial, invoke, outgoing, children }: State): Outline {
  return {
    name,
    parallel,
    instant,
    initial: initial?.name,
    task: invoke?.name,
    edges: outgoing.flatMap(edgesOf),
    children: children.map(outlineOf),
  };
}

function edgesOf(transition: Transition): Edge[] {
  const { kind, list, index, trigger, timer, cooldown, condition, target, weights, history } = transition;
  const verb = { to: "", weights: "draw", best: "best", push: "push", pop: "pop", revert: "revert", stay: "do" }[kind];
  const needs = [
    trigger && `on ${trigger.name}`,
    timer && `after ${timer.text}`,
    condition?.text,
    cooldown && `cooldown ${cooldown.timer.text}`,
  ];
  const label = [...needs, verb, history !== "none" && `${history} history`].filter(Boolean).join(", ");
  const targets = weights.length > 0 ? weights.map(({ state }) => state) : [target];
  return targets.map((state) => ({ to: state?.name, label, kind, priority: list === "any", index }));
}
