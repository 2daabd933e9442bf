/** `x` is its middle. */
interface Box {
  x: number;
  bottom: number;
  width: number;
  height: number;
}

/** Boxes that only touch do not overlap, whatever the rounding. */
const SLACK = 0.01;
/** Boxes are filed by rows of this height, so that one is compared only with those near it. */
const ROW = 16;

/** Stacks boxes so that none covers another. */
export class LabelStacker {
  private readonly rows = new Map<number, Box[]>();

  clear(): void {
    this.rows.clear();
  }

  /**
   * Puts the box at the lowest free position at or above its own. Returns how far it rose, or undefined past `maxRise`.
   */
  place(box: Box, maxRise: number): number | undefined {
    for (let { bottom } = box; box.bottom - bottom <= maxRise + SLACK;) {
      const hit = this.overlapping(box, bottom);
      if (!hit) {
        this.add({ ...box, bottom });
        return box.bottom - bottom;
      }
      bottom = hit.bottom - hit.height;
    }
    return undefined;
  }

  private overlapping({ x, width, height }: Box, bottom: number): Box | undefined {
    for (let row = Math.floor((bottom - height) / ROW); row * ROW < bottom; row++) {
      for (const other of this.rows.get(row) ?? []) {
        if (Math.abs(other.x - x) >= (other.width + width) / 2) continue;
        if (bottom > other.bottom - other.height + SLACK && other.bottom > bottom - height + SLACK) return other;
      }
    }
    return undefined;
  }

  private add(box: Box): void {
    for (let row = Math.floor((box.bottom - box.height) / ROW); row * ROW < box.bottom; row++) {
      if (!this.rows.has(row)) this.rows.set(row, []);
      this.rows.get(row)!.push(box);
    }
  }
}
