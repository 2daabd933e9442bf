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

/** A row of `/inspector/rooms`. */
export interface ListedRoom {
  id: string;
  name: string;
  clients: number;
}

/** The first instances of a kind that fit a search. */
export interface ListedKind {
  kind: string;
  instances: { name: string; states: string[]; frozen: boolean }[];
  hasMore: boolean;
}

/** What an inspector shows of a room as a whole. A game has it in its state. */
export interface RoomStatus {
  tick: number;
  paused: boolean;
  /** Goes up when the machines change. */
  revision: number;
}

/** An event of a room's stream at `/inspector`. The first has no inspection. */
export interface RoomEvent extends RoomStatus {
  /** Names this stream in requests. */
  viewer: string;
  canPause: boolean;
  inspection?: Inspection;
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
