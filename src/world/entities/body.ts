import { copiedInto, packedArray, viewAs } from "../../fsm/internal.js";
import type { Spawn } from "../terrain/map.js";
import { SparseTable } from "./sparse.js";

/*
 * One body is one row of 44 bytes. Flags take 8 bits. Speeds and indexes into the map are bounded, so they take 16. The
 * other fields take 32. What is 0 for most bodies is outside the row, in a sparse table. Neighbours in a large world have
 * neighbouring ids, so what only those near a player need takes memory only there.
 */
const BYTE_FIELDS = ["facing", "watched"];
const SHORT_FIELDS = ["vx", "spawn", "waypoint"];
const GRID_FIELDS = ["cell", "next", "previous"];
const FIELDS = ["x", "y", "at", "goalX", "ref", "homeX", ...GRID_FIELDS];
const RARE_FIELDS = [
  "vy",
  "air",
  "arcTicks",
  "target",
  "targetX",
  "targetDy",
  "distance",
  "homeDy",
  "team",
  "blocking",
  "goalY",
  "heading",
  "following",
  "aim",
  "callDx",
  "callDy",
  "spawner",
  "keptTarget",
  "targetMiddle",
  "destinationX",
  "destinationY",
  "searchesFrom",
  "held",
  "pointerX",
  "pointerY",
  "hidden",
  "pace",
  "nextPace",
  "pushed",
  "shooter",
  "lag",
];

const RARE_COUNT = RARE_FIELDS.length;
const FIRST_SHORT = BYTE_FIELDS.length / 2;
const FIRST_WORD = (FIRST_SHORT + SHORT_FIELDS.length) / 2;
const ROW_WORDS = FIRST_WORD + FIELDS.length;
const REF_WORD = FIRST_WORD + FIELDS.indexOf("ref");
const WORDS_BEFORE_GRID = ROW_WORDS - GRID_FIELDS.length;
export const SAVED_BODY_WORDS = WORDS_BEFORE_GRID + RARE_FIELDS.length;
/** This many bits of an NPC's id are its place in a page of the sparse table. */
const PAGE_BITS = 8;
export const NONE = -0x40000000;
/** The `target` of a sleeper that has yet to be searched for. `Pool.resolveTarget` finds it. */
export const UNRESOLVED = -1;
/** The `spawn` of one that has none in the map. */
export const NO_SPAWN = -1;
/** The most spawns in a game, and points of a path that are used. */
export const MAX_INDEXED = 0x7fff;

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
const UNSAVED_FIELDS = ["watched", ...GRID_FIELDS];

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
export class Body extends SparseTable {
  declare ref: number;
  /** The middle of the feet, as of tick `at`. A sleeper's is out of date; see `Pool.xOf` and `yOf`. */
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
  /** Where it respawns. `homeDy` is how `homeY` is kept: for an NPC with a spawn, it is measured from that. */
  declare homeX: number;
  declare homeDy: number;
  /** The next point of its path. */
  declare waypoint: number;
  /** The ref of its target, or 0, or for a sleeper UNRESOLVED; and where that was as this tick began. */
  declare target: number;
  declare targetX: number;
  declare targetDy: number;
  declare distance: number;
  /** How far the target's middle is above its feet. */
  declare targetMiddle: number;
  /** Where the last alert that it heard came from, measured from home. */
  declare callDx: number;
  declare callDy: number;
  /** The target that `setTarget` gave it, or 0. */
  declare keptTarget: number;
  /** The ref of whoever spawned it, or 0. */
  declare spawner: number;
  /** For a projectile, the ref of the one whose blows its own are, which is no projectile itself. Else 0. */
  declare shooter: number;
  /** How many moments in the past a projectile's blows and touches are judged. */
  declare lag: number;
  /** One more than its team, or 0 for that of its kind. */
  declare team: number;
  /** 1 while it is a wall, or will be at the end of this tick. */
  declare blocking: number;
  /** 1 while it is shown to its own team alone. */
  declare hidden: number;
  /** Seen from above, the angle that is ahead. */
  declare heading: number;
  /** The angle that a player aims at. */
  declare aim: number;
  /** The point that a player points at. */
  declare pointerX: number;
  declare pointerY: number;
  /** While it is on its way round walls, one more than its speed; else 0. */
  declare following: number;
  /** Where that way ends, or where it last arrived. Both are 0 once it has been stopped on the way. */
  declare destinationX: number;
  declare destinationY: number;
  /** For a player, the first step in which it may search for a way again. */
  declare searchesFrom: number;
  /** While others keep it from its goal, the speed at which it was going there; else 0. */
  declare held: number;
  /** How it was slowed or stunned in its last step, and how it is so far for the next. See `pace.ts`. */
  declare pace: number;
  declare nextPace: number;
  /** 1 while its speed is from `velocity`, which no pace changes. */
  declare pushed: number;
  /** Its list in the grid, or NONE; and the handles of its neighbours in that list. */
  declare cell: number;
  declare next: number;
  declare previous: number;

