import type { ShapeName } from "../../../protocol/internal.js";
import { DARK, eye, type Figure, SKIN, type Stance, STEEL, WOOD } from "./figures.js";
import type { Pen } from "./pen.js";

function shoulders(pen: Pen, color: string, { stride }: Stance): void {
  for (const side of [-1, 1]) pen.oval("#66749a", 3 + side * stride * 11, side * 8, 8, 5);
  pen.oval(color, -1, 0, 14, 21);
  for (const side of [-1, 1]) pen.oval(SKIN, 14, side * 13, 4.5);
}

function blade(pen: Pen, { arm }: Stance, length: number): void {
  const angle = (arm - 0.9) / 2;
  pen.line(STEEL, 4, 17, 13, 17 + Math.cos(angle) * length, 13 + Math.sin(angle) * length);
}

function head(pen: Pen, hair: string): void {
  pen.oval(SKIN, 4, 0, 9);
  pen.oval(hair, 0, 0, 9.5);
}

/**
 * The figures of a `top` world. Each fills a box 44 wide around 0, 0, and faces right. Objects such as doors have none,
 * and are drawn from the side.
 */
export const OVERHEAD_FIGURES: Partial<Record<ShapeName, Figure>> = {
  person(pen, color, stance) {
    shoulders(pen, color, stance);
    head(pen, "#e9c97b");
  },
  hero(pen, color, stance) {
    pen.polygon("#ffffffd0", -8, -12, -20 - stance.lean * 30, -14, -20 - stance.lean * 30, 14, -8, 12);
    blade(pen, stance, 14);
    shoulders(pen, color, stance);
    head(pen, "#8a4b2d");
  },
  knight(pen, color, stance) {
    blade(pen, stance, 19);
    shoulders(pen, color, stance);
    pen.oval(STEEL, 1, 0, 10.5);
    pen.line(color, 4, -8, 0, 4, 0);
    pen.line(DARK, 2.5, 8.5, -4, 8.5, 4);
  },
  mage(pen, color, stance) {
    pen.line(WOOD, 3, -6, 17, 26, 11);
    pen.oval("#6ff7e8", 27, 11, 4);
    shoulders(pen, color, stance);
    pen.arc(DARK, 1.5, 0, 0, 13);
    pen.arc(DARK, 1.5, -2, 0, 5);
  },
  robot(pen, color, { stride, eyesShut }) {
    for (const y of [-17, 17]) {
      pen.box("#66749a", -20, y - 5, 40, 10, 4);
      for (const x of [-11, 0, 11]) pen.box(DARK, x + stride * 3 - 1, y - 4, 2, 8);
    }
    pen.box(color, -16, -14, 32, 28, 5);
    pen.box(DARK, 5, -9, 9, 18, 3);
    for (const y of [-4, 4]) eye(pen, "#6ff7e8", 10, y, eyesShut);
  },
  beast(pen, color, { stride, eyesShut }) {
    for (const side of [-1, 1]) {
      pen.oval("#66749a", 6 + side * stride * 5, side * 15, 6, 4);
      pen.oval("#66749a", -14 - side * stride * 5, side * 15, 6, 4);
      pen.line("#fff", 3, 19, side * 7, 27, side * 9);
    }
    pen.oval(color, -4, 0, 20, 16);
    pen.oval(color, 13, 0, 11);
    pen.line("#5d4030", 5, -20, 0, 5, 0);
    pen.oval("#e6a5a0", 23, 0, 3, 4.5);
    for (const y of [-5, 5]) eye(pen, DARK, 16, y, eyesShut);
  },
  blob(pen, color, { stride, eyesShut }) {
    const squash = 1 + stride * 0.1;
    pen.oval(color, 0, 0, 22 * squash, 22 / squash);
    pen.oval("#ffffff55", -8, -7, 6, 5);
    for (const y of [-7, 7]) pen.oval(DARK, 12, y, eyesShut ? 0.8 : 4, 3);
  },
  bat(pen, color, { stride, eyesShut }) {
    const span = 28 + stride * 7;
    for (const side of [-1, 1]) {
      pen.polygon(color, 6, 0, 12, side * span * 0.55, -2, side * span, -5, side * span * 0.5, -11, side * 6);
    }
    pen.oval(color, 1, 0, 14, 9);
    for (const y of [-4, 4]) eye(pen, "#ffe27a", 9, y, eyesShut);
  },
};
