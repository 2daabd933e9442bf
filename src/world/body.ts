/*
 * One body is one row of 64 bytes. Speeds, ranges and indexes into the map are bounded, so they take 16 bits each and
 * come first. The other fields take 32, and the least used come last, so that a step mostly reads one cache line.
 */
const SHORT_FIELDS = ["vx", "vy", "facing", "distance", "spawn", "waypoint"];
const FIELDS = ["x", "y", "at", "next", "air", "goal", "targetX", "cell", "ref", "homeX", "homeY", "arcTicks", "callX"];

export const BODY_WORDS = SHORT_FIELDS.length / 2 + FIELDS.length;
export const NONE = -0x40000000;
/** The `spawn` of one that has none in the map. */
export const NO_SPAWN = -1;
/** The most spawns in a game, and points of a path that are used. */
export const MOST_INDEXED = 0x7fff;

/** A cursor over a table of bodies: its fields are those of the selected row. */
export class Body {
  declare ref: number;
  /** The middle of the feet, as of tick `at`. The x of a sleeping walker is out of date; see `Herd.xOf`. */
  declare x: number;
  declare y: number;
  declare at: number;
  /** Pixels a second. */
  declare vx: number;
  declare vy: number;
  declare facing: number;
  /** Ticks since it last stood on something, and since `vy` was last set. */
  declare air: number;
  declare arcTicks: number;
  /** The x that it is walking to, or NONE. */
  declare goal: number;
  /** An index into the game's spawns, or NO_SPAWN. */
  declare spawn: number;
  /** Where it respawns. */
  declare homeX: number;
  declare homeY: number;
  /** The next point of its path. */
  declare waypoint: number;
  /** Of the nearest player that it senses, or NONE. */
  declare targetX: number;
  declare distance: number;
  /** Where the last alert that it heard came from. */
  declare callX: number;
  /** Its list in the grid, or NONE; and the handle of the next in that list. */
  declare cell: number;
  declare next: number;

  table = new Int32Array(0);
  shorts = new Int16Array(0);
  /** The first word of the selected row. */
  start = 0;

  get capacity(): number {
    return this.table.length / BODY_WORDS;
  }

  reserve(capacity: number): void {
    if (capacity <= this.capacity) return;
    const table = new Int32Array(capacity * BODY_WORDS);
    table.set(this.table);
    this.table = table;
    this.shorts = new Int16Array(table.buffer);
  }

  select(id: number): this {
    this.start = id * BODY_WORDS;
    return this;
  }

  clear(): void {
    this.table.fill(0, this.start, this.start + BODY_WORDS);
  }

  save(): Int32Array {
    return this.table.slice(this.start, this.start + BODY_WORDS);
  }

  load(saved: Int32Array): void {
    this.table.set(saved, this.start);
  }

  /** Starts a new arc through the air. */
  launch(vy: number): void {
    this.vy = vy;
    this.arcTicks = 0;
  }
}

SHORT_FIELDS.forEach((name, offset) =>
  Object.defineProperty(Body.prototype, name, {
    get(this: Body) {
      return this.shorts[2 * this.start + offset];
    },
    set(this: Body, value: number) {
      this.shorts[2 * this.start + offset] = value;
    },
  }),
);

FIELDS.forEach((name, index) => {
  const offset = SHORT_FIELDS.length / 2 + index;
  Object.defineProperty(Body.prototype, name, {
    get(this: Body) {
      return this.table[this.start + offset];
    },
    set(this: Body, value: number) {
      this.table[this.start + offset] = value;
    },
  });
});
