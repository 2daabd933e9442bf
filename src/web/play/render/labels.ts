import type { KindLook, Sprite } from "../../../client/index.js";
import { isOwnRegion } from "../../../fsm/internal.js";
import { labelOf } from "../hud/words.js";
import { teamColor } from "./colors.js";
import { LabelStacker } from "./label-stacker.js";
import { fontOf } from "./pen.js";
import type { Activity } from "./activity.js";
import type { Screen } from "./screen.js";
import type { StageSource } from "./stage-source.js";
import { BitmapCache } from "./bitmap-cache.js";

const [GREEN, RED, GOLD, BLUE, WHITE] = ["#7bd389", "#ff6b7a", "#ffd166", "#8fdcff", "#ffffff"];
const PALE = "#cfd6e4";
const BAR = { width: 30, height: 4, lift: 12 };
const LINE = 13;
const MAX_TEXT_WIDTH = 260;
const CHANGE_MS = 900;
/** A camera that is further out than this shrinks the labels too. */
const MIN_SCALE = 0.45;
const MAX_RISE = 5 * LINE;
const MAX_CACHED_WIDTHS = 2000;
const MEASURED_SIZE = 12;
/** States are left out if they would overlap others by more than about this share, since neither could be read. */
const MAX_OVERLAP = 0.4;

interface Line {
  color: string;
  size: number;
  text: string;
}

/** Draws what is above an entity's head: its health bar, its name and, if asked, its states. */
export class Labels {
  private readonly bitmaps: BitmapCache;
  /** Canvas pixels per label pixel. */
  private unit = 1;
  private showsStatesOf = { player: false, npc: false };
  private readonly stacker = new LabelStacker();
  /** The middle part of each NPC's states that have been written in this frame. */
  private readonly writtenStates = new LabelStacker();
  /** Of texts at `MEASURED_SIZE`. */
  private readonly widths = new Map<string, number>();

  constructor(
    private readonly screen: Screen,
    private readonly game: StageSource,
  ) {
    this.bitmaps = new BitmapCache(screen);
  }

  begin(showsStatesOf: { player: boolean; npc: boolean }): void {
    const { scale } = this.screen;
    // On a phone the world is drawn small, and text must still be read.
    this.unit = Math.max(scale, Math.min(1, scale / MIN_SCALE)) * devicePixelRatio;
    this.bitmaps.begin(this.unit);
    this.showsStatesOf = showsStatesOf;
    this.stacker.clear();
    this.writtenStates.clear();
    if (this.widths.size > MAX_CACHED_WIDTHS) this.widths.clear();
  }

  /** Whether there is anything to show for one that is not selected. Most of a crowd have nothing. */
  hasAny({ id, name, hp, maxHp, faulted }: Sprite, kind: KindLook): boolean {
    if (kind.role === "player" || this.showsStatesOf.npc || faulted || name !== id) return true;
    return (hp > 0 && hp < maxHp) || Boolean(labelOf(this.game.info, kind.name));
  }

  drawBar({ x, y, hp, maxHp }: Sprite, kind: KindLook, { change, changedAt }: Activity, now: number): void {
    // A monster has no bar until it is hurt.
    if (maxHp === 0 || hp <= 0 || !(hp < maxHp || kind.role === "player" || this.showsStatesOf.npc)) return;
    const { screen, unit } = this;
    const left = screen.x(x) - Math.round((BAR.width / 2) * unit);
    const top = screen.y(y - kind.height) - Math.round(BAR.lift * unit);
    const share = hp >= maxHp ? 1 : hp / maxHp;
    if (share < 1) this.fillBar(left, top, "#0c1120b0", 1);
    // What was just lost drains away.
    const fading = Math.max(0, 1 - (now - changedAt) / CHANGE_MS);
    if (change < 0 && fading > 0) this.fillBar(left, top, WHITE, (hp - change * fading) / maxHp);
    this.fillBar(left, top, share > 0.35 ? GREEN : RED, share);
  }

