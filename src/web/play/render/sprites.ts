import type { KindLook, Sprite } from "../../../client/index.js";
import { Space } from "../../../world/internal.js";
import type { SheetPainter } from "../art/sheet.js";
import { colorOf, teamColor } from "./colors.js";
import { Effects } from "./effects.js";
import { FigurePainter } from "./figure-painter.js";
import type { Stance } from "./figures.js";
import { DEGREE } from "./pen.js";
import { POSE_DRAWINGS, poseOf } from "./poses.js";
import type { Activity } from "./activity.js";
import type { Screen } from "./screen.js";
import type { StageSource } from "./stage-source.js";
import { BitmapCache } from "./bitmap-cache.js";

const AIM_GAP = 9;
/** A bolt's heading is rounded to this many degrees, so that many share a cached bitmap. */
const BOLT_STEP = 5;
const FLASH_MS = 160;
const MOVING_MS = 120;
const DEAD_OPACITY = 0.55;
const HIDDEN_OPACITY = 0.35;

/** What a frame shows of an entity besides its states. */
export interface SpriteStatus {
  isMoving: boolean;
  isHit: boolean;
  isDead: boolean;
  /** Its aim, or else its heading, in degrees. Undefined if it has neither. */
  angle: number | undefined;
  /** From the side, a projectile that flies left is the mirror image of one at `angle`, and so is not upside down. */
  isFlipped: boolean;
}

/** Draws entities, each from its kind's sheet or else as a figure. */
export class Sprites {
  private readonly bitmaps: BitmapCache;
  private readonly effects: Effects;
  private readonly painters = new Map<string, FigurePainter>();
  /** By kind. It is looked up afresh in each frame, since a reload may change it. */
  private readonly firstStates = new Map<string, string | undefined>();
  private readonly blocks;
  private readonly isTop: boolean;

  constructor(
    private readonly screen: Screen,
    private readonly game: StageSource,
  ) {
    this.bitmaps = new BitmapCache(screen);
    this.blocks = new Space(game.info, 1).blocks;
    this.isTop = game.info.world === "top";
    this.effects = new Effects(screen, this.isTop);
  }

  begin(): void {
    this.bitmaps.begin(this.screen.zoom);
    this.effects.begin();
    this.firstStates.clear();
  }

  draw(sprite: Sprite, kind: KindLook, sheet: SheetPainter | undefined, activity: Activity, now: number): void {
    const { screen } = this;
    const { states, heading } = sprite;
    const isMoving = now - activity.movedAt < MOVING_MS;
    // If the first region's state has no pose, the entity walks or idles according to its movement.
    const poses = states.map(
      ({ name }, index) => poseOf(kind, name) ?? (index > 0 ? "none" : isMoving ? "walk" : "idle"),
    );
    const isDead = poses.includes("dead") || (sprite.maxHp > 0 && sprite.hp <= 0);
    const aim = this.game.info.aim && kind.role === "player" ? sprite.aim : undefined;
    const isFlipped = !this.isTop && heading !== undefined && heading > 90 && heading < 270;
    const angle = isFlipped ? 180 - heading : this.isTop ? (aim ?? heading) : heading;
    const status = { isMoving, isDead, isHit: now - activity.hitAt < FLASH_MS, angle, isFlipped };
    const color = status.isHit ? "#ffffff" : this.colorOf(sprite, kind);

    if (sprite.hidden) screen.context.globalAlpha = HIDDEN_OPACITY;
    if (sheet) {
      if (this.game.info.teams?.includes(sprite.team)) this.drawTeamRing(sprite, kind);
      sheet.draw(this.bitmaps, sprite, kind, status);
    } else if (sprite.projectile && !kind.look.shape) {
      this.drawBolt(sprite, kind, color);
    } else if (this.isTop && kind.look.shape === "door") {
      this.drawDoor(sprite, kind, color);
    } else {
      if (sprite.solid) this.drawWall(sprite, kind);
      const isUsed = kind.look.shape === "door" ? !sprite.solid : this.hasLeftFirstState(sprite);
      const stance: Stance = { lean: 0, stride: 0, arm: 0.9, height: 1, eyesShut: false, isUsed };
      for (let index = 0; index < states.length; index++)
        Object.assign(stance, POSE_DRAWINGS[poses[index]].stance?.(states[index].seconds));
      if (isDead) screen.context.globalAlpha *= DEAD_OPACITY;
      this.painterOf(kind).draw(this.bitmaps, sprite, color, stance, status);
    }

    for (let index = 0; index < states.length; index++) {
      const { name, seconds } = states[index];
      const { effect, turnsWith } = POSE_DRAWINGS[poses[index]];
      // A sheet has only the effects that the room file asks for.
      if (!effect || (sheet && !Object.hasOwn(kind.look.poses ?? {}, name))) continue;
      const pointing = turnsWith === "aim" ? (aim ?? heading) : turnsWith && heading;
      this.effects.draw(poses[index], seconds, sprite, kind.height, pointing);
    }
    if (isDead || sprite.hidden) screen.context.globalAlpha = 1;
    if (aim !== undefined && !isDead) this.drawAim(sprite, kind, aim, color);
  }

