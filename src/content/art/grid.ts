import type { Frame } from "../../protocol/internal.js";
import type { Image } from "./images.js";

export interface Grid {
  width: number;
  height: number;
  margin: number;
  spacing: number;
}

/** How many cells fit in the image, and each by its number. They are counted row by row from 0. */
export function sliceGrid(image: Image, { width, height, margin, spacing }: Grid) {
  const fit = (whole: number, part: number) =>
    part > 0 ? Math.max(0, Math.floor((whole - margin + spacing) / (part + spacing))) : 0;
  const columns = fit(image.width, width);
  const rows = fit(image.height, height);
  const fills = (whole: number, part: number, cells: number) => whole <= 2 * margin + cells * (part + spacing);
  return {
    count: columns * rows,
    /** Whether no more than a margin and a spacing are left over. */
    isExact: fills(image.width, width, columns) && fills(image.height, height, rows),
    cell: (number: number): Omit<Frame, "ms"> => ({
      image: image.index,
      x: margin + (number % columns) * (width + spacing),
      y: margin + Math.floor(number / columns) * (height + spacing),
      width,
      height,
    }),
  };
}
