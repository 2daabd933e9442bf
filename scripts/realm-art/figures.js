// Each figure faces right in a frame of 32 pixels, with its feet at 16, 29. `step` is -1, 0 or 1, and so is `swing`.
import { Picture, shade } from "./picture.js";

const [DARK, WHITE, RED, GOLD, STEEL, WOOD] = ["#1c1626", "#f4f0e6", "#ff4d4d", "#ffd166", "#c5d0dd", "#8a5a34"];

const person =
  ({ skin = "#f2c29b", cloth, trim = GOLD, eyes = DARK, wide = 0, hat, arm }) =>
  (p, step, swing) => {
    p.box(shade(cloth, 0.55), 13, 25, 2, 4 - (step > 0)).box(shade(cloth, 0.55), 17, 25, 2, 4 - (step < 0));
    p.box(cloth, 12 - wide, 18, 8 + 2 * wide, 8).box(trim, 12 - wide, 23, 8 + 2 * wide, 1);
    p.box(skin, 11 - wide, 21 + step, 2, 2).oval(skin, 16, 14.5, 4.6, 4.2);
    hat?.(p);
    p.box(eyes, 16, 14, 1, 2).box(eyes, 19, 14, 1, 2);
    const [x, y] = [21 + wide, 21];
    const [tipX, tipY] = [x + [-1, 2, 7][swing + 1], y - [12, 9, 1][swing + 1]];
    arm?.(p, x, y, tipX, tipY);
    p.box(skin, x - 1, y - 1, 2, 2);
  };

const staff = (gem) => (p, x, y, tipX, tipY) =>
  p.line(WOOD, 2 * x - tipX + (tipX - x) / 2, y + (y - tipY) / 2, tipX, tipY).oval(gem, tipX + 0.5, tipY, 2);
const blade = (p, x, y, tipX, tipY) => p.line(STEEL, x, y, tipX, tipY + 2).line(WHITE, x + 1, y, tipX + 1, tipY + 2);
const club = (head) => (p, x, y, tipX, tipY) => p.line(WOOD, x, y, tipX, tipY).oval(head, tipX + 0.5, tipY + 1, 2.6);
const hood = (color) => (p) => p.oval(color, 15.5, 11.5, 5.2, 2.8).box(color, 11, 12, 4, 7);
const ears = (color) => (p) => p.line(color, 8, 11, 12, 14).line(color, 9, 13, 12, 15);

const fourLegs =
  ({ fur, long, tall, nose = DARK, more }) =>
  (p, step) => {
    const y = 26 - tall;
    for (const side of [-1, 1]) p.box(shade(fur, 0.7), 14 + side * (long - 3) + side * step, 24, 2, 5);
    p.oval(fur, 15, y, long, tall).oval(fur, 15 + long, y - 2, 3.6, 3.2);
    p.box(fur, 17 + long, y - 2, 4, 3)
      .box(nose, 20 + long, y - 2, 1, 2)
      .box(fur, 13 + long, y - 7, 2, 3);
    p.box(RED, 16 + long, y - 3);
    more(p, y, step);
  };

export const BEASTS = {
  slime(p, step) {
    p.oval("#58c4d8", 16, 24 + step / 2, 8 + step, 5.5 - step / 2).box("#c9f4fa", 12, 21, 2, 1);
    p.box(DARK, 17, 22, 1, 2).box(DARK, 20, 22, 1, 2).box(DARK, 18, 25, 2, 1);
  },
  rat: fourLegs({
    fur: "#9a8578",
    long: 5,
    tall: 3,
    nose: "#f0a0a8",
    more: (p, y, step) => p.line("#f0a0a8", 4, y - 3 + step, 10, y),
  }),
  boar: fourLegs({
    fur: "#7d5238",
    long: 8,
    tall: 5,
    nose: "#f0a0a8",
    more: (p, y) => p.box("#4d3122", 10, y - 6, 10, 2).line(WHITE, 25, y + 1, 26, y - 2),
  }),
  wolf: fourLegs({
    fur: "#8d98ab",
    long: 7,
    tall: 4,
    more: (p, y, step) => p.oval("#b9c2d1", 6, y - 3 + step, 3.4, 1.8).box(WHITE, 20, y + 1, 3, 2),
  }),
  wasp(p, step) {
    p.oval("#dff3ff", 14, 13 + step, 3, 4 - step)
      .oval(GOLD, 14, 19, 5.5, 3.4)
      .oval("#e0a23c", 21, 18, 2.8);
    p.box(DARK, 12, 16, 1, 6).box(DARK, 15, 16, 1, 6).box(DARK, 22, 17, 1, 2).line(WHITE, 6, 22, 9, 20);
  },
  goblin: person({ skin: "#8fc456", cloth: "#8a5a34", trim: DARK, eyes: RED, hat: ears("#8fc456"), arm: blade }),
  toad(p, step) {
    p.oval("#9aa83e", 16, 23, 8, 5.5)
      .oval("#e3dfa0", 19, 25.5, 4.5, 2.5 + step / 2)
      .oval("#76832c", 10, 26, 4, 3);
    for (const x of [16, 21]) p.oval(GOLD, x, 18, 2.2).box(DARK, x, 17, 1, 2);
    p.box(DARK, 17, 22, 7, 1);
  },
  spider(p, step) {
    for (const [at, x] of [5, 10, 20, 26].entries())
      p.line("#8a6fa8", 16, 23, x + 1, 20).line("#8a6fa8", x + 1, 20, x + (at % 2 ? step : -step), 28);
    p.oval("#5b4379", 13, 21, 5.5, 4.6)
      .oval("#6e5390", 20, 23, 3.4)
      .box(RED, 11, 19, 3, 2)
      .box(RED, 20, 22)
      .box(RED, 22, 22);
  },
  bat(p, step) {
    for (const x of [9, 23]) p.oval("#7a5aa6", x, 16 + 2 * step, 5.5, 2.6).box("#7a5aa6", x - 1, 18 + 2 * step, 2, 2);
    p.oval("#54407a", 16, 17, 3.5, 4).box("#54407a", 13, 12, 1, 3).box("#54407a", 18, 12, 1, 3);
    p.box(GOLD, 15, 16).box(GOLD, 18, 16);
  },
  orc: person({
    skin: "#5f9a58",
    cloth: "#7a3b34",
    trim: STEEL,
    eyes: RED,
    wide: 2,
    hat: (p) => p.oval("#77808f", 16, 11, 5.4, 2.6).box(WHITE, 10, 7, 1, 4).box(WHITE, 21, 7, 1, 4).box(WHITE, 18, 17),
    arm: club("#77808f"),
  }),
  skeleton: person({
    skin: WHITE,
    cloth: "#cfc9b8",
    trim: DARK,
    hat: (p) => p.box(DARK, 13, 19, 6, 1).box(DARK, 13, 21, 6, 1).box(DARK, 17, 17, 2, 1),
    arm: blade,
  }),
  wraith(p, step) {
    p.oval("#7fb5b0", 16, 13, 5.5).box("#7fb5b0", 11, 13, 10, 10).box("#7fb5b0", 20, 18, 5, 2);
    for (const x of [11, 15, 19]) p.box("#5d8f8f", x + step, 23, 2, 3);
    p.oval(DARK, 17.5, 13.5, 3.2).box("#b6ff7a", 16, 13).box("#b6ff7a", 19, 13);
  },
};

