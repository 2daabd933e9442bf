import type { Sprite } from "../../client/index.js";
import type { GameInfo } from "../../client/internal.js";
import type { Pose, ShapeName } from "../../protocol/internal.js";
import { FIGURES, type Stance } from "./figures.js";
import type { Pen } from "./pen.js";
import { POSE_DRAWINGS } from "./poses.js";

type KindInfo = GameInfo["kinds"][number];

const FIGURE_HEIGHT = 44;
const FLASH_MS = 160;
const STANDING: Stance = { lean: 0, stride: 0, arm: 0.9, height: 1, eyesShut: false, isUsed: false };

/** A hue from a name, so that kinds with no colour of their own still differ. */
function colorOf(name: string): string {
  return `hsl(${[...name].reduce((hue, letter) => (hue * 31 + letter.codePointAt(0)!) % 360, 7)} 65% 64%)`;
}

function poseOf({ look }: KindInfo, state: string): Pose | undefined {
  if (look.poses && Object.hasOwn(look.poses, state)) return look.poses[state] as Pose;
  return Object.hasOwn(POSE_DRAWINGS, state) ? (state as Pose) : undefined;
}

/** Draws entities, remembering enough of each to show that it moves or has been hit. */
export class Sprites {
  private last = new Map<string, { x: number; hp: number; movedAt: number; hitAt: number }>();

  constructor(private readonly pen: Pen) {}

  track(sprites: Sprite[], now: number): void {
    this.last = new Map(
      sprites.map(({ id, x, hp }) => {
        const old = this.last.get(id) ?? { x, hp, movedAt: -Infinity, hitAt: -Infinity };
        return [id, { x, hp, movedAt: x === old.x ? old.movedAt : now, hitAt: hp < old.hp ? now : old.hitAt }];
      }),
    );
  }

  drawFigure(sprite: Sprite, kind: KindInfo, isFriend: boolean, now: number): void {
    const { pen } = this;
    const { movedAt, hitAt } = this.last.get(sprite.id)!;
    // A first state with no pose of its own is drawn by what the body does.
    const fallback = now - movedAt < 120 ? "walk" : "idle";
    const poses = sprite.states.map(({ name, seconds }, index) => ({
      pose: poseOf(kind, name) ?? (index === 0 ? fallback : "none"),
      seconds,
    }));
    const stance: Stance = Object.assign(
      { ...STANDING },
      ...poses.map(({ pose, seconds }) => POSE_DRAWINGS[pose].stance?.(seconds)),
    );
    const shape = (kind.look.shape ?? (kind.height > kind.width ? "person" : "blob")) as ShapeName;
    const color =
      now - hitAt < FLASH_MS ? "#ffffff" : isFriend ? colorOf(sprite.id) : (kind.look.color ?? colorOf(kind.name));
    const scale = kind.height / FIGURE_HEIGHT;

    pen.apart((context) => {
      context.translate(sprite.x, sprite.y);
      if (poses.some(({ pose }) => pose === "dead")) context.globalAlpha = 0.55;
      pen.apart(() => {
        context.translate(0, -Math.abs(stance.lean) * 5);
        context.scale(sprite.facing * scale, scale * stance.height);
        context.rotate(stance.lean);
        FIGURES[shape](pen, color, stance);
      });
      for (const { pose, seconds } of poses) POSE_DRAWINGS[pose].effect?.(pen, seconds, sprite.facing, -kind.height);
    });
  }

  drawLabel(sprite: Sprite, kind: KindInfo, isMe: boolean, isSelected: boolean): void {
    const { pen } = this;
    const { x, hp, maxHp, faulted, states } = sprite;
    const top = sprite.y - kind.height - 12;
    if (isSelected || faulted)
      pen.arc(
        faulted ? "#ff3b53" : "#ffd166",
        2,
        x,
        sprite.y - kind.height / 2,
        Math.max(kind.width, kind.height) * 0.72,
      );
    if (maxHp > 0 && hp > 0) {
      pen.box("#0c1120b0", x - 15, top, 30, 4, 2);
      pen.box(hp / maxHp > 0.35 ? "#7bd389" : "#ff6b7a", x - 15, top, 30 * Math.min(1, hp / maxHp), 4, 2);
    }
    // Of the further regions, only those that are doing something.
    const names = states.filter(({ name }, index) => index === 0 || poseOf(kind, name)).map(({ name }) => name);
    const label = (faulted ? "frozen: " : "") + names.join(" + ");
    // Above the labels of whatever it is fighting.
    const y = top - (isMe ? 17 : 4);
    pen.text(faulted ? "#ff6b7a" : isSelected ? "#ffd166" : isMe ? "#8fdcff" : "#cfd6e4", 11, label, x, y);
    if (isMe) pen.polygon("#8fdcff", x - 5, y - 20, x + 5, y - 20, x, y - 14);
  }
}
