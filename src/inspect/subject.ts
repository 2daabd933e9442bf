import type { Population, Value } from "../fsm/index.js";
import type { AdminRequest } from "../protocol/internal.js";

export type Edit = Extract<AdminRequest, { op: "tune" | "set" | "spawn" }>;

export interface Instance {
  /** Once false, it stays false, even if another gets its name. */
  readonly exists: boolean;
  kind: string;
  population: Population;
  id: number;
  params(): [name: string, value: Value][];
  /** Called when nobody looks at it any more. */
  release?(): void;
}

/** What an inspector looks at: any populations, whose instances have names. */
export interface Subject {
  /** The room's. A population may be on a clock of its own. */
  tick(): number;
  /** The populations of each kind. The first of each gives its machine and its tuning. */
  kinds(): Map<string, Population[]>;
  find(name: string): Instance | undefined;
  /** Why an instance is frozen, if that is known. */
  faultOf(name: string): string | undefined;
  /** Throws, with the cause, to refuse it. */
  edit(edit: Edit, admin: string): void;
}
