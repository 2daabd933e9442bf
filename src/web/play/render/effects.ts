import type { Sprite } from "../../../client/index.js";
import type { Pose } from "../../../protocol/internal.js";
import { BitmapCache } from "./bitmap-cache.js";
import { DEGREE, type Pen } from "./pen.js";
import { LOOP_REACH, POSE_DRAWINGS } from "./poses.js";
import type { Screen } from "./screen.js";

/** A loop is rounded to this many frames, and its angle to these degrees, so that a crowd shares a few cached bitmaps. */
const LOOP_FRAMES = 32;
const TURN_STEP = 15;

/** Draws the effects of poses, such as dust and sparks. */
export class Effects {
  private readonly bitmaps: BitmapCache;

  constructor(
    private readonly screen: Screen,
    private readonly isTop: boolean,
  ) {
    this.bitmaps = new BitmapCache(screen);
  }

  begin(): void {
    this.bitmaps.begin(this.screen.zoom);
  }

  /** With an `angle`, the effect is turned to it. With none, it is on the side that the entity faces. */
  draw(pose: Pose, seconds: number, { x, y, facing }: Sprite, height: number, angle: number | undefined): void {
    const { loopsAfter, endsAfter = Infinity, draw } = POSE_DRAWINGS[pose].effect!;
    if (seconds >= endsAfter) return;
    const side = angle === undefined ? facing : 1;
    const painter = (t: number, degrees: number) => (pen: Pen) => {
      pen.context.rotate(degrees * DEGREE);
      pen.context.translate(0, height / 2);
      draw(pen, t, side, -height, this.isTop);
    };
    if (!loopsAfter) return this.screen.at(x, y - height / 2, painter(seconds, angle ?? 0));

    const frame = Math.round((seconds / loopsAfter) * LOOP_FRAMES) % LOOP_FRAMES;
    const turn = Math.round((angle ?? 0) / TURN_STEP) * TURN_STEP;
    const reach = height / 2 + LOOP_REACH;
    const paint = painter((frame / LOOP_FRAMES) * loopsAfter, turn);
    this.bitmaps.draw(`${pose} ${frame} ${side} ${height} ${turn}`, x, y - height / 2, reach, reach, paint);
  }
}
