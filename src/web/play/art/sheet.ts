import type { KindLook, Sprite } from "../../../client/index.js";
import { type Animation, type Clip, type Sheet, type Side, SIDES } from "../../../protocol/internal.js";
import { DEGREE } from "../render/pen.js";
import type { SpriteStatus } from "../render/sprites.js";
import type { BitmapCache } from "../render/bitmap-cache.js";
import type { Images } from "./images.js";
import { frameAt } from "./timing.js";

const TURN_STEP = 5;
const FALLEN_OPACITY = 0.55;
const OPPOSITE = { left: "right", right: "left" } as const;

let painters = 0;

/** Draws the entities of one kind from its sprite sheet. */
export class SheetPainter {
  /** How far a frame may be drawn from an entity's feet. */
  readonly reach: number;
  private readonly id = painters++;
  private readonly states;

  constructor(
    private readonly sheet: Sheet,
    private readonly images: Images,
  ) {
    this.states = new Map(sheet.states);
    const reaches = sheet.frames.map(({ left, top, width, height }) =>
      Math.hypot(Math.max(-left, left + width), Math.max(-top, top + height)),
    );
    this.reach = Math.max(...reaches) * sheet.scale;
  }

  draw(
    bitmaps: BitmapCache,
    sprite: Sprite,
    kind: KindLook,
    { isMoving, isHit, isDead, angle, isFlipped }: SpriteStatus,
  ): void {
    const { frames, animations, scale, faces, still, moving } = this.sheet;
    const turns = this.sheet.turns || sprite.projectile === true;
    const centring = sprite.projectile ? this.sheet.centring : 0;
    const own = this.ownAnimation(sprite);
    const animation = animations[own?.animation ?? (isMoving && !isDead ? moving : still)];
    const { clip, isMirrored } = turns ? this.clipFor(animation, faces, faces) : this.facing(animation, sprite, angle);
    // With no death animation, the sprite is drawn on its side.
    const isLyingDown = isDead && !own;
    const ms = isLyingDown ? 0 : (own ?? sprite.states[0]).seconds * 1000;
    const durations = clip.frames.map((frame) => clip.ms ?? frames[frame].ms);
    const frame = clip.frames[frameAt(durations, ms, clip.once || isDead).index];
    const turn = turns ? Math.round((angle ?? 0) / TURN_STEP) * TURN_STEP - SIDES.indexOf(faces) * 90 : 0;

    const key = `sheet ${this.id} ${frame} ${isMirrored} ${isHit} ${isLyingDown} ${turn} ${centring} ${isFlipped}`;
    const reach = this.reach + (turns || isLyingDown ? Math.max(kind.width, kind.height) : 0);
    bitmaps.draw(key, sprite.x, sprite.y, reach, reach, ({ context }) => {
      const { image, x, y, width, height, left, top, isRotated } = frames[frame];
      const picture = isHit ? this.images.flashed(image) : this.images.get(image);
      context.imageSmoothingEnabled = context.getTransform().a * scale < 1;
      if (isLyingDown) context.globalAlpha = FALLEN_OPACITY;
      if (isFlipped) context.scale(-1, 1);
      if (turns || isLyingDown) {
        context.translate(0, -(turns ? kind.height : Math.min(kind.width, kind.height)) / 2);
        context.rotate((turns ? turn : -90) * DEGREE);
        context.translate(0, kind.height / 2);
      }
      context.scale(isMirrored ? -scale : scale, scale);
      context.translate(left, centring + (isRotated ? top + height : top));
      if (isRotated) context.transform(0, -1, 1, 0, 0, 0);
      const [across, down] = isRotated ? [height, width] : [width, height];
      if (picture) context.drawImage(picture, x, y, across, down, 0, 0, across, down);
    });
  }

  private ownAnimation({ states }: Sprite) {
    let best;
    for (const { name, seconds } of states) {
      const found = this.states.get(name);
      if (found && (!best || found.rank >= best.rank)) best = { ...found, seconds };
    }
    return best;
  }

  /** Picks the clip for the direction that the entity faces. `angle` is then set only in a `top` world. */
  private facing(animation: Animation, { facing }: Sprite, angle: number | undefined) {
    const across = angle === undefined ? 0 : Math.round(Math.cos(angle * DEGREE) * 100);
    const level = (across || facing) < 0 ? "left" : "right";
    return this.clipFor(animation, angle === undefined ? level : SIDES[Math.round(angle / 90) & 3], level);
  }

  /** Falls back from `side` to `level`, the nearer of left and right, and then to a mirrored clip. */
  private clipFor(animation: Animation, side: Side, level: Side): { clip: Clip; isMirrored: boolean } {
    const opposite = OPPOSITE[level as keyof typeof OPPOSITE];
    const exact = animation[side] ?? animation[level];
    if (exact) return { clip: exact, isMirrored: false };
    if (animation[opposite]) return { clip: animation[opposite], isMirrored: true };
    return { clip: animation.any ?? Object.values(animation)[0], isMirrored: this.sheet.faces === opposite };
  }
}
