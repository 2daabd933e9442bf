import type { PastRules } from "../past/rules.js";
import { NONE } from "./body.js";

const MAX_REF = 0x7fffffff;
const PAGE_BITS = 8;
const PAGE_SIZE = 1 << PAGE_BITS;

/**
 * Gives out refs in order, and finds the handle of the NPC that has one. Consecutive refs share a page, which is
 * dropped with its last NPC, so memory follows the living and not all who have ever lived.
 */
export class Refs {
  last = 0;
  private readonly pages = new Map<number, { handles: Int32Array; count: number }>();

  constructor(private readonly past: PastRules) {}

  next(): number {
    let ref = this.last + 1;
    if (this.past.refsSkip255) for (const shift of [0, 8, 16]) if (((ref >> shift) & 0xff) === 0xff) ref += 1 << shift;
    if (ref > MAX_REF) throw new RangeError("A room can add at most two billion entities in its life.");
    this.last = ref;
    return ref;
  }

  link(ref: number, handle: number): void {
    let page = this.pages.get(ref >> PAGE_BITS);
    if (!page) {
      page = { handles: new Int32Array(PAGE_SIZE).fill(NONE), count: 0 };
      this.pages.set(ref >> PAGE_BITS, page);
    }
    page.handles[ref % PAGE_SIZE] = handle;
    page.count++;
  }

  unlink(ref: number): void {
    const page = this.pages.get(ref >> PAGE_BITS)!;
    page.handles[ref % PAGE_SIZE] = NONE;
    page.count--;
    if (page.count === 0) this.pages.delete(ref >> PAGE_BITS);
  }

  /** NONE if no NPC has this ref. */
  handleOf(ref: number): number {
    return this.pages.get(Math.floor(ref / PAGE_SIZE))?.handles[ref % PAGE_SIZE] ?? NONE;
  }
}
