/** Speeds and ranges are bounded, so these fit in 16 bits. They come first in a row. */
const SHORT_FIELDS = ["vx", "vy", "facing", "distance"];
const FIELDS = ["x", "y", "at", "next", "air", "goal", "spawn", "homeX", "waypoint", "targetX", "callX", "cell"];

export const BODY_WORDS = SHORT_FIELDS.length / 2 + FIELDS.length;
export const NONE = -0x40000000;

/** A movable window onto one row of a table of bodies. */
export class Body {
  /** The middle of the feet, as of tick `at`. A steady walker's x is not updated until something happens to it. */
  declare x: number;
  declare y: number;
  /** Pixels a second. */
  declare vx: number;
  declare vy: number;
  declare at: number;
  declare facing: number;
  /** Ticks since it last stood on something. */
  declare air: number;
  /** The x that it is walking to, or NONE. */
  declare goal: number;
  declare spawn: number;
  declare homeX: number;
  declare waypoint: number;
  /** Of the nearest player that it senses, or NONE. */
  declare targetX: number;
  declare distance: number;
  /** Where the last call that it heard came from. */
  declare callX: number;
  /** Its list in the grid, or NONE. */
  declare cell: number;
  declare next: number;

  words = new Int32Array(0);
  shorts = new Int16Array(0);
  row = 0;

  reserve(capacity: number): void {
    if (capacity * BODY_WORDS <= this.words.length) return;
    const words = new Int32Array(capacity * BODY_WORDS);
    words.set(this.words);
    this.words = words;
    this.shorts = new Int16Array(words.buffer);
  }

  select(id: number): this {
    this.row = id * BODY_WORDS;
    return this;
  }
}

SHORT_FIELDS.forEach((name, offset) =>
  Object.defineProperty(Body.prototype, name, {
    get(this: Body) {
      return this.shorts[2 * this.row + offset];
    },
    set(this: Body, value: number) {
      this.shorts[2 * this.row + offset] = value;
    },
  }),
);

FIELDS.forEach((name, index) => {
  const offset = SHORT_FIELDS.length / 2 + index;
  Object.defineProperty(Body.prototype, name, {
    get(this: Body) {
      return this.words[this.row + offset];
    },
    set(this: Body, value: number) {
      this.words[this.row + offset] = value;
    },
  });
});