  /** Whether their machine can slow or stun these bodies. If not, `pace`, `nextPace` and `pushed` stay 0. */
  hasPace = false;
  table = new Int32Array(0);
  shorts = new Int16Array(0);
  bytes = new Int8Array(0);
  /** Of the selected row. */
  id = 0;
  /** Its first word. */
  start = 0;
  /** Where the pages of its rare fields are listed, and its place in each. */
  firstPage = 0;
  inPage = 0;

  /** A table of NPCs is given the game's spawns. Any other holds one body. */
  constructor(private readonly spawns?: Spawn[]) {
    super(RARE_FIELDS.length, spawns ? PAGE_BITS : 0);
  }

  get homeY(): number {
    return (this.spawnY + this.homeDy) | 0;
  }

  /** Set `spawn` first. */
  set homeY(y: number) {
    this.homeDy = (y | 0) - this.spawnY;
  }

  private get spawnY(): number {
    const { spawns, spawn } = this;
    return spawns && spawn >= 0 && spawn < spawns.length ? spawns[spawn].y | 0 : 0;
  }

  get capacity(): number {
    return this.table.length / ROW_WORDS;
  }

  override reserve(capacity: number): void {
    if (capacity <= this.capacity) return;
    this.table = copiedInto(packedArray(Int32Array, capacity * ROW_WORDS), this.table);
    this.shorts = viewAs(Int16Array, this.table);
    this.bytes = viewAs(Int8Array, this.table);
    super.reserve(capacity);
  }

  select(id: number): this {
    this.id = id;
    this.start = id * ROW_WORDS;
    this.firstPage = (id >> PAGE_BITS) * RARE_COUNT;
    this.inPage = id & ((1 << PAGE_BITS) - 1);
    return this;
  }

  /** It leaves the selected row as it is. */
  refOf(id: number): number {
    return this.table[id * ROW_WORDS + REF_WORD];
  }

  /** Reads both ends of a row, to bring it into the cache. The result means nothing. */
  prefetch(id: number): number {
    return (this.table[id * ROW_WORDS] ^ this.table[(id + 1) * ROW_WORDS - 1]) & 0xff;
  }

  clear(): void {
    this.table.fill(0, this.start, this.start + ROW_WORDS);
    for (let field = 0; field < RARE_FIELDS.length; field++) this.set(this.id, field, 0);
  }

  /** All but its place in the grid. */
  save(): Int32Array {
    const saved = new Int32Array(SAVED_BODY_WORDS);
    for (let word = 0; word < WORDS_BEFORE_GRID; word++) saved[word] = this.table[this.start + word];
    for (let field = 0; field < RARE_FIELDS.length; field++)
      saved[WORDS_BEFORE_GRID + field] = this.get(this.id, field);
    return saved;
  }

  load(saved: Int32Array): void {
    this.table.set(saved.subarray(0, WORDS_BEFORE_GRID), this.start);
    for (let field = 0; field < RARE_FIELDS.length; field++) this.set(this.id, field, saved[WORDS_BEFORE_GRID + field]);
  }

  /** The first `count` bodies. The rows are not copied. */
  saveAll(count: number): SavedBodies {
    const columns = RARE_FIELDS.map((name, field) => [name, this.column(field, count)]);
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

  /** Starts a new arc through the air. */
  launch(vy: number): void {
    this.vy = vy;
    this.arcTicks = 0;
  }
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
      return this.values[this.pages[this.firstPage + index] + this.inPage];
    },
    set(this: Body, value: number) {
      const page = this.pages[this.firstPage + index];
      if (page !== 0) this.values[page + this.inPage] = value;
      else if (value !== 0) this.set(this.id, index, value);
    },
  }),
);
