import type { KindLook, Sprite } from "../../../client/index.js";
import type { ShapeName } from "../../../protocol/internal.js";
import type { BitmapCache } from "./bitmap-cache.js";
import { type Figure, FIGURES, type Stance } from "./figures.js";
import { OVERHEAD_FIGURES } from "./overhead.js";
import { DEGREE } from "./pen.js";
import type { SpriteStatus } from "./sprites.js";

const FIGURE_HEIGHT = 44;
/** No figure is drawn further than this from its feet, or from its middle when seen from above. */
const FIGURE_REACH = 68;
/** A stance is rounded to these steps, so that a crowd shares a few cached bitmaps. */
const STEPS = { lean: 0.04, stride: 0.2, arm: 0.1, height: 0.02, degrees: 5 };
/** Each part of a stance, counted in steps, is one digit of a bitmap's key. A key of text would be slow to look up. */
const BASE = 160;

let palettes = 0;

function withDigit(key: number, steps: number): number {
  return key * BASE + steps + BASE / 2;
}

/** Draws the entities of one kind as figures. */
export class FigurePainter {
  private readonly figure: Figure;
  private readonly isOverhead: boolean;
  private readonly scale: number;
  /** The first digits of a key, by colour. No two painters have the same. */
  private readonly palette = new Map<string, number>();
  private readonly steps = { ...STEPS };

  constructor(
    private readonly kind: KindLook,
    isTop: boolean,
  ) {
    const { look, width, height } = kind;
    const shape = (look.shape ?? (height > width ? "person" : "blob")) as ShapeName;
    const overhead = isTop ? OVERHEAD_FIGURES[shape] : undefined;
    this.figure = overhead ?? FIGURES[shape];
    this.isOverhead = overhead !== undefined;
    this.scale = (overhead ? Math.max(width, height) : height) / FIGURE_HEIGHT;
    // One that turns has a bitmap for each stance at each angle, and a small one shows no fine steps.
    const coarseness = overhead ? Math.min(3, Math.max(1, Math.floor(1 / this.scale))) : 1;
    for (const part of ["stride", "arm", "degrees"] as const) this.steps[part] *= coarseness;
  }

  draw(
    bitmaps: BitmapCache,
    sprite: Sprite,
    color: string,
    exact: Stance,
    { angle = 0, isFlipped }: SpriteStatus,
  ): void {
    const { x, y, projectile } = sprite;
    const facing = projectile ? (isFlipped ? -1 : 1) : sprite.facing;
    const { steps, scale, isOverhead, palette } = this;
    const lean = Math.round(exact.lean / steps.lean);
    const stride = Math.round(exact.stride / steps.stride);
    const arm = Math.round(exact.arm / steps.arm);
    const height = Math.round(exact.height / steps.height);
    const turn = isOverhead || projectile ? Math.round(((angle + 360) % 360) / steps.degrees) : 0;
    if (!palette.has(color)) palette.set(color, palettes++);
    let key =
      8 * palette.get(color)! + (facing < 0 && !isOverhead ? 4 : 0) + (exact.eyesShut ? 2 : 0) + (exact.isUsed ? 1 : 0);
    for (const digit of [lean, stride, arm, height, turn]) key = withDigit(key, digit);

    const reach = FIGURE_REACH * scale;
    const lift = isOverhead ? this.kind.height / 2 : Math.abs(lean * steps.lean) * 5;
    bitmaps.draw(key, x, y - lift, reach, reach, (pen) => {
      const stance = {
        ...exact,
        lean: lean * steps.lean,
        stride: stride * steps.stride,
        arm: arm * steps.arm,
        height: height * steps.height,
      };
      if (isOverhead) pen.context.scale(scale, scale);
      else pen.context.scale(facing * scale, scale * stance.height);
      // One that stands is drawn from its feet, and turns about its middle.
      const middle = isOverhead ? 0 : FIGURE_HEIGHT / 2;
      pen.context.translate(0, -middle);
      pen.context.rotate(turn * steps.degrees * DEGREE);
      pen.context.translate(0, middle);
      if (!isOverhead) pen.context.rotate(stance.lean);
      this.figure(pen, color, stance);
    });
  }
}
