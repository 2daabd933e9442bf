import type { TransitionEvent, Value } from "../fsm/index.js";
import type { ListType, MapType, Outline, Verdict } from "../fsm/internal.js";
import type { SeekTarget, Timeline } from "./timeline.js";

/* Requests and replies beside the schema. Replies that hold users' names as keys go as JSON text, which keeps any name. */

export type TransitionId = NonNullable<TransitionEvent["transition"]>;

/** Pauses the room when a state is entered, or with `transition` when that one of the state's is taken. */
export interface Breakpoint {
  kind: string;
  /** Without it, any of the kind. */
  entity?: string;
  state: string;
  transition?: Omit<TransitionId, "state">;
}

/** Each word of `text` must match. `kind` and `state` are whole names. */
export interface Search {
  text: string;
  kind?: string;
  state?: string;
}

/** The part of a world that an admin's camera shows. */
export interface Camera {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A param of an entity, or a tuning value of a kind. */
export type Holder = { entity: string; name: string } | { kind: string; name: string };

/** Changes one entry of a list or a map, and leaves the others as they are by then. */
export interface EntryEdit {
  of: Holder;
  /** A map's key or a list's index. Without it, `value` is appended to a list. */
  key?: string;
  /** Without it, the entry is removed. */
  value?: Value;
  /** What a list had at that index. If it has something else now, the edit is refused. */
  was?: Value;
}

/** A page of a list or a map. */
export interface Entries {
  /** How many entries fit the filter, and which of those is the first here. */
  count: number;
  offset: number;
  rows: [key: string, value: Value][];
  /** Whom the refs in `rows` stand for. */
  referents: Referent[];
}

export type AdminRequest =
  | { op: "open" }
  | { op: "close" }
  | { op: "ping" }
  | { op: "select"; entity: string | null }
  | ({ op: "search" } & Search)
  | { op: "look"; camera: Camera }
  | { op: "tune"; kind: string; name: string; value: Value }
  | { op: "save"; kind: string }
  | { op: "set"; entity: string; param: string; value: Value }
  | { op: "fire"; entity: string; trigger: string; fields: Record<string, Value> }
  | { op: "entries"; of: Holder; filter: string; offset: number; limit: number }
  | ({ op: "entry" } & EntryEdit)
  | { op: "spawn"; kind: string; count: number; at?: { x: number; y: number } }
  | { op: "break"; breakpoint: Breakpoint; isOn: boolean }
  | { op: "seek"; to: SeekTarget }
  | { op: "pause" }
  | { op: "step" }
  | { op: "resume" };

/** What an admin may do in a room, beside looking. */
export interface Abilities {
  pause: boolean;
  /** Tune, set and fire. */
  edit: boolean;
  /** The kinds whose tuning can be written to their files. */
  save: string[];
  /** The kinds that can be added. */
  spawn: string[];
}

export interface AdminReply {
  error?: string;
  /** What was done, if the inspector cannot show the result. */
  notice?: string;
  /** In answer to `open`. */
  outlines?: { kind: string; outline: Outline; triggers: [name: string, fields: Field[]][] }[];
  abilities?: Abilities;
  /** What it takes to draw the room, if it is a game's. `info` is what its clients are told, and `start` where a player is. */
  game?: { info: unknown; hasMatch: boolean; path?: string; start?: { x: number; y: number }; sights: Sight[] };
  /** In answer to `search`. */
  found?: ListedKind[];
  /** In answer to `entries`. */
  entries?: Entries;
}

/** Whom a ref stands for. `entity` is absent if that one has left the room. */
export interface Referent {
  ref: number;
  entity?: string;
  /** What a player is called. */
  title?: string;
}

export interface TracedTransition {
  tick: number;
  from: string;
  /** Absent for a transition that has only `do`. `from` is then the state that lists it. */
  to?: string;
  reason: string;
  /** Absent for a `goto`. */
  transition?: TransitionId;
  /** The refs in its reason, as they were at the time. */
  refs?: [variable: string, Referent][];
}

/** A row of `/inspector/rooms`. */
export interface ListedRoom {
  id: string;
  name: string;
  clients: number;
  /** The name of its map, if it has one. */
  map?: string;
  /** The public address of its process, if that is another. */
  address?: string;
}

/** The first instances of a kind that match a search. */
export interface ListedKind {
  kind: string;
  /** `title` is what a player is called. `ref` is given if the search named it. */
  instances: { name: string; title?: string; ref?: number; states: string[]; frozen: boolean }[];
  hasMore: boolean;
}

export interface RoomStatus {
  tick: number;
  paused: boolean;
  /** Goes up when the machines change. */
  revision: number;
}

/** An event of a room's stream at `/inspector`. The first has no inspection. */
export interface RoomEvent {
  /** Names this stream in requests. */
  viewer: string;
  inspection?: Inspection;
}

export interface Traits {
  /** The value is in seconds. */
  isTime?: boolean;
  /** The room itself sets it. */
  isReadOnly?: boolean;
  /** In place of a value that JSON cannot hold, such as Infinity. */
  text?: string;
  /** The value is a ref. */
  referent?: Referent;
  /**
   * It is a list or a map, and the value is only the start of it, as text. Its entries are asked for when `version`
   * changes. `refSlots` are those that hold refs, without the name.
   */
  collection?: { type: ListType | MapType; size: number; version: number; refSlots: string[] };
}

export type Field = [name: string, value: Value, traits?: Traits];

export interface InspectedEntity {
  id: string;
  title?: string;
  ref?: number;
  kind: string;
  active: string[];
  params: Field[];
  /** What the next step would do with each transition out of the active states, in the order tried. At most 200. */
  whyNot: Verdict[];
  fault?: string;
  /** Where it is, if it has a body. */
  place?: { x: number; y: number };
  way?: Way;
  /** Whether it looks for targets or has a field of view, so that its kind's range means something. */
  watches?: boolean;
}

/** Where a body means to go, by its feet. */
export interface Way {
  /** The points that it will go straight to, in order. */
  turns: { x: number; y: number }[];
  /** Its destination, if the way there is not planned yet or there is none. */
  beyond?: { x: number; y: number };
}

/** How far a kind notices enemies, and within how many degrees if not all round. */
export interface Sight {
  kind: string;
  range: number;
  fieldOfView?: number;
}

/** Sent about ten times a second to whoever has opened the inspector. */
export interface Inspection extends RoomStatus {
  tickMs: number;
  /** What is wrong with the files as they were last saved. */
  problems: string[];
  /** What the last reload warned of or left to new rooms, and the limits that machines have lately met. */
  warnings: string[];
  kinds: { kind: string; tuning: Field[]; count: number; faulted: number; states: [string, number][] }[];
  entity?: InspectedEntity;
  /** The selected entity's transitions since the last inspection. */
  transitions: TracedTransition[];
  /** Set after a seek in a recording: `transitions` replaces all that were sent before. */
  restartsLog?: boolean;
  timeline?: Timeline;
  breakpoints: Breakpoint[];
  /** The breakpoint that the room is paused at, the entity that hit it, and that entity's transitions in the tick. */
  stoppedAt?: { breakpoint: Breakpoint; entity: string; tick: number; transitions: TracedTransition[] };
  /** What the camera shows, as a client's `Scene`. */
  scene?: unknown;
}
