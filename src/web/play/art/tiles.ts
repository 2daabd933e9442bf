import { type Color, FLIP, FLIPS, type Rectangle, type TileArt } from "../../../protocol/internal.js";
import type { Pen } from "../render/pen.js";
import type { Images } from "./images.js";
import { frameAt } from "./timing.js";

/** Draws a map's tiles in one layer's tint. */
export class Tiles {
  constructor(
    private readonly tiles: TileArt[],
    private readonly images: Images,
    private readonly tint: Color,
  ) {}

  of(cell: number): TileArt {
    return this.tiles[Math.floor(cell / FLIPS) - 1];
  }

  /** No tile reaches further than this from the bottom left corner of its cell. */
  get reach(): number {
    const reachOf = ({ width, height, offset, frames: [frame] }: TileArt) =>
      Math.max(width, height) +
      Math.max(Math.abs((offset.x * width) / frame.width), Math.abs((offset.y * height) / frame.height));
    return this.tiles.reduce((max, tile) => Math.max(max, reachOf(tile)), 0);
  }

  /** Fills `box` with a cell's tile as it is at `now`. Returns for how many more milliseconds it looks like that. */
  draw(context: Pen["context"], cell: number, box: Rectangle, now: number): number {
    const { frames, keepsShape } = this.of(cell);
    const { index, leftMs } = frameAt(
      frames.map(({ ms }) => ms),
      now,
    );
    const { image, x, y, width, height } = frames[index];
    const picture = this.images.get(image, this.tint);
    if (!picture) return Infinity;
    let [scaleX, scaleY] = [box.width / width, box.height / height];
    if (keepsShape) scaleX = scaleY = Math.min(scaleX, scaleY);
    const isTurned = cell & FLIP.diagonal;
    // A tile that is turned on its side keeps its bottom left corner.
    const shift = isTurned ? (box.height - box.width) / 2 : 0;
    context.save();
    context.translate(box.x + box.width / 2 + shift, box.y + box.height / 2 + shift);
    context.scale(cell & FLIP.horizontal ? -1 : 1, cell & FLIP.vertical ? -1 : 1);
    if (isTurned) context.transform(0, 1, 1, 0, 0, 0);
    context.scale(scaleX, scaleY);
    context.drawImage(picture, x, y, width, height, -width / 2, -height / 2, width, height);
    context.restore();
    return leftMs;
  }
}
