import type { Game } from "../../../client/index.js";
import type { Population } from "../../../fsm/index.js";
import { Driver } from "../../../fsm/internal.js";
import { byId, html, rebuild, setHidden } from "../../dom.js";
import { nameOf } from "./words.js";

interface Reading {
  seconds: number;
  marks: { seconds: number; to: string }[];
}

/** The time in an active state that has timers of several lengths, such as a charge, and each timer's length. */
function read(player: Population): Reading | undefined {
  const driver = new Driver(player);
  for (const state of driver.activeLeaves(0)) {
    const marks = driver.timersOf(0, state).sort((a, b) => a.seconds - b.seconds);
    const thresholds = new Set(marks.map(({ seconds }) => seconds));
    if (thresholds.size > 1) return { seconds: player.timeIn(0, state.name), marks };
  }
  return undefined;
}

export function showMeter({ predictor, info, status }: Game): void {
  const meter = status === "playing" && predictor?.ready ? read(predictor.population) : undefined;
  setHidden(byId("meter"), !meter);
  if (!meter) return;
  const share = (seconds: number) => `${Math.min(100, (100 * seconds) / meter.marks.at(-1)!.seconds)}%`;
  byId("meter-fill").style.width = share(meter.seconds);
  // A state that several timers lead to is marked once, where it can first be reached.
  const marks = meter.marks
    .filter(({ to }, index) => meter.marks.findIndex((other) => other.to === to) === index)
    .map((mark) => ({ ...mark, reached: meter.seconds >= mark.seconds }));
  rebuild(byId("meter-marks"), marks, () =>
    marks.map(({ seconds, to, reached }) => {
      const mark = html("span", { className: reached ? "reached" : "" }, nameOf(info, to));
      mark.style.left = share(seconds);
      return mark;
    }),
  );
}
