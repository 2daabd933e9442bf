import type { PastRules } from "../past/rules.js";
import { NONE } from "./body.js";

const MAX_REF = 0x7fffffff;
const PAGE_BITS = 8;
const PAGE_SIZE = 1 << PAGE_BITS;

/**
 * A whole number for each of some refs. Consecutive refs share a page, which is dropped with the last of them, so memory
 * follows the living and not all who have ever lived.
 */
export class RefMap {
  /** A page has a count after its values. */
  private readonly pages: (Int32Array | undefined)[] = [];

  set(ref: number, value: number): void {
    const page = (this.pages[ref >> PAGE_BITS] ??= new Int32Array(PAGE_SIZE + 1).fill(NONE, 0, PAGE_SIZE));
    page[ref % PAGE_SIZE] = value;
    page[PAGE_SIZE]++;
  }

  delete(ref: number): void {
    const page = this.pages[ref >> PAGE_BITS]!;
    page[ref % PAGE_SIZE] = NONE;
    // Deleting lets the engine make the array sparse.
    if (--page[PAGE_SIZE] === 0) delete this.pages[ref >> PAGE_BITS];
  }

  /** NONE if it has none. Any number may be asked for. */
  get(ref: number): number {
    const page = (ref & MAX_REF) === ref ? this.pages[ref >> PAGE_BITS] : undefined;
    return page === undefined ? NONE : page[ref & (PAGE_SIZE - 1)];
  }
}

/** Gives out refs in order, and holds the handle of each NPC by its ref. */
export class Refs {
  last = 0;
  readonly handles = new RefMap();

  constructor(private readonly past: PastRules) {}

  next(): number {
    let ref = this.last + 1;
    if (this.past.refsSkip255) for (const shift of [0, 8, 16]) if (((ref >> shift) & 0xff) === 0xff) ref += 1 << shift;
    if (ref > MAX_REF) throw new RangeError("A room can add at most two billion entities in its life.");
    this.last = ref;
    return ref;
  }
}
