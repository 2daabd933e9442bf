/** A tick, the one before this, or that of the selected entity's previous or next transition. */
export type SeekTarget = number | "back" | "previous" | "next";

/** Where the selected entity's transitions are in a recording. */
export interface Marks {
  /** Their ticks, leaving out those too close together to be drawn. */
  ticks: number[];
  count: number;
  /** The nearest before and after the tick on show. */
  previous?: number;
  next?: number;
  /** From 0 to 1, while they are still being found. */
  progress?: number;
}

/** The recording that an inspector shows in place of a room. */
export interface Timeline {
  name: string;
  tickRate: number;
  first: number;
  /** The last tick, or the last one found so far while it is being indexed. */
  last: number;
  /** From 0 to 1, while it is being indexed. */
  progress?: number;
  /** The first tick whose hash is not the recorded one. */
  differsAt?: number;
  /** Why it ends before its room did. */
  cutShort?: string;
  marks?: Marks;
}
