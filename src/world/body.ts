/*
 * One body is one row of 64 bytes. Flags take 8 bits. Speeds, ranges and indexes into the map are bounded, so they take
 * 16. The other fields take 32. What most kinds never use is outside the row, in a column that takes no memory until one
 * of its values is other than 0.
 */
const BYTE_FIELDS = ["facing", "watched"];
const SHORT_FIELDS = ["vx", "vy", "distance", "spawn", "waypoint"];
const FIELDS = [
  "x",
  "y",
  "at",
  "air",
  "goalX",
  "targetX",
  "ref",
  "cell",
  "next",
  "previous",
  "homeX",
  "homeY",
  "target",
];
const RARE_FIELDS = [
  "arcTicks",
  "goalY",
  "targetDy",
  "callDx",
  "callDy",
  "spawner",
  "keptTarget",
  "team",
  "blocking",
  "heading",
  "aim",
  "following",
];

const FIRST_SHORT = BYTE_FIELDS.length / 2;
const FIRST_WORD = (FIRST_SHORT + SHORT_FIELDS.length) / 2;
const ROW_WORDS = FIRST_WORD + FIELDS.length;
export const SAVED_BODY_WORDS = ROW_WORDS + RARE_FIELDS.length;
export const NONE = -0x40000000;
/** The `spawn` of one that has none in the map. */
export const NO_SPAWN = -1;
/** The most spawns in a game, and points of a path that are used. */
export const MOST_INDEXED = 0x7fff;

/**
 * Saved bodies have the fields of `Body`, as signed whole numbers. Their names and meanings are part of the saved format,
 * so `loadAll` must translate one that is renamed, merged or counted in another way.
 */
export interface BodyLegend {
  rowBytes: number;
  /** Those in the row, each with its width and its place in units of that width. The others are columns. */
  fields: [name: string, bytes: 1 | 2 | 4, at: number][];
  /** The `goalX` of one that is going nowhere. */
  noGoal: number;
}

export interface SavedBodies {
  rows: Int32Array;
  /** By name, the rare fields that are in use. */
  columns: Record<string, Int32Array | undefined>;
}

/** These are not part of the game, and are worked out again after a restore. */
const UNSAVED_FIELDS = ["watched", "cell", "next", "previous"];

export const BODY_LEGEND: BodyLegend = {
  rowBytes: 4 * ROW_WORDS,
  fields: [
    ...BYTE_FIELDS.map((name, index) => [name, 1, index]),
    ...SHORT_FIELDS.map((name, index) => [name, 2, FIRST_SHORT + index]),
    ...FIELDS.map((name, index) => [name, 4, FIRST_WORD + index]),
  ].filter(([name]) => !UNSAVED_FIELDS.includes(name as string)) as BodyLegend["fields"],
  noGoal: NONE,
};

/** A cursor over a table of bodies: its fields are those of the selected row. */
export class Body {
  declare ref: number;
  /** The middle of the feet, as of tick `at`. A sleeper's is out of date; see `Herd.xOf` and `yOf`. */
  declare x: number;
  declare y: number;
  declare at: number;
  /** Pixels a second. */
  declare vx: number;
  declare vy: number;
  declare facing: number;
  /** 1 while its steps are reported. It has no effect on the game. */
  declare watched: number;
  /** Ticks since it last stood on something, and since `vy` was last set. */
  declare air: number;
  declare arcTicks: number;
  /** Where it is going. `goalX` is NONE if nowhere. */
  declare goalX: number;
  declare goalY: number;
  /** An index into the game's spawns, or NO_SPAWN. */
  declare spawn: number;
  /** Where it respawns. */
  declare homeX: number;
  declare homeY: number;
  /** The next point of its path. */
  declare waypoint: number;
  /** The ref of its target, or 0; and where that was as this tick began. */
  declare target: number;
  declare targetX: number;
  declare targetDy: number;
  declare distance: number;
  /** Where the last alert that it heard came from, measured from home. */
  declare callDx: number;
  declare callDy: number;
  /** The target that `setTarget` gave it, or 0. */
  declare keptTarget: number;
  /** The ref of whoever spawned it, or 0. */
  declare spawner: number;
  /** One more than its team, or 0 for that of its kind. */
  declare team: number;
  /** 1 while it is a wall, or will be at the end of this tick. */
  declare blocking: number;
  /** Seen from above, the angle that is ahead. */
  declare heading: number;
  /** The angle that a player aims at. */
  declare aim: number;
  /** 1 while its goal is only the next point of a way round walls. */
  declare following: number;
  /** Its list in the grid, or NONE; and the handles of its neighbours in that list. */
  declare cell: number;
  declare next: number;
  declare previous: number;

