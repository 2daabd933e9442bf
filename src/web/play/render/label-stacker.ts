/** `x` is its middle. */
interface Box {
  x: number;
  bottom: number;
  width: number;
  height: number;
}

/** Boxes that only touch do not overlap, whatever the rounding. */
const SLACK = 0.01;

/** Stacks boxes so that none covers another. */
export class LabelStacker {
  private placed: Box[] = [];

  clear(): void {
    this.placed = [];
  }

  /** Takes the lowest free place at or above the box, and says how far up that is. There may be none within reach. */
  place(box: Box, maxRise: number): number | undefined {
    const column = this.placed.filter(({ x, width }) => Math.abs(x - box.x) < (width + box.width) / 2);
    for (let { bottom } = box; box.bottom - bottom <= maxRise + SLACK;) {
      const hit = column.find(
        (other) => bottom > other.bottom - other.height + SLACK && other.bottom > bottom - box.height + SLACK,
      );
      if (!hit) {
        this.placed.push({ ...box, bottom });
        return box.bottom - bottom;
      }
      bottom = hit.bottom - hit.height;
    }
    return undefined;
  }
}
