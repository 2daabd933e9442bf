import { copiedInto } from "../../fsm/internal.js";

/** So few are sorted sooner by insertion than by counting. */
const MAX_FOR_INSERTION = 24;
const MAX_DIGIT_BITS = 12;

/**
 * A dense index of points, built afresh by counting sorts: in rows of the map, and each row in order of `x`. A search
 * then reads neighbouring numbers only, and an empty stretch of a row costs nothing.
 */
export class PointGrid {
  count = 0;
  /** In the order of `add` until `sort`, and after it in the grid's order. */
  xs = new Int32Array(0);
  ys = new Int32Array(0);
  values = new Int32Array(0);
  /** The box that holds the points. */
  left = 0;
  right = 0;
  firstRow = 0;
  lastRow = -1;
  private columns = 1;
  private columnBits = 0;
  /** The index at which each cell starts, row by row, and then the count. */
  private starts = new Int32Array(1);
  private counts = new Int32Array(0);
  private keys = new Int32Array(0);
  private spare = { xs: this.xs, ys: this.ys, values: this.values };

  /** What is above the map or below it counts as in its first or last row. */
  constructor(
    private readonly height: number,
    /** A row is 2 to this power pixels high. */
    readonly rowBits = 6,
  ) {}

  clear(): void {
    this.count = 0;
  }

  add(x: number, y: number, value: number): void {
    const index = this.count++;
    if (index === this.xs.length) this.grow(8 + 2 * index);
    this.xs[index] = x;
    this.ys[index] = y;
    this.values[index] = value;
  }

  sort(): void {
    const { count, xs, ys } = this;
    let [left, right, top, bottom] = count > 0 ? [xs[0], xs[0], ys[0], ys[0]] : [0, 0, 0, 0];
    for (let i = 1; i < count; i++) {
      left = Math.min(left, xs[i]);
      right = Math.max(right, xs[i]);
      top = Math.min(top, ys[i]);
      bottom = Math.max(bottom, ys[i]);
    }
    this.left = left;
    this.right = right;
    this.firstRow = this.rowOf(top);
    this.lastRow = this.rowOf(bottom);
    const rows = this.lastRow - this.firstRow + 1;
    // About two cells for each point.
    this.columnBits = 32 - Math.clz32((right - left) / Math.ceil((2 * count + 1) / rows));
    this.columns = ((right - left) >> this.columnBits) + 1;

    if (count <= MAX_FOR_INSERTION) this.insertByX();
    else this.countByX();
    for (let i = 0, { keys, xs, ys } = this; i < count; i++) keys[i] = this.cellOf(this.rowOf(ys[i]), xs[i]);
    const cells = rows * this.columns;
    if (this.starts.length < cells + 2) this.starts = new Int32Array(2 * cells + 2);
    this.countByKeys(this.starts, cells);
  }

  rowOf(y: number): number {
    return Math.max(0, Math.min(this.height, y)) >> this.rowBits;
  }

  /** The index of the first point of a row from `firstRow` on. For the row after the last, it is the count. */
  startOf(row: number): number {
    return this.starts[(row - this.firstRow) * this.columns];
  }

  /** The index of the first point in a row that is not to the left of `x`. */
  firstFrom(row: number, x: number): number {
    const { xs, starts } = this;
    const cell = this.cellOf(row, Math.max(this.left, Math.min(this.right, x)));
    let low = starts[cell];
    for (let high = starts[cell + 1]; low < high;) {
      const middle = (low + high) >> 1;
      if (xs[middle] < x) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private cellOf(row: number, x: number): number {
    return (row - this.firstRow) * this.columns + ((x - this.left) >> this.columnBits);
  }

  private insertByX(): void {
    const { count, xs, ys, values } = this;
    for (let i = 1; i < count; i++) {
      const [x, y, value] = [xs[i], ys[i], values[i]];
      let at = i;
      for (; at > 0 && xs[at - 1] > x; at--) {
        xs[at] = xs[at - 1];
        ys[at] = ys[at - 1];
        values[at] = values[at - 1];
      }
      xs[at] = x;
      ys[at] = y;
      values[at] = value;
    }
  }

  /** A radix sort, with no more buckets than suit the count. */
  private countByX(): void {
    const { count, keys, left } = this;
    const bits = 32 - Math.clz32(this.right - left);
    const passes = Math.ceil(bits / Math.min(MAX_DIGIT_BITS, 34 - Math.clz32(count)));
    const digitBits = Math.ceil(bits / passes) | 0;
    const buckets = 1 << digitBits;
    if (this.counts.length < buckets + 2) this.counts = new Int32Array(buckets + 2);
    for (let shift = 0; shift < bits; shift += digitBits) {
      for (let i = 0, { xs } = this; i < count; i++) keys[i] = ((xs[i] - left) >> shift) & (buckets - 1);
      this.countByKeys(this.counts, buckets);
    }
  }

  /** One stable counting sort. It leaves in `starts` the index at which each key starts. */
  private countByKeys(starts: Int32Array, keyCount: number): void {
    const { count, keys, xs, ys, values, spare } = this;
    const { xs: toXs, ys: toYs, values: toValues } = spare;
    starts.fill(0, 0, keyCount + 2);
    for (let i = 0; i < count; i++) starts[keys[i] + 2]++;
    for (let key = 2; key <= keyCount; key++) starts[key] += starts[key - 1];
    for (let i = 0; i < count; i++) {
      const to = starts[keys[i] + 1]++;
      toXs[to] = xs[i];
      toYs[to] = ys[i];
      toValues[to] = values[i];
    }
    this.xs = toXs;
    this.ys = toYs;
    this.values = toValues;
    spare.xs = xs;
    spare.ys = ys;
    spare.values = values;
  }

  private grow(capacity: number): void {
    const fresh = () => new Int32Array(capacity);
    this.xs = copiedInto(fresh(), this.xs);
    this.ys = copiedInto(fresh(), this.ys);
    this.values = copiedInto(fresh(), this.values);
    this.keys = fresh();
    this.spare = { xs: fresh(), ys: fresh(), values: fresh() };
  }
}