export const PEOPLE = {
  mage: person({
    cloth: "#7b5cd6",
    hat: (p) =>
      p.box("#6547c2", 9, 11, 14, 2).box("#6547c2", 12, 8, 7, 3).box("#6547c2", 12, 5, 4, 3).box(GOLD, 12, 10, 7, 1),
    arm: staff("#ff8a3c"),
  }),
  cleric: person({
    cloth: "#e9e4d4",
    hat: (p) => hood("#e8c35a")(p).box(RED, 15, 19, 2, 4).box(RED, 14, 20, 4, 1),
    arm: club(STEEL),
  }),
  rogue: person({
    cloth: "#34566b",
    trim: WOOD,
    hat: (p) => hood("#2a4456")(p).box("#c2413f", 13, 17, 8, 2),
    arm: blade,
  }),
  elder: person({
    cloth: "#4f79b8",
    hat: (p) => hood("#d8d8e0")(p).box(WHITE, 15, 17, 5, 3).box(WHITE, 16, 20, 3, 2),
    arm: staff("#8fdcff"),
  }),
  merchant: person({
    cloth: "#c2703f",
    wide: 1,
    hat: (p) => p.oval("#b8433f", 16, 10.5, 5.5, 2.6).box(WOOD, 16, 17, 5, 1).box(WHITE, 14, 20, 5, 6),
  }),
  lich: person({
    skin: "#dfe8d0",
    cloth: "#4a2a66",
    trim: "#8fe36b",
    eyes: "#3fb53f",
    wide: 1,
    hat: (p) =>
      p
        .box(GOLD, 12, 10, 9, 2)
        .box(GOLD, 12, 7, 1, 3)
        .box(GOLD, 16, 6, 1, 4)
        .box(GOLD, 20, 7, 1, 3)
        .box(DARK, 16, 17, 4, 1),
    arm: staff("#8fe36b"),
  }),
};

/** Two frames each of standing, walking and striking; then dead, about to strike, and nothing. */
export function framesOf(draw) {
  const frame = (step, swing, dx = 0, dy = 0) => {
    const figure = new Picture(32);
    draw(figure, step, swing);
    return new Picture(32).oval("#00000040", 16, 29, 8, 2.5).stamp(figure.finish(), dx, dy);
  };
  const slash = (x, y) => x > 24 && Math.abs(Math.hypot(x - 19, y - 19) - 11) < 0.8 && "#ffffffd0";
  const remains = new Picture(32)
    .line(WHITE, 9, 27, 15, 25)
    .oval(WHITE, 19, 25, 3.4, 3)
    .box(DARK, 18, 24)
    .box(DARK, 20, 24);
  const warning = new Picture(32).box(RED, 26, 3, 3, 6).box(RED, 26, 10, 3, 2).finish();
  return [
    ...[frame(0, 0), frame(0, 0, 0, 1), frame(1, 0, 0, -1), frame(-1, 0), frame(0, -1), frame(1, 1, 1).paint(slash)],
    ...[remains.finish(), frame(0, -1, -2).stamp(warning), new Picture(32)],
  ];
}
