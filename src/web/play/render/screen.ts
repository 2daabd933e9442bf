import type { Box } from "../../../world/internal.js";
import type { FreeCamera } from "./camera.js";
import { Pen } from "./pen.js";

/**
 * The canvas and the part of the world that it shows. Its context has no transform, so that an image which is put on
 * whole pixels is a plain copy.
 */
export class Screen {
  readonly context: CanvasRenderingContext2D;
  view: Box = { left: 0, top: 0, right: 1, bottom: 1 };
  /** CSS pixels per world pixel. */
  scale = 1;
  /** Canvas pixels per world pixel. */
  zoom = 1;
  private readonly pen: Pen;
  /** The canvas's size, which is slow to read from the element. */
  private width = 0;
  private height = 0;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.context = canvas.getContext("2d", { alpha: false })!;
    this.pen = new Pen(this.context);
  }

  frame({ x, y, scale }: FreeCamera): void {
    const { canvas } = this;
    const pixels = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
    [this.width, this.height] = pixels;
    this.scale = scale;
    const zoom = (this.zoom = scale * devicePixelRatio);
    // Snap the view to a whole pixel, so that sprites do not jitter against the map.
    const left = Math.round(x * zoom - canvas.width / 2) / zoom;
    const top = Math.round(y * zoom - canvas.height / 2) / zoom;
    this.view = { left, top, right: left + canvas.width / zoom, bottom: top + canvas.height / zoom };
  }

  /** Converts a world coordinate to the nearest whole canvas pixel. */
  x(inWorld: number): number {
    return Math.round(inWorld * this.zoom) - Math.round(this.view.left * this.zoom);
  }

  y(inWorld: number): number {
    return Math.round(inWorld * this.zoom) - Math.round(this.view.top * this.zoom);
  }

  /** Whether anything within these reaches of a point is on the canvas. All are in canvas pixels. */
  isNear(x: number, y: number, reachX: number, reachY: number): boolean {
    return x > -reachX && x < this.width + reachX && y > -reachY && y < this.height + reachY;
  }

  fill(color: string): void {
    this.context.fillStyle = color;
    this.context.fillRect(0, 0, this.canvas.width, this.canvas.height);
  }

  /** Draws with 0, 0 at this point of the world. */
  at(x: number, y: number, draw: (pen: Pen) => void, zoom = this.zoom): void {
    this.pen.withSavedState((context) => {
      context.setTransform(zoom, 0, 0, zoom, this.x(x), this.y(y));
      draw(this.pen);
    });
  }

  /** Stretches an image between whole pixels, so that no seam shows between it and the next. */
  put(image: CanvasImageSource, x: number, y: number, width: number, height: number): void {
    const [left, top] = [this.x(x), this.y(y)];
    this.context.drawImage(image, left, top, this.x(x + width) - left, this.y(y + height) - top);
  }
}

export function newCanvas(width: number, height: number, willReadFrequently = false): CanvasRenderingContext2D {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d", { willReadFrequently })!;
}
