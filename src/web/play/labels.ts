import type { KindLook, Sprite } from "../../client/index.js";
import { teamColor } from "./colors.js";
import { poseOf } from "./poses.js";
import type { Recent } from "./recent.js";
import type { Screen } from "./screen.js";
import type { Showing } from "./showing.js";
import { Stamps } from "./stamps.js";

const [GREEN, RED, GOLD, BLUE, WHITE] = ["#7bd389", "#ff6b7a", "#ffd166", "#8fdcff", "#ffffff"];
const BAR = { width: 30, height: 4, lift: 12 };
const LINE = 13;
const WIDEST = 260;
const CHANGE_MS = 900;
/** A camera that is further out than this shrinks the labels too. */
const LEAST_SCALE = 0.45;

/** What stands over an entity: its health, its name, and for those who want them its states. */
export class Labels {
  private readonly stamps: Stamps;
  /** The canvas's pixels for each of a label's. */
  private unit = 1;
  private showsStates = true;

  constructor(
    private readonly screen: Screen,
    private readonly game: Showing,
  ) {
    this.stamps = new Stamps(screen);
  }

  begin(showsStates: boolean): void {
    const { scale } = this.screen;
    // On a phone the world is drawn small, and text must still be read.
    this.unit = Math.max(scale, Math.min(1, scale / LEAST_SCALE)) * devicePixelRatio;
    this.stamps.begin(this.unit);
    this.showsStates = showsStates;
  }

  draw(sprite: Sprite, kind: KindLook, recent: Recent, now: number, isSelected: boolean): void {
    const { screen, game, showsStates } = this;
    const { x, y, hp, maxHp, faulted } = sprite;
    const isMe = sprite.id === game.me?.id;
    const isPlayer = kind.role === "player";
    if (isSelected || faulted) {
      const radius = Math.max(kind.width, kind.height) * 0.72;
      screen.at(x, y - kind.height / 2, (pen) => pen.arc(faulted ? "#ff3b53" : GOLD, 2, 0, 0, radius));
    }
    const head = y - kind.height;
    // Among a game's own art, a monster has no bar until it is hurt.
    if (maxHp > 0 && hp > 0 && (showsStates || isPlayer || hp < maxHp)) this.drawBar(sprite, head, recent, now);

    // The own player's are above those of whatever it is fighting.
    let lift = BAR.lift + (isMe && showsStates ? 17 : 4);
    const write = (color: string, size: number, text: string) => {
      this.write(color, size, text, x, head, lift);
      lift += LINE;
    };
    if (showsStates) {
      // Of the further regions, only those that are doing something.
      const states = sprite.states.filter(({ name }, index) => index === 0 || poseOf(kind, name));
      const color = faulted ? RED : isSelected ? GOLD : isMe ? BLUE : "#cfd6e4";
      write(color, 11, (faulted ? "frozen: " : "") + states.map(({ name }) => name).join(" + "));
    }
    if (sprite.name !== sprite.id) {
      const isDown = maxHp > 0 && hp <= 0;
      write(isDown ? "#9aa3b5" : game.info.teams?.length ? teamColor(sprite.team) : WHITE, 12, sprite.name);
    }
    if (isMe) screen.at(x, head, (pen) => pen.polygon(BLUE, -5, -lift - 7, 5, -lift - 7, 0, -lift - 1), this.unit);
    if (isPlayer && maxHp > 0 && hp <= 0) this.drawSkull(x, head);
  }

  /** The health that it has just lost or won, as a number that rises and fades. */
  drawChange({ x, y, id }: Sprite, kind: KindLook, { change, changedAt }: Recent, now: number): void {
    const age = (now - changedAt) / CHANGE_MS;
    if (age >= 1 || Math.abs(change) < 0.5) return;
    const color = change > 0 ? GREEN : id === this.game.me?.id ? RED : GOLD;
    const text = `${change > 0 ? "+" : "−"}${Math.round(Math.abs(change))}`;
    this.screen.context.globalAlpha = Math.min(1, 3 * (1 - age));
    this.write(color, 16, text, x + kind.width / 2 + this.inWorld(18), y - kind.height, 34 * Math.sqrt(age) - 14);
    this.screen.context.globalAlpha = 1;
  }

  private inWorld(length: number): number {
    return (length * this.unit) / this.screen.zoom;
  }

  private write(color: string, size: number, text: string, x: number, y: number, lift: number): void {
    this.stamps.draw(`${color} ${size} ${text}`, x, y - this.inWorld(lift), WIDEST / 2 + 3, size + 4, (pen) =>
      pen.text(color, size, text, 0, 0, WIDEST),
    );
  }

  private drawBar({ x, hp, maxHp }: Sprite, head: number, { change, changedAt }: Recent, now: number): void {
    const { screen, unit } = this;
    const [left, top] = [
      screen.x(x) - Math.round((BAR.width / 2) * unit),
      screen.y(head) - Math.round(BAR.lift * unit),
    ];
    const fill = (color: string, share: number) => {
      screen.context.fillStyle = color;
      screen.context.fillRect(
        left,
        top,
        Math.ceil(BAR.width * unit * Math.min(1, share)),
        Math.ceil(BAR.height * unit),
      );
    };
    const share = hp >= maxHp ? 1 : hp / maxHp;
    if (share < 1) fill("#0c1120b0", 1);
    // What was just lost drains away.
    const fading = Math.max(0, 1 - (now - changedAt) / CHANGE_MS);
    if (change < 0 && fading > 0) fill(WHITE, (hp - change * fading) / maxHp);
    fill(share > 0.35 ? GREEN : RED, share);
  }

  private drawSkull(x: number, head: number): void {
    this.stamps.draw("skull", x, head, 12, 12, (pen) => {
      pen.oval("#0c1120b0", 0, -2, 9.5);
      pen.oval("#e6ebf5", 0, -4, 6.5, 5.5);
      pen.box("#e6ebf5", -3.5, -1, 7, 5, 1);
      for (const side of [-1, 1]) pen.oval("#0c1120", side * 2.7, -3.5, 1.8);
    });
  }
}
