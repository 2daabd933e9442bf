import { quote, suggest } from "../../fsm/internal.js";
import type { Frame } from "../../world/index.js";
import { wholeAngle } from "../../world/internal.js";
import type { GameInfo } from "../connection/game-info.js";

/** The most that the wire's 32 bits hold. */
const MAX_PIXEL = 2 ** 31 - 1;

/**
 * The input of one frame. `moveX` and `moveY` are -1, 0 or 1, `aim` is in degrees, `pointerX` and `pointerY` are in the
 * world's pixels, and any other key is one of the game's buttons.
 */
export type Controls = Record<string, number | boolean | undefined>;

/** The controls that keep their last value, each with the key of the room file that it needs. */
const LASTING = {
  aim: { needs: "aim", unit: "degrees", round: wholeAngle },
  pointerX: { needs: "pointer", unit: "pixels", round: wholePixel },
  pointerY: { needs: "pointer", unit: "pixels", round: wholePixel },
} as const;
type Lasting = keyof typeof LASTING;

export function toFrame({ moveX, moveY, ...rest }: Controls, info: GameInfo, last: Partial<Frame>): Frame {
  const frame: Frame = { moveX: Math.sign(Number(moveX)) || 0, moveY: Math.sign(Number(moveY)) || 0, buttons: 0 };
  if (info.aim) frame.aim = 0;
  for (const name of lastingOf(info)) if (last[name] !== undefined) frame[name] = last[name];
  for (const [name, value] of Object.entries(rest)) {
    // A game with no aim or pointer may have a button of such a name.
    const bit = info.buttons.indexOf(name);
    if (bit >= 0) frame.buttons |= value ? 1 << bit : 0;
    else if (!isLasting(name)) throw unknownButton(name, info);
    else if (value !== undefined) frame[name] = checked(name, value, info);
  }
  return frame;
}

function isLasting(name: string): name is Lasting {
  return Object.hasOwn(LASTING, name);
}

function lastingOf(info: GameInfo): Lasting[] {
  return (Object.keys(LASTING) as Lasting[]).filter((name) => info[LASTING[name].needs]);
}

function unknownButton(name: string, info: GameInfo): TypeError {
  const known = ["moveX", "moveY", ...lastingOf(info), ...info.buttons];
  return new TypeError(`This game has no button ${quote(name)}. ${suggest(name, known)}`);
}

function checked(name: Lasting, value: number | boolean, info: GameInfo): number {
  const { needs, unit, round } = LASTING[name];
  if (!info[needs]) throw new TypeError(`This game has no ${needs}. Write ${needs}: true in its room file.`);
  if (!Number.isFinite(value)) throw new TypeError(`${name} takes a number of ${unit}, not ${quote(String(value))}.`);
  return round(value as number);
}

function wholePixel(pixels: number): number {
  return Math.max(-MAX_PIXEL, Math.min(MAX_PIXEL, Math.round(pixels)));
}
