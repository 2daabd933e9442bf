import type { KindLook, Sprite } from "../../client/index.js";
import type { Pose, ShapeName } from "../../protocol/internal.js";
import { createSpace } from "../../world/internal.js";
import { colorOf, teamColor } from "./colors.js";
import { FIGURES, type Stance } from "./figures.js";
import { OVERHEAD_FIGURES } from "./overhead.js";
import { DEGREE, type Pen } from "./pen.js";
import { POSE_DRAWINGS } from "./poses.js";
import type { Showing } from "./showing.js";

const FIGURE_HEIGHT = 44;
const AIM_GAP = 9;
const FLASH_MS = 160;
const STANDING: Stance = { lean: 0, stride: 0, arm: 0.9, height: 1, eyesShut: false, isUsed: false };

function poseOf({ look }: KindLook, state: string): Pose | undefined {
  if (look.poses && Object.hasOwn(look.poses, state)) return look.poses[state] as Pose;
  return Object.hasOwn(POSE_DRAWINGS, state) ? (state as Pose) : undefined;
}

/** Draws entities, remembering enough of each to show that it moves or has been hit. */
export class Sprites {
  private last = new Map<string, { x: number; y: number; hp: number; movedAt: number; hitAt: number }>();
  private readonly blocks;
  private readonly isTop: boolean;

  constructor(
    private readonly pen: Pen,
    private readonly game: Showing,
  ) {
    this.blocks = createSpace(game.info, 1).blocks;
    this.isTop = game.info.world === "top";
  }

  track(sprites: Sprite[], now: number): void {
    this.last = new Map(
      sprites.map(({ id, x, y, hp }) => {
        const old = this.last.get(id) ?? { x, y, hp, movedAt: -Infinity, hitAt: -Infinity };
        const hasMoved = x !== old.x || (this.isTop && y !== old.y);
        return [id, { x, y, hp, movedAt: hasMoved ? now : old.movedAt, hitAt: hp < old.hp ? now : old.hitAt }];
      }),
    );
  }

  drawFigure(sprite: Sprite, kind: KindLook, now: number): void {
    const { pen } = this;
    const { movedAt, hitAt } = this.last.get(sprite.id)!;
    // A first state with no pose of its own is drawn by what the body does.
    const fallback = now - movedAt < 120 ? "walk" : "idle";
    const poses = sprite.states.map(({ name, seconds }, index) => ({
      pose: poseOf(kind, name) ?? (index === 0 ? fallback : "none"),
      seconds,
    }));
    const stance: Stance = Object.assign(
      { ...STANDING, isUsed: kind.look.shape === "door" ? !sprite.solid : this.hasMovedOn(sprite) },
      ...poses.map(({ pose, seconds }) => POSE_DRAWINGS[pose].stance?.(seconds)),
    );
    const shape = (kind.look.shape ?? (kind.height > kind.width ? "person" : "blob")) as ShapeName;
    const color = now - hitAt < FLASH_MS ? "#ffffff" : this.colorOf(sprite, kind);
    const isDead = poses.some(({ pose }) => pose === "dead");
    const heading = this.isTop ? sprite.heading : undefined;
    const aim = this.game.info.aim && kind.role === "player" ? sprite.aim : undefined;
    const angles = { heading, aim: aim ?? heading };
    const overhead = this.isTop ? OVERHEAD_FIGURES[shape] : undefined;
    const middle = -kind.height / 2;

    if (sprite.solid) this.drawWall(sprite, kind);
    pen.apart((context) => {
      context.translate(sprite.x, sprite.y);
      if (isDead) context.globalAlpha = 0.55;
      pen.apart(() => {
        if (overhead) {
          const scale = Math.max(kind.width, kind.height) / FIGURE_HEIGHT;
          context.translate(0, middle);
          context.rotate((angles.aim ?? 0) * DEGREE);
          context.scale(scale, scale);
          overhead(pen, color, stance);
        } else {
          const scale = kind.height / FIGURE_HEIGHT;
          context.translate(0, -Math.abs(stance.lean) * 5);
          context.scale(sprite.facing * scale, scale * stance.height);
          context.rotate(stance.lean);
          FIGURES[shape](pen, color, stance);
        }
      });
      for (const { pose, seconds } of poses) {
        const { effect, turnsWith } = POSE_DRAWINGS[pose];
        const angle = turnsWith && angles[turnsWith];
        if (angle === undefined) effect?.(pen, seconds, sprite.facing, -kind.height);
        else this.turned(angle, middle, () => effect?.(pen, seconds, 1, -kind.height));
      }
      if (aim === undefined || isDead) return;
      const x = Math.max(kind.width, kind.height) / 2 + AIM_GAP;
      this.turned(aim, middle, () => pen.polygon(color, x, middle - 5, x + 10, middle, x, middle + 5, x + 2, middle));
    });
  }

  drawLabel(sprite: Sprite, kind: KindLook, isSelected: boolean): void {
    const { pen, game } = this;
    const isMe = sprite.id === game.me?.id;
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
    const isNamed = sprite.name !== sprite.id;
    if (isNamed) pen.text(game.info.teams?.length ? teamColor(sprite.team) : "#ffffff", 12, sprite.name, x, y - 13);
    const tip = y - (isNamed ? 27 : 14);
    if (isMe) pen.polygon("#8fdcff", x - 5, tip - 6, x + 5, tip - 6, x, tip);
  }

  /** Draws turned about the point 0, `y`. */
  private turned(degrees: number, y: number, draw: () => void): void {
    this.pen.apart((context) => {
      context.translate(0, y);
      context.rotate(degrees * DEGREE);
      context.translate(0, -y);
      draw();
    });
  }

  /** Members of the room's teams wear their team's colour. Otherwise other players differ by class, or else by id. */
  private colorOf({ id, team }: Sprite, { name, role, look }: KindLook): string {
    const { info, me } = this.game;
    if (info.teams?.includes(team)) return teamColor(team);
    const isTwin = role === "player" && name === me?.kind && id !== me.id;
    return isTwin ? colorOf(id) : (look.color ?? colorOf(name));
  }

  private hasMovedOn({ kind, states }: Sprite): boolean {
    return this.game.firstStateOf(kind) !== states[0].name;
  }

  /** The tiles that it blocks, which may be more than its figure covers. */
  private drawWall({ x, y }: Sprite, kind: KindLook): void {
    const { left, top, right, bottom } = this.blocks.set(0, kind, Math.round(x), Math.round(y));
    this.pen.box("#4a5678", left, top, right - left, bottom - top, 2);
  }
}
