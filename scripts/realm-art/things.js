// The frames of all that is not a figure, each 32 pixels square.
import { Picture } from "./picture.js";

const [GOLD, STONE, WHITE] = ["#ffd166", "#8b8fa3", "#fff8e0"];
const frame = () => new Picture(32);

const ball = (outer, inner) =>
  [0, 1].map((at) =>
    frame()
      .oval(`${outer}90`, 12 - at, 16, 7, 2.5)
      .oval(outer, 16, 16, 4 + at / 2)
      .oval(inner, 17, 16, 2.4),
  );

const burst = (radius) =>
  frame().paint((x, y) => {
    const inside = radius - Math.hypot(x - 15.5, y - 15.5) - ((x * 7 + y * 3) % 3) / 2;
    return inside > 0 && inside < 18 - radius && (inside < 2 ? "#e8502f" : inside < 5 ? "#ff9a3c" : GOLD);
  });

function gate(phase) {
  const arch = frame().oval(STONE, 16, 15, 14, 13).box(STONE, 2, 15, 28, 16);
  for (const y of [12, 18, 24]) arch.box("#62667a", 2, y, 28, 1);
  return arch.finish().paint((x, y) => {
    const isInside = y < 31 && Math.hypot(x - 15.5, Math.min(0, y - 15)) < 9;
    const turn = Math.hypot(x - 15.5, y - 19) / 2 + (Math.atan2(y - 19, x - 15.5) * 2) / Math.PI;
    return isInside && ["#2d3fa0", "#3f6fd8", "#6fb4ff", "#3f6fd8"][Math.floor(turn + phase + 4) % 4];
  });
}

const glint = (picture, isLit) => (isLit ? picture.box(WHITE, 21, 16, 1, 5).box(WHITE, 19, 18, 5, 1) : picture);
const coins = () =>
  frame().oval("#e0a23c", 13, 27, 3.4, 2).oval("#e0a23c", 19, 27, 3.4, 2).oval(GOLD, 16, 24.5, 3.4, 2.4);
const sack = () => frame().oval("#c9975a", 16, 25, 5, 4.5).box("#c9975a", 14, 18, 5, 3).box("#c2413f", 14, 20, 4, 1);

function trap(height, color) {
  const plate = frame().box("#2b2736", 8, 16, 16, 16).box("#57506a", 9, 17, 14, 14);
  for (const x of [11, 15, 19]) for (const y of [21, 25, 29]) plate.box(color, x, y - height, 2, height);
  return plate;
}

export const THINGS = {
  fireball: [...ball("#ff7a2f", GOLD), ...[7, 11, 14, 16].map(burst)],
  venom: ball("#5fb53f", "#d6ff9a"),
  gate: [0, 1, 2, 3].map(gate),
  loot: [coins, sack].flatMap((draw) => [false, true].map((isLit) => glint(draw().finish(), isLit))),
  trap: [trap(1, "#14111c"), trap(2, "#ff4d4d"), trap(3, "#e6ebf5")],
};
