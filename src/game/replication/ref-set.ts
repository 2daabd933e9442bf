/**
 * A set of refs, filled again for each refill of a view. It is an open-addressing hash table in one reused array.
 * With a `Set` in its place, a tick of 200 players in the arena takes 15 to 25% longer.
 */
export class RefSet {
  /** 0 in a free slot, and the negative of a ref that has been deleted. */
  private slots = new Int32Array(0);
  private bits = 0;

  fill(refs: number[]): void {
    // Over four slots for each ref, so that probes are short.
    this.bits = 34 - Math.clz32(refs.length);
    if (this.slots.length < 1 << this.bits) this.slots = new Int32Array(1 << this.bits);
    this.slots.fill(0, 0, 1 << this.bits);
    for (const ref of refs) this.slots[this.slotOf(ref)] = ref;
  }

  has(ref: number): boolean {
    return this.slots[this.slotOf(ref)] === ref;
  }

  /** Returns whether it had the ref. */
  delete(ref: number): boolean {
    const slot = this.slotOf(ref);
    if (this.slots[slot] !== ref) return false;
    this.slots[slot] = -ref;
    return true;
  }

  private slotOf(ref: number): number {
    const { slots, bits } = this;
    let slot = Math.imul(ref, 0x9e3779b1) >>> (32 - bits);
    while (slots[slot] !== 0 && slots[slot] !== ref) slot = (slot + 1) & ((1 << bits) - 1);
    return slot;
  }
}
