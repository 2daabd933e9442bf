import type { ShapeName } from "../../../protocol/internal.js";
import type { Pen } from "./pen.js";

/** How a figure holds itself. Angles are radians, clockwise. */
export interface Stance {
  lean: number;
  /** How far the legs are apart, from -1 to 1. */
  stride: number;
  /** 0 points ahead, and a positive angle down. */
  arm: number;
  /** A fraction of its full height. */
  height: number;
  eyesShut: boolean;
  /** For an object such as a door: whether it is open, pulled or raised. */
  isUsed: boolean;
}

export const [DARK, STEEL, SKIN, WOOD] = ["#1a2033", "#d5deeb", "#f3cfae", "#8a623d"];

export type Figure = (pen: Pen, color: string, stance: Stance) => void;

function legs(pen: Pen, stride: number, hip: number, ...hips: number[]): void {
  hips.forEach((x, i) => pen.line("#66749a", 5, x, hip, x + stride * (i % 2 ? 7 : -7), -2.5));
}

export function eye(pen: Pen, color: string, x: number, y: number, shut: boolean): void {
  pen.oval(color, x, y, shut ? 2.4 : 1.7, shut ? 0.6 : 2);
}

function arm(pen: Pen, color: string, angle: number, blade = 0): void {
  pen.withSavedState((context) => {
    context.translate(1, -25);
    context.rotate(angle);
    if (blade > 0) pen.line(STEEL, 3, 10, 0, 10 + blade, -blade * 0.75);
    pen.line(color, 5, 0, 0, 10, 0);
  });
}

function humanoid(pen: Pen, color: string, { stride, eyesShut }: Stance): void {
  legs(pen, stride, -13, -3, 3);
  pen.box(color, -9, -30, 18, 20, 6);
  pen.oval(SKIN, 1, -36, 8);
  eye(pen, DARK, 5, -36, eyesShut);
}

/** Each draws in a box 44 high, facing right, with its feet at 0, 0. */
export const FIGURES: Record<ShapeName, Figure> = {
  person(pen, color, stance) {
    humanoid(pen, color, stance);
    pen.polygon("#e9c97b", -12, -39, 14, -39, 1, -48);
    arm(pen, SKIN, stance.arm);
  },
  hero(pen, color, stance) {
    pen.polygon("#ffffffd0", -4, -30, -15 - stance.lean * 30, -11 - stance.lean * 24, -4, -13);
    humanoid(pen, color, stance);
    pen.polygon("#8a4b2d", -8, -33, -9, -44, -3, -43, 0, -48, 4, -44, 10, -44, 8, -39, -2, -39);
    arm(pen, SKIN, stance.arm, 13);
  },
  knight(pen, color, stance) {
    humanoid(pen, color, stance);
    pen.box(STEEL, -8, -45, 18, 16, 6);
    pen.box(DARK, 1, -39, 9, stance.eyesShut ? 1 : 3, 1);
    pen.oval(color, -4, -47, 6, 3);
    arm(pen, "#8e9ab3", stance.arm, 17);
  },
  mage(pen, color, stance) {
    humanoid(pen, color, stance);
    pen.polygon(color, -9, -16, 9, -16, 12, -5, -12, -5);
    pen.polygon(color, -13, -40, 14, -40, -3, -57);
    pen.line(WOOD, 2.5, 13, -2, 13, -38);
    pen.oval("#6ff7e8", 13, -41, 3.5);
    arm(pen, SKIN, stance.arm);
  },
  robot(pen, color, { stride, arm: angle, eyesShut }) {
    pen.box("#39425e", -14, -9, 28, 9, 4.5);
    for (const x of [-9, 0, 9]) pen.oval(STEEL, x + stride, -4.5, 2);
    pen.box(color, -12, -29, 24, 19, 3);
    pen.box(color, -9, -43, 20, 12, 3);
    pen.box(DARK, -1, -40, 10, 6, 2);
    eye(pen, "#6ff7e8", 5, -37, eyesShut);
    pen.line(STEEL, 1.5, -4, -43, -4, -49);
    pen.oval("#ff6b7a", -4, -50, 2);
    arm(pen, "#66749a", angle);
  },
  beast(pen, color, { stride, eyesShut }) {
    legs(pen, stride, -14, -19, -12, 8, 15);
    pen.polygon("#5d4030", -22, -33, -14, -46, -8, -39, -1, -48, 4, -39, 11, -45, 15, -32);
    pen.oval(color, -3, -25, 27, 16);
    pen.oval(color, 20, -22, 13, 11);
    pen.oval("#e6a5a0", 32, -20, 4, 5);
    pen.line("#fff", 3, 25, -14, 33, -13, 37, -23);
    eye(pen, DARK, 22, -27, eyesShut);
  },
  blob(pen, color, { stride, eyesShut }) {
    const squash = 1 + stride * 0.12;
    pen.oval(color, 0, -20 / squash, 26 * squash, 20 / squash);
    pen.oval("#ffffff55", -9, -29 / squash, 7, 4);
    for (const x of [7, 17]) pen.oval(DARK, x, -23 / squash, 2.8, eyesShut ? 0.8 : 4);
  },
  bat(pen, color, { stride, eyesShut }) {
    const tip = -34 + stride * 14;
    for (const side of [-1, 1]) {
      pen.polygon(color, 0, -28, side * 20, tip - 6, side * 38, tip + 10, side * 24, -16, side * 14, -19, 0, -12);
      pen.polygon(color, side * 2, -30, side * 9, -42, side * 10, -26);
    }
    pen.oval(color, 0, -21, 11, 13);
    for (const x of [-3, 6]) eye(pen, "#ffe27a", x, -25, eyesShut);
  },
  door(pen, color, { isUsed }) {
    pen.box("#66749a", -8, -44, 16, 44);
    pen.box(DARK, -6.5, -42.5, 13, 42.5);
    pen.box(color, -6.5, -42.5, isUsed ? 2 : 13, 42.5);
    if (!isUsed) for (const y of [-34, -11]) pen.box("#39425e", -6.5, y, 13, 1.5);
  },
  lever(pen, color, { isUsed }) {
    const x = isUsed ? 17 : -17;
    pen.line(STEEL, 4, 0, -6, x, -35);
    pen.oval(color, x, -35, 7);
    pen.box("#66749a", -16, -10, 32, 10, 4);
  },
  potion(pen, color) {
    pen.box(STEEL, -6, -39, 12, 14, 2);
    pen.box(WOOD, -5, -44, 10, 6, 2);
    pen.oval(STEEL, 0, -16, 16);
    pen.oval(color, 0, -15, 13.5);
    pen.oval("#ffffff88", -5, -20, 3, 4);
  },
  flag(pen, color, { isUsed }) {
    const top = isUsed ? -43 : -20;
    pen.line(STEEL, 2, 0, -1, 0, -43);
    pen.polygon(color, 1, top, 20, top + 7, 1, top + 14);
  },
  chest(pen, color, { isUsed }) {
    pen.box(WOOD, -26, isUsed ? -56 : -44, 52, 20, 8);
    if (isUsed) pen.box("#ffd166", -22, -34, 44, 10, 4);
    pen.box(color, -26, -26, 52, 26, 3);
    pen.box("#ffd166", -4, -30, 8, 11, 2);
  },
};
