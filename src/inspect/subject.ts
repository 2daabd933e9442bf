import type { Machine, Population, Value } from "../fsm/index.js";
import type {
  Abilities,
  AdminReply,
  AdminRequest,
  Camera,
  Inspection,
  InspectedEntity,
  Referent,
} from "../protocol/internal.js";

/** A request that changes a room. */
export type Edit = Extract<AdminRequest, { op: "tune" | "set" | "fire" | "spawn" }>;

/** One instance that an admin has selected. */
export interface Instance {
  /** Once false, it stays false, even if another gets its name. */
  readonly exists: boolean;
  /** In a recording it exists again after a seek, and then has another population. */
  mayReturn?: boolean;
  kind: string;
  /** What a player is called. */
  title?: string;
  ref?: number;
  population: Population;
  id: number;
  params(): [name: string, value: Value][];
  /** Whether the room keeps this param up to date, so that an edit would not last. */
  isSense?(param: string): boolean;
  place?(): { x: number; y: number } | undefined;
  intent?(): Pick<InspectedEntity, "way" | "watches">;
  /** Called when nobody looks at it any more. */
  release?(): void;
}

/** A population, and what its instances are called. */
export interface NamedPopulation {
  population: Population;
  nameOf(id: number): string;
  /** What a player is called. */
  title?: string;
  /** A search that matches this finds all its instances. */
  label: string;
}

/** How a world's machines name its entities by number. */
export interface Refs {
  /** The slots of a machine's values that hold refs, such as `turn`, `hit.source` or `threat{}`. */
  slotsOf(machine: Machine): ReadonlySet<string>;
  referent(ref: number): Referent;
}

/** What an inspector looks at: any populations, whose instances have names. */
export interface Subject {
  /** The room's tick. A population may be on a clock of its own. */
  tick(): number;
  status(): Pick<Inspection, "revision" | "tickMs" | "problems" | "warnings">;
  abilities(): Abilities;
  /** The populations of each kind. The first gives the kind's machine and tuning. */
  kinds(): Map<string, NamedPopulation[]>;
  find(name: string): Instance | undefined;
  refs?: Refs;
  /** Why an instance is frozen, if that is known. */
  faultOf?(name: string): string | undefined;
  /** Throws, with the cause, to refuse it. */
  edit(edit: Edit, admin: string): void;
  /** Writes a kind's tuning to its file, and says what was written. */
  save?(kind: string): Promise<string>;
  game?(): AdminReply["game"];
  scene?(camera: Camera): unknown;
}
