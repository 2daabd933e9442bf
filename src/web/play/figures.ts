import type { ShapeName } from "../../protocol/internal.js";
import type { Pen } from "./pen.js";

/** How a figure holds itself. Angles are radians, clockwise. */
export interface Stance {
  lean: number;
  /** How far the legs are apart, from -1 to 1. */
  stride: number;
  /** 0 points ahead, and a positive angle down. */
  arm: number;
  /** Of its full height. */
  height: number;
  eyesShut: boolean;
}

const [DARK, STEEL, SKIN] = ["#1a2033", "#d5deeb", "#f3cfae"];

/** Each draws in a box 44 high, facing right, with its feet at 0, 0. */
type Figure = (pen: Pen, color: string, stance: Stance) => void;

function legs(pen: Pen, stride: number, hip: number, ...hips: number[]): void {
  hips.forEach((x, i) => pen.line("#66749a", 5, x, hip, x + stride * (i % 2 ? 7 : -7), -2.5));
}

function eye(pen: Pen, color: string, x: number, y: number, shut: boolean): void {
  pen.oval(color, x, y, shut ? 2.4 : 1.7, shut ? 0.6 : 2);
}

function arm(pen: Pen, color: string, angle: number, blade = 0): void {
  pen.apart((context) => {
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
};
