import type { GameInfo } from "../../../client/internal.js";
import type { Terrain } from "../../../world/internal.js";

/** How much of the world a player sees. A short screen shows less height, so that figures do not get too small. */
const SHOWN = { height: 640, minHeight: 480, minWidth: 640 };
/** The fraction of the server's view box that is shown. The rest is a margin for entities that are partly visible. */
const SENT_SHARE = 0.85;
const REACH_SHARE = 0.96;
/** Leaves room for the meter under a player on the lowest floor. */
const BELOW_MAP = 48;
const LAG_MS = 140;

/** The world position of the canvas's centre, and CSS pixels per world pixel. */
export interface FreeCamera {
  x: number;
  y: number;
  scale: number;
}

type Point = { x: number; y: number };

function clamp(value: number, min: number, max: number): number {
  return Math.max(min, Math.min(max, value));
}

/** Follows a player, and never shows more than the server sends, so nothing is seen to pop in. */
export class PlayerCamera {
  private aim: (Point & { at: number }) | undefined;

  constructor(private readonly canvas: HTMLCanvasElement) {}

  follow(me: Point, now: number, { view, world }: GameInfo, terrain: Terrain): FreeCamera {
    const [clientWidth, clientHeight] = [this.canvas.clientWidth || 1, this.canvas.clientHeight || 1];
    const scale = Math.max(
      Math.min(clientHeight / clamp(clientHeight, SHOWN.minHeight, SHOWN.height), clientWidth / SHOWN.minWidth),
      clientHeight / (view.height * SENT_SHARE),
      clientWidth / (view.width * SENT_SHARE),
    );
    const [width, height] = [clientWidth / scale, clientHeight / scale];
    const aim = this.lagBehind(me, now, width, height);
    // From above it is centred even at the map's edge, so that the player is never under a card and can aim all round.
    const { x, y } = world === "top" ? aim : withinMap(aim, width, height, terrain);
    const [slackX, slackY] = [(view.width * REACH_SHARE - width) / 2, (view.height * REACH_SHARE - height) / 2];
    return { x: clamp(x, me.x - slackX, me.x + slackX), y: clamp(y, me.y - slackY, me.y + slackY), scale };
  }

  private lagBehind(me: Point, now: number, width: number, height: number): Point {
    const { aim } = this;
    const old = aim && Math.abs(aim.x - me.x) < width && Math.abs(aim.y - me.y) < height ? aim : { ...me, at: now };
    const share = 1 - Math.exp((old.at - now) / LAG_MS);
    this.aim = { x: old.x + (me.x - old.x) * share, y: old.y + (me.y - old.y) * share, at: now };
    return this.aim;
  }
}

function withinMap({ x, y }: Point, width: number, height: number, terrain: Terrain): Point {
  return {
    x: width > terrain.width ? terrain.width / 2 : clamp(x, width / 2, terrain.width - width / 2),
    y: Math.min(terrain.height + BELOW_MAP - height / 2, y - height * 0.1),
  };
}
