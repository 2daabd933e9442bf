import type { Point } from "../movement/movement.js";

const MAX_CELLS = 8192;

/** Lists each of a few points in all the cells from which it may be in range, so that a search reads one short list. */
export class RangeCells {
  /** By link: the next link of its list or 0, and the index of its point. */
  nexts = new Int32Array(1);
  points = new Int32Array(1);
  private readonly heads = new Int32Array(MAX_CELLS);
  private left = 0;
  private top = 0;
  private bits = 0;
  private columns = 0;
  private rows = 0;

  /** `points` is not empty. */
  fill(points: Point[], range: number): void {
    let [left, top, right, bottom] = [points[0].x, points[0].y, points[0].x, points[0].y];
    for (const { x, y } of points) {
      left = Math.min(left, x);
      top = Math.min(top, y);
      right = Math.max(right, x);
      bottom = Math.max(bottom, y);
    }
    const across = (size: number, bits: number) => ((size + 2 * range) >> bits) + 1;
    // A cell is over half the range wide, and more if there would be too many.
    let bits = 31 - Math.clz32(range);
    while (across(right - left, bits) * across(bottom - top, bits) > MAX_CELLS) bits++;
    const columns = (this.columns = across(right - left, bits));
    this.rows = across(bottom - top, bits);
    this.left = left - range;
    this.top = top - range;
    this.bits = bits;
    const most = 1 + points.length * (across(0, bits) + 1) ** 2;
    if (this.nexts.length < most) [this.nexts, this.points] = [new Int32Array(2 * most), new Int32Array(2 * most)];

    const { heads, nexts } = this;
    heads.fill(0, 0, columns * this.rows);
    for (let index = 0, link = 0; index < points.length; index++) {
      const [x, y] = [points[index].x - left, points[index].y - top];
      for (let row = y >> bits; row < across(y, bits); row++) {
        for (let cell = row * columns + (x >> bits), end = row * columns + across(x, bits); cell < end; cell++) {
          nexts[++link] = heads[cell];
          this.points[link] = index;
          heads[cell] = link;
        }
      }
    }
  }

  /** The first link of the list for this place, or 0. */
  firstAt(x: number, y: number): number {
    const column = (x - this.left) >> this.bits;
    const row = (y - this.top) >> this.bits;
    const isInside = column >= 0 && column < this.columns && row >= 0 && row < this.rows;
    return isInside ? this.heads[row * this.columns + column] : 0;
  }
}
