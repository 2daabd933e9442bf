import { quote, suggest } from "../../fsm/internal.js";
import type { Frame } from "../../world/index.js";
import { wholeAngle } from "../../world/internal.js";
import type { GameInfo } from "../connection/game-info.js";

/**
 * The input of one frame. `moveX` and `moveY` are -1, 0 or 1, `aim` is in degrees, and any other key is one of the
 * game's buttons.
 */
export type Controls = Record<string, number | boolean | undefined>;

export function toFrame({ moveX, moveY, ...rest }: Controls, info: GameInfo, lastAim: number): Frame {
  const frame: Frame = { moveX: Math.sign(Number(moveX)) || 0, moveY: Math.sign(Number(moveY)) || 0, buttons: 0 };
  if (info.aim) frame.aim = lastAim;
  for (const [name, value] of Object.entries(rest)) {
    // A game with no aim may have a button of that name.
    const bit = info.buttons.indexOf(name);
    if (bit >= 0) frame.buttons |= value ? 1 << bit : 0;
    else if (name !== "aim") throw unknownButton(name, info);
    else if (value !== undefined) frame.aim = checkedAim(value, info);
  }
  return frame;
}

function unknownButton(name: string, { aim, buttons }: GameInfo): TypeError {
  const known = ["moveX", "moveY", ...(aim ? ["aim"] : []), ...buttons];
  return new TypeError(`This game has no button ${quote(name)}. ${suggest(name, known)}`);
}

function checkedAim(degrees: number | boolean, { aim }: GameInfo): number {
  if (!aim) throw new TypeError("This game has no aim. Write aim: true in its room file.");
  if (!Number.isFinite(degrees)) throw new TypeError(`aim takes a number of degrees, not ${quote(String(degrees))}.`);
  return wholeAngle(degrees as number);
}
