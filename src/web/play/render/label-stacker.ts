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

  /**
   * Puts the box at the lowest free position at or above its own. Returns how far it rose, or undefined past `maxRise`.
   */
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
