import type { KindLook } from "../../../client/index.js";
import type { Pose } from "../../../protocol/internal.js";
import type { Stance } from "./figures.js";
import { type Pen, TAU } from "./pen.js";

/** `t` is the seconds in the state. Nothing depends on any other time, so a correction cannot play an effect twice. */
interface PoseDrawing {
  stance?(t: number): Partial<Stance>;
  effect?: Effect;
  /** An effect that points somewhere is turned to the way the entity aims, or to the way it goes. */
  turnsWith?: "aim" | "heading";
}

/** What is drawn over a figure. */
export interface Effect {
  /** With it, the effect starts again after these seconds, and stays within `LOOP_REACH` of its figure. */
  loopsAfter?: number;
  /** With it, the effect is over after these seconds. */
  endsAfter?: number;
  /** The figure's feet are at 0, 0. `side` is its facing, and `top` the y of its head. */
  draw(pen: Pen, t: number, side: number, top: number, isFromAbove: boolean): void;
}

/** How far a looping effect may go from the line between a figure's feet and its head. */
export const LOOP_REACH = 44;

const GOLD = "#ffd166";

function gait(speed: number, lean: number) {
  return (t: number) => ({ stride: Math.sin(t * speed), arm: 0.9 + Math.sin(t * speed) * 0.5, lean });
}

/** `draw` is given the phase of the loop in place of the time, from 0 to 1. */
function looping(seconds: number, draw: Effect["draw"]): Effect {
  return { loopsAfter: seconds, draw: (pen, t, ...rest) => draw(pen, t / seconds, ...rest) };
}

/** It fades out. `draw` is given its progress in place of the time, from 0 to 1. */
function once(seconds: number, draw: Effect["draw"]): Effect {
  return {
    endsAfter: seconds,
    draw(pen, t, ...rest) {
      pen.context.globalAlpha *= 1 - (t / seconds) ** 2;
      draw(pen, t / seconds, ...rest);
    },
  };
}

function emote(text: string, color: string) {
  return looping(TAU / 5, (pen, phase, side, top) =>
    pen.text(color, 15, text, side * 19, top + 4 + Math.sin(phase * TAU) * 2),
  );
}

/** Calls `draw` for each of `count` fading particles, with its age from 0 to 1. */
function particles(pen: Pen, phase: number, count: number, draw: (age: number, index: number) => void): void {
  const opacity = pen.context.globalAlpha;
  for (let index = 0; index < count; index++) {
    const age = (phase + index / count) % 1;
    pen.context.globalAlpha = opacity * (1 - age);
    draw(age, index);
  }
}

function swipe(color: string, radius: number) {
  return once(0.3, (pen, progress, side, top) => {
    pen.context.scale(side, 1);
    pen.arc(color, radius / 7, 4, top / 2, radius * (0.75 + progress / 4), -0.8, -0.3 + Math.min(1, progress * 3));
  });
}

const swing = (t: number) => ({ arm: t < 0.25 ? -1.2 + t * 9 : 0.9, lean: t < 0.25 ? 0.22 : 0 });
const dust = looping(1 / 3, (pen, phase, side) =>
  particles(pen, phase, 3, (age) => pen.oval("#cfd6e4", -side * (8 + age * 18), -3 - age * 6, 2 + age * 3)),
);

