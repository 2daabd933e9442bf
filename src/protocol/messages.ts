import type { Value } from "../fsm/index.js";
import type { Outline } from "../fsm/internal.js";

/* Requests and replies beside the schema. Replies that hold users' names as keys go as JSON text, which keeps any name. */

export type AdminRequest =
  | { op: "open" }
  | { op: "close" }
  | { op: "select"; entity: string | null }
  | { op: "tune"; kind: string; name: string; value: Value }
  | { op: "set"; entity: string; param: string; value: Value }
  | { op: "spawn"; kind: string; count: number }
  | { op: "pause" }
  | { op: "step" }
  | { op: "resume" };

export interface AdminReply {
  error?: string;
  /** In answer to `open`. */
  outlines?: { kind: string; outline: Outline }[];
}

export interface TracedTransition {
  tick: number;
  from: string;
  to: string;
  reason: string;
}

/** Sent with each patch to a client that has opened the inspector. */
export interface Inspection {
  tickMs: number;
  /** What is wrong with the files as they were last saved. */
  problems: string[];
  kinds: { kind: string; tuning: [string, Value][]; count: number; faulted: number; states: [string, number][] }[];
  entity?: { id: string; kind: string; active: string[]; params: [string, Value][]; fault?: string };
  /** Of that entity, since the last inspection. */
  transitions: TracedTransition[];
}
