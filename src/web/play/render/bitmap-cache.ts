import { Pen } from "./pen.js";
import { newCanvas, type Screen } from "./screen.js";

/** The limits of one bitmap and of all of them, in canvas pixels. */
const MAX_AREA = 512 * 512;
const MAX_TOTAL_AREA = 8_000_000;
const MAX_BITMAPS = 4000;
/** Caching a drawing costs several times as much as drawing it, so the work is spread over frames. */
const MAX_NEW_PER_FRAME = 12;

interface CachedBitmap {
  image: ImageBitmap;
  left: number;
  top: number;
}

/** Caches small drawings as bitmaps, since copying one is much quicker than filling paths or setting text again. */
export class BitmapCache {
  private readonly bitmaps = new Map<string | number, CachedBitmap>();
  private readonly scratch = newCanvas(1, 1, true);
  private readonly trimmed = new OffscreenCanvas(1, 1).getContext("2d")!;
  private zoom = 1;
  private area = 0;
  private allowance = 0;

  constructor(private readonly screen: Screen) {}

  /** Call at the start of each frame. `zoom` is canvas pixels per unit of a drawing. */
  begin(zoom: number): void {
    if (zoom !== this.zoom || this.area > MAX_TOTAL_AREA || this.bitmaps.size > MAX_BITMAPS) {
      for (const { image } of this.bitmaps.values()) image.close();
      this.bitmaps.clear();
      this.area = 0;
    }
    this.zoom = zoom;
    this.allowance = MAX_NEW_PER_FRAME;
  }

  /**
   * Draws at a point of the world. `paint` must always draw the same for one `key`, within `reachX` and `reachY` of 0,
   * 0.
   */
  draw(key: string | number, x: number, y: number, reachX: number, reachY: number, paint: (pen: Pen) => void): void {
    const { screen, zoom } = this;
    const atX = screen.x(x);
    const atY = screen.y(y);
    if (!screen.isNear(atX, atY, reachX * zoom + 1, reachY * zoom + 1)) return;
    const bitmap = this.bitmaps.get(key) ?? this.make(key, reachX, reachY, paint);
    if (bitmap) screen.context.drawImage(bitmap.image, atX + bitmap.left, atY + bitmap.top);
    else screen.at(x, y, paint, zoom);
  }

  private make(
    key: string | number,
    reachX: number,
    reachY: number,
    paint: (pen: Pen) => void,
  ): CachedBitmap | undefined {
    const { scratch, trimmed, zoom } = this;
    const [middleX, middleY] = [Math.ceil(reachX * zoom) + 1, Math.ceil(reachY * zoom) + 1];
    if (4 * middleX * middleY > MAX_AREA || this.allowance-- <= 0) return undefined;
    Object.assign(scratch.canvas, { width: 2 * middleX, height: 2 * middleY });
    scratch.setTransform(zoom, 0, 0, zoom, middleX, middleY);
    paint(new Pen(scratch));

    const pixels = scratch.getImageData(0, 0, 2 * middleX, 2 * middleY);
    const { left, top, width, height } = opaqueBounds(pixels);
    Object.assign(trimmed.canvas, { width, height });
    trimmed.putImageData(pixels, -left, -top);
    const bitmap = { image: trimmed.canvas.transferToImageBitmap(), left: left - middleX, top: top - middleY };
    this.bitmaps.set(key, bitmap);
    this.area += width * height;
    return bitmap;
  }
}

/** The box around the pixels that are not transparent. It is at least one pixel in size. */
function opaqueBounds({ data, width, height }: ImageData) {
  let [left, top, right, bottom] = [width, height, 0, 0];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (data[(y * width + x) * 4 + 3] === 0) continue;
      left = Math.min(left, x);
      right = Math.max(right, x);
      top = Math.min(top, y);
      bottom = y;
    }
  }
  return { left, top, width: Math.max(1, right - left + 1), height: Math.max(1, bottom - top + 1) };
}