  draw(sprite: Sprite, kind: KindLook, isSelected: boolean): void {
    const { screen, game } = this;
    const { x, y, hp, maxHp, faulted } = sprite;
    const isMe = sprite.id === game.me?.id;
    const isPlayer = kind.role === "player";
    const showsStates = this.showsStatesOf[isPlayer ? "player" : "npc"];
    if (isSelected || faulted) {
      const radius = Math.max(kind.width, kind.height) * 0.72;
      screen.at(x, y - kind.height / 2, (pen) => pen.arc(faulted ? "#ff3b53" : GOLD, 2, 0, 0, radius));
    }
    const head = y - kind.height;
    const isNamed = sprite.name !== sprite.id;
    const lines: Line[] = [];
    if (showsStates) {
      const states = sprite.states.map(({ name }) => name).filter((name) => !isOwnRegion(name));
      const color = faulted ? RED : isSelected ? GOLD : isMe ? BLUE : PALE;
      const text = (faulted ? "frozen: " : "") + states.join(" + ");
      const line = { color, size: 11, text };
      const isAlwaysShown = isPlayer || isNamed || isSelected || faulted;
      if (text && (isAlwaysShown || this.claimPlace(line, x, head))) lines.push(line);
    }
    if (isNamed) {
      const isDown = maxHp > 0 && hp <= 0;
      const color = isDown ? "#9aa3b5" : game.info.teams?.length ? teamColor(sprite.team) : WHITE;
      lines.push({ color, size: 12, text: sprite.name });
    }
    const title = !isNamed && (hp > 0 || maxHp === 0) && labelOf(game.info, kind.name);
    if (title) lines.push({ color: sprite.team === "neutral" ? GOLD : PALE, size: 11, text: title });
    // A player's labels are higher, to clear those of the NPC that it is fighting.
    let lift = BAR.lift + (isPlayer && this.showsStatesOf.npc ? 17 : 4);
    const rise = isNamed || isMe ? this.findRoom(lines, isMe, x, head, lift) : 0;
    if (rise !== undefined) {
      lift += rise;
      for (const { color, size, text } of lines) {
        this.write(color, size, text, x, head, lift);
        lift += LINE;
      }
    }
    if (isMe) screen.at(x, head, (pen) => pen.polygon(BLUE, -5, -lift - 7, 5, -lift - 7, 0, -lift - 1), this.unit);
    if (isPlayer && maxHp > 0 && hp <= 0) this.drawSkull(x, head);
  }

  /** The health that it has just lost or won, as a number that rises and fades. */
  drawChange({ x, y, id, maxHp }: Sprite, kind: KindLook, { change, changedAt }: Activity, now: number): void {
    const age = (now - changedAt) / CHANGE_MS;
    // Of one that any blow kills, the number would say nothing.
    if (age >= 1 || Math.abs(change) < 0.5 || maxHp === 1) return;
    const color = change > 0 ? GREEN : id === this.game.me?.id ? RED : GOLD;
    const text = `${change > 0 ? "+" : "−"}${Math.round(Math.abs(change))}`;
    this.screen.context.globalAlpha = Math.min(1, 3 * (1 - age));
    this.write(color, 16, text, x + kind.width / 2 + this.inWorld(18), y - kind.height, 34 * Math.sqrt(age) - 14);
    this.screen.context.globalAlpha = 1;
  }

  /** How far the lines must rise to clear the labels drawn so far. Undefined if there is no room. */
  private findRoom(lines: Line[], hasArrow: boolean, x: number, head: number, lift: number): number | undefined {
    const { screen, unit } = this;
    const width = Math.max(10, ...lines.map((line) => this.widthOf(line))) + 4;
    const height = (lines.length + Number(hasArrow)) * LINE;
    return this.stacker.place({ x: screen.x(x) / unit, bottom: screen.y(head) / unit - lift, width, height }, MAX_RISE);
  }

  /** Whether an NPC's states can be read here, beside those that are written already. */
  private claimPlace(line: Line, x: number, head: number): boolean {
    const scale = this.screen.zoom / this.unit;
    const [width, height] = [this.widthOf(line) * (1 - MAX_OVERLAP), LINE * (1 - MAX_OVERLAP)];
    return this.writtenStates.place({ x: x * scale, bottom: head * scale, width, height }, 0) !== undefined;
  }

  private widthOf({ size, text }: Line): number {
    const { widths, screen } = this;
    if (!widths.has(text)) {
      screen.context.font = fontOf(MEASURED_SIZE);
      widths.set(text, screen.context.measureText(text).width);
    }
    return Math.min(MAX_TEXT_WIDTH, (widths.get(text)! * size) / MEASURED_SIZE);
  }

  private inWorld(length: number): number {
    return (length * this.unit) / this.screen.zoom;
  }

  private write(color: string, size: number, text: string, x: number, y: number, lift: number): void {
    this.bitmaps.draw(`${color} ${size} ${text}`, x, y - this.inWorld(lift), MAX_TEXT_WIDTH / 2 + 3, size + 4, (pen) =>
      pen.text(color, size, text, 0, 0, MAX_TEXT_WIDTH),
    );
  }

  private fillBar(left: number, top: number, color: string, share: number): void {
    const { screen, unit } = this;
    screen.context.fillStyle = color;
    screen.context.fillRect(left, top, Math.ceil(BAR.width * unit * Math.min(1, share)), Math.ceil(BAR.height * unit));
  }

  private drawSkull(x: number, head: number): void {
    this.bitmaps.draw("skull", x, head, 12, 12, (pen) => {
      pen.oval("#0c1120b0", 0, -2, 9.5);
      pen.oval("#e6ebf5", 0, -4, 6.5, 5.5);
      pen.box("#e6ebf5", -3.5, -1, 7, 5, 1);
      for (const side of [-1, 1]) pen.oval("#0c1120", side * 2.7, -3.5, 1.8);
    });
  }
}