  private painterOf(kind: KindLook): FigurePainter {
    const { painters } = this;
    if (!painters.has(kind.name)) painters.set(kind.name, new FigurePainter(kind, this.isTop));
    return painters.get(kind.name)!;
  }

  private drawAim({ x, y }: Sprite, { width, height }: KindLook, aim: number, color: string): void {
    const from = Math.max(width, height) / 2 + AIM_GAP;
    this.screen.at(x, y - height / 2, (pen) => {
      pen.context.rotate(aim * DEGREE);
      pen.polygon(color, from, -5, from + 10, 0, from, 5, from + 2, 0);
    });
  }

  /** Members of the room's teams wear their team's colour. Otherwise other players differ by class, or else by id. */
  private colorOf({ id, team }: Sprite, { name, role, look }: KindLook): string {
    const { info, me } = this.game;
    if (info.teams?.includes(team)) return teamColor(team);
    const isSameClass = role === "player" && name === me?.kind && id !== me.id;
    return isSameClass ? colorOf(id) : (look.color ?? colorOf(name));
  }

  private hasLeftFirstState({ kind, states }: Sprite): boolean {
    if (!this.firstStates.has(kind)) this.firstStates.set(kind, this.game.firstStateOf(kind));
    return this.firstStates.get(kind) !== states[0].name;
  }

  /** A projectile with neither art nor a shape: its own size, with a tail. */
  private drawBolt({ x, y, heading = 0 }: Sprite, { width, height }: KindLook, color: string): void {
    const turn = Math.round(heading / BOLT_STEP) * BOLT_STEP;
    const [tail, radius] = [width / 2 + Math.max(width, height), height / 2];
    this.bitmaps.draw(`bolt ${color} ${width} ${height} ${turn}`, x, y - radius, tail, tail, (pen) => {
      pen.context.rotate(turn * DEGREE);
      pen.oval(color, 0, 0, width / 2, radius);
      pen.context.globalAlpha *= 0.45;
      pen.polygon(color, 0, -radius, -tail, 0, 0, radius);
    });
  }

  /** A sprite sheet is not tinted, so a ring at its feet shows its team's colour. */
  private drawTeamRing({ x, y, team }: Sprite, { width }: KindLook): void {
    const radius = width / 2 + 5;
    this.bitmaps.draw(`team ${team} ${width}`, x, y, radius, radius, (pen) =>
      pen.oval(teamColor(team), 0, 0, radius, radius / 3),
    );
  }

  /** From above, a door fills the tiles that it blocks, whichever way its wall runs. An open one leaves its frame. */
  private drawDoor({ x, y, solid }: Sprite, kind: KindLook, color: string): void {
    const { left, top, right, bottom } = this.blocks.set(0, kind, Math.round(x), Math.round(y));
    const [width, height] = [right - left, bottom - top];
    this.screen.at(left, top, (pen) => {
      if (solid) {
        pen.box("#66749a", 0, 0, width, height, 2);
        pen.box(color, 2, 2, width - 4, height - 4);
        for (let plank = 8; plank < width - 4; plank += 8) pen.box("#00000040", plank, 2, 1, height - 4);
      }
      pen.line(color, 1.5, 1, 1, width - 1, 1, width - 1, height - 1, 1, height - 1, 1, 1);
    });
  }

  /** Draws the tiles that a solid entity blocks, which may be more than its figure covers. */
  private drawWall({ x, y }: Sprite, kind: KindLook): void {
    const { left, top, right, bottom } = this.blocks.set(0, kind, Math.round(x), Math.round(y));
    this.screen.at(left, top, (pen) => pen.box("#4a5678", 0, 0, right - left, bottom - top, 2));
  }
}