export const POSE_DRAWINGS: Record<Pose, PoseDrawing> = {
  none: {},
  idle: { stance: (t) => ({ height: 1 + Math.sin(t * 3) * 0.02 }) },
  bored: {
    stance: (t) => ({ lean: -0.1, stride: Math.max(0, Math.sin(t * 7)) * 0.4, arm: 1.5 }),
    effect: emote("…", "#e6ebf5"),
  },
  walk: { stance: gait(9, 0.04) },
  run: { stance: gait(16, 0.22), effect: dust, turnsWith: "heading" },
  slide: { stance: () => ({ lean: -0.35, stride: 1, height: 0.88 }), effect: dust, turnsWith: "heading" },
  jump: { stance: () => ({ stride: -0.8, arm: -0.9, height: 1.08 }) },
  fall: { stance: () => ({ stride: 0.6, arm: -0.4, lean: 0.08 }) },
  dead: { stance: (t) => ({ lean: -Math.min(1, t * 5) * 1.5, eyesShut: true }) },
  sleep: {
    stance: (t) => ({ height: 0.8 + Math.sin(t * 2) * 0.02, lean: 0.15, eyesShut: true }),
    effect: looping(2, (pen, phase, side, top) =>
      particles(pen, phase, 2, (age) =>
        pen.text("#cfd6e4", 9 + age * 6, "z", side * (16 + age * 10), top + 12 - age * 14),
      ),
    ),
  },
  work: {
    stance: (t) => ({ arm: Math.sin(t * 9) * 0.8, lean: 0.14 }),
    effect: looping(0.5, (pen, phase, side) =>
      particles(pen, phase, 4, (age, i) =>
        pen.oval(GOLD, side * (18 + age * (i * 5 - 2)), -8 - Math.sin(age * 3) * 14, 1.6),
      ),
    ),
  },
  eat: {
    stance: (t) => ({ arm: -0.5 + Math.sin(t * 8) * 0.3, height: 0.9 }),
    effect: looping(TAU / 8, (pen, phase, side, top) =>
      pen.oval("#ff6b7a", side * 13, top * 0.68 + Math.sin(phase * TAU) * 2, 4),
    ),
  },
  alert: { stance: gait(16, 0.2), effect: emote("!", "#ff6b7a") },
  flee: {
    stance: (t) => ({ ...gait(20, 0.25)(t), arm: -1.3 }),
    effect: looping(0.4, (pen, phase, side, top) =>
      particles(pen, phase, 3, (age) => pen.oval("#9fdcff", -side * (8 + age * 14), top + age * age * 12, 2)),
    ),
  },
  attack: { stance: swing, effect: swipe("#ff9aa5", 42), turnsWith: "aim" },
  slash: { stance: swing, effect: swipe("#d8f3ff", 76), turnsWith: "aim" },
  charge: {
    stance: () => ({ arm: -1.3 }),
    effect: {
      draw(pen, t, _side, top) {
        const color = t < 2 ? "#8fdcff" : GOLD;
        pen.oval(`${color}30`, 0, top / 2, 20 + Math.min(t, 3.5) * 5 + Math.sin(t * 20));
        particles(pen, t * 1.6, 8, (age, i) =>
          pen.oval(
            color,
            Math.cos((i * 3 * TAU) / 8) * 46 * (1 - age),
            top / 2 + Math.sin((i * 3 * TAU) / 8) * 46 * (1 - age),
            2.4,
          ),
        );
      },
    },
  },
  blast: {
    stance: () => ({ arm: -1.5, height: 1.06 }),
    effect: once(0.7, (pen, progress, _side, top, isFromAbove) => {
      const radius = 200 * (1 - (1 - progress) ** 4);
      pen.context.translate(0, top / 2);
      if (!isFromAbove) pen.context.scale(1, 0.62);
      pen.oval(`${GOLD}38`, 0, 0, radius);
      pen.arc(GOLD, 9, 0, 0, radius);
    }),
  },
  shoot: {
    stance: () => ({ arm: 0.1 }),
    effect: once(0.12, (pen, progress, side, top) => pen.oval("#fff3c4", side * 22, top / 2, 9 - progress * 4, 5)),
    turnsWith: "aim",
  },
  bleed: {
    effect: looping(1 / 1.4, (pen, phase, _side, top) =>
      particles(pen, phase, 4, (age, i) => pen.oval("#ff3b53", i * 6 - 9, (top / 2) * (1 - age * age), 2, 3)),
    ),
  },
  spark: {
    stance: () => ({ eyesShut: true, height: 0.94 }),
    effect: looping(1 / 1.2, (pen, phase, side, top) =>
      particles(pen, phase, 1, () =>
        pen.polygon(
          GOLD,
          ...[3, -8, -4, 2, 0, 2, -2, 10, 5, -1, 1, -1].map((v, i) => v + (i % 2 ? top + 6 : side * 22)),
        ),
      ),
    ),
  },
};

export function poseOf({ look }: KindLook, state: string): Pose | undefined {
  if (look.poses && Object.hasOwn(look.poses, state)) return look.poses[state] as Pose;
  return Object.hasOwn(POSE_DRAWINGS, state) ? (state as Pose) : undefined;
}