  table = new Int32Array(0);
  shorts = new Int16Array(0);
  bytes = new Int8Array(0);
  columns: (Int32Array | undefined)[] = RARE_FIELDS.map(() => undefined);
  /** The first word of the selected row. */
  start = 0;

  get id(): number {
    return this.start / ROW_WORDS;
  }

  get capacity(): number {
    return this.table.length / ROW_WORDS;
  }

  reserve(capacity: number): void {
    if (capacity <= this.capacity) return;
    this.table = grown(this.table, capacity * ROW_WORDS);
    this.shorts = new Int16Array(this.table.buffer);
    this.bytes = new Int8Array(this.table.buffer);
    this.columns = this.columns.map((column) => column && grown(column, capacity));
  }

  select(id: number): this {
    this.start = id * ROW_WORDS;
    return this;
  }

  clear(): void {
    this.table.fill(0, this.start, this.start + ROW_WORDS);
    for (const column of this.columns) if (column) column[this.id] = 0;
  }

  save(): Int32Array {
    const saved = new Int32Array(SAVED_BODY_WORDS);
    saved.set(this.table.subarray(this.start, this.start + ROW_WORDS));
    this.columns.forEach((column, index) => (saved[ROW_WORDS + index] = column?.[this.id] ?? 0));
    return saved;
  }

  load(saved: Int32Array): void {
    this.table.set(saved.subarray(0, ROW_WORDS), this.start);
    for (let index = 0; index < RARE_FIELDS.length; index++) this.setRare(index, saved[ROW_WORDS + index]);
  }

  /** The first `count` bodies, as they are in memory. */
  saveAll(count: number): SavedBodies {
    const columns = RARE_FIELDS.map((name, index) => [name, this.columns[index]?.subarray(0, count)]);
    return { rows: this.table.subarray(0, count * ROW_WORDS), columns: Object.fromEntries(columns) };
  }

  /** Goes by name, whatever the layout was. A field that was not saved stays 0. */
  *loadAll({ rowBytes, fields, noGoal }: BodyLegend, { rows, columns }: SavedBodies, count: number): Generator<void> {
    for (const [name, bytes, at] of fields) {
      const View = { 1: Int8Array, 2: Int16Array, 4: Int32Array }[bytes];
      const values = new View(rows.buffer as ArrayBuffer, rows.byteOffset, rows.byteLength / bytes);
      this.loadField(name, values.subarray(at), rowBytes / bytes, count);
      yield;
    }
    for (const [name, values] of Object.entries(columns)) if (values) this.loadField(name, values, 1, count);
    for (let id = 0; id < count; id++) if (this.select(id).goalX === noGoal) this.goalX = NONE;
  }

  private loadField(name: string, values: ArrayLike<number>, stride: number, count: number): void {
    const set = Object.getOwnPropertyDescriptor(Body.prototype, name)?.set;
    for (let id = 0; set && id < count; id++) set.call(this.select(id), values[id * stride]);
  }

  setRare(index: number, value: number): void {
    if (value !== 0) this.columns[index] ??= new Int32Array(this.capacity);
    const column = this.columns[index];
    if (column) column[this.id] = value;
  }

  /** Starts a new arc through the air. */
  launch(vy: number): void {
    this.vy = vy;
    this.arcTicks = 0;
  }
}

function grown(old: Int32Array, length: number): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(length);
  larger.set(old);
  return larger;
}

BYTE_FIELDS.forEach((name, offset) =>
  Object.defineProperty(Body.prototype, name, {
    get(this: Body) {
      return this.bytes[4 * this.start + offset];
    },
    set(this: Body, value: number) {
      this.bytes[4 * this.start + offset] = value;
    },
  }),
);

SHORT_FIELDS.forEach((name, offset) =>
  Object.defineProperty(Body.prototype, name, {
    get(this: Body) {
      return this.shorts[2 * this.start + FIRST_SHORT + offset];
    },
    set(this: Body, value: number) {
      this.shorts[2 * this.start + FIRST_SHORT + offset] = value;
    },
  }),
);

FIELDS.forEach((name, index) => {
  const offset = FIRST_WORD + index;
  Object.defineProperty(Body.prototype, name, {
    get(this: Body) {
      return this.table[this.start + offset];
    },
    set(this: Body, value: number) {
      this.table[this.start + offset] = value;
    },
  });
});

RARE_FIELDS.forEach((name, index) =>
  Object.defineProperty(Body.prototype, name, {
    get(this: Body) {
      const column = this.columns[index];
      return column ? column[this.id] : 0;
    },
    set(this: Body, value: number) {
      this.setRare(index, value);
    },
  }),
);
