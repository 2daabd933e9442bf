import { copiedInto, packedArray } from "../../fsm/internal.js";

/**
 * Whole numbers by id and field, nearly all of which are 0. The values of one field for a run of ids are a page, which
 * takes no memory until one of them is other than 0. Until then it is the page of zeros at the start of `values`.
 */
export class SparseTable {
  /** For each run of ids, where each field's page starts. */
  pages = new Int32Array(0);
  values: Int32Array;
  private used: number;
  readonly mask: number;

  constructor(
    private readonly fields: number,
    readonly pageBits: number,
  ) {
    this.used = 1 << pageBits;
    this.mask = this.used - 1;
    this.values = packedArray(Int32Array, this.used);
  }

  reserve(capacity: number): void {
    const runs = (capacity + this.mask) >> this.pageBits;
    this.pages = copiedInto(packedArray(Int32Array, runs * this.fields), this.pages);
  }

  get(id: number, field: number): number {
    return this.values[this.pages[(id >> this.pageBits) * this.fields + field] + (id & this.mask)];
  }

  set(id: number, field: number, value: number): void {
    const at = (id >> this.pageBits) * this.fields + field;
    if (this.pages[at] === 0) {
      if (value === 0) return;
      this.pages[at] = this.addPage();
    }
    this.values[this.pages[at] + (id & this.mask)] = value;
  }

  /** A copy of a field's values for the first `count` ids, or undefined if none of them has been used. */
  column(field: number, count: number): Int32Array | undefined {
    const size = this.mask + 1;
    let column: Int32Array | undefined;
    for (let id = 0; id < count; id += size) {
      const page = this.pages[(id >> this.pageBits) * this.fields + field];
      if (page === 0) continue;
      column ??= new Int32Array(count);
      column.set(this.values.subarray(page, page + Math.min(size, count - id)), id);
    }
    return column;
  }

  private addPage(): number {
    const page = this.used;
    this.used += this.mask + 1;
    if (this.used > this.values.length)
      this.values = copiedInto(packedArray(Int32Array, this.used + (this.used >> 2)), this.values);
    return page;
  }
}
