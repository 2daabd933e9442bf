import type { Referent, TracedTransition } from "./messages.js";

export function describeTransition({ from, to, reason }: Omit<TracedTransition, "tick">): string {
  return `${from} ${to === undefined ? "(do)" : `-> ${to}`}: ${reason}`;
}

export function describeReferent({ ref, entity, title }: Referent): string {
  return title ?? entity ?? `#${ref}, which has left the room`;
}
