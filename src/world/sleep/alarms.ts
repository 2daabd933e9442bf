import { copiedInto, packedArray, viewAs } from "../../fsm/internal.js";

export const NO_ALARM = 0;
/** Marks of those that have no alarm because they will be looked at anyway. */
export const RESTLESS = 254;
export const AWAKE = 255;
/** The marks between stand for ticks, counted round a dial. */
const DIAL = RESTLESS - 1;
const EACH_BYTE = 0x01010101;
const TOP_OF_EACH_BYTE = 0x80808080 | 0;

function markOf(tick: number): number {
  return 1 + (tick % DIAL);
}

/** When each body must next be stepped, in one byte each, so that a million are quick to look through. */
export class Alarms {
  marks = new Uint8Array(0);
  /** The same bytes, four at a time. */
  private words = new Int32Array(0);

  reserve(capacity: number): void {
    if (capacity <= this.marks.length) return;
    this.marks = copiedInto(packedArray(Uint8Array, 4 * Math.ceil(capacity / 4)), this.marks);
    this.words = viewAs(Int32Array, this.marks);
  }

  /** An alarm that is further off than the dial goes rings early, which does no harm. */
  set(id: number, nextTick: number, ticksAfter: number): void {
    this.marks[id] = markOf(nextTick + Math.min(ticksAfter, DIAL - 1));
  }

  /** Puts the ids below `end` whose alarms ring in this tick into `list`, from `count` on. Returns the new count. */
  addRinging(tick: number, end: number, list: number[], count: number): number {
    const { marks, words } = this;
    const mark = markOf(tick);
    const pattern = Math.imul(mark, EACH_BYTE);
    for (let word = 0, last = (end + 3) >> 2; word < last; word++) {
      const differences = words[word] ^ pattern;
      // This is 0 unless one of the four bytes is.
      if (((differences - EACH_BYTE) & ~differences & TOP_OF_EACH_BYTE) === 0) continue;
      for (let id = 4 * word; id < 4 * word + 4; id++) if (marks[id] === mark) list[count++] = id;
    }
    return count;
  }
}
