import type { ActiveState } from "../../protocol/index.js";

export interface Sample {
  tick: number;
  x: number;
  y: number;
  facing: number;
  aim: number;
  heading: number;
  /** A counter that changes with each teleport, such as a respawn. */
  teleports: number;
  states: ActiveState[];
}

const SAMPLES_KEPT = 16;

/** Interpolates between two angles in degrees, the short way round. */
function turn(from: number, to: number, share: number): number {
  const change = ((to - from + 540) % 360) - 180;
  return (from + change * share + 360) % 360;
}

/** An entity's recent samples, one for each patch. */
export class Timeline {
  private readonly samples: Sample[] = [];

  add(sample: Sample): void {
    if (this.samples.at(-1)?.tick === sample.tick) this.samples.pop();
    if (this.samples.push(sample) > SAMPLES_KEPT) this.samples.shift();
  }

  /** Whether it was teleported between the last two samples. */
  get justTeleported(): boolean {
    return this.samples.length > 1 && this.samples.at(-1)!.teleports !== this.samples.at(-2)!.teleports;
  }

  /** Interpolates at a tick, which may be fractional. It never extrapolates past the last patch. */
  at(tick: number): Sample {
    const { samples } = this;
    let index = samples.length - 1;
    if (samples[index].tick < tick) return samples[index];
    while (index > 0 && samples[index - 1].tick >= tick) index--;
    if (index === 0) return samples[0];
    const before = samples[index - 1];
    const after = samples[index];
    if (after.teleports !== before.teleports) return tick < after.tick ? before : after;
    const share = (tick - before.tick) / (after.tick - before.tick);
    const { facing, states } = after.states.every(({ since }) => since <= tick) ? after : before;
    return {
      tick,
      x: before.x + (after.x - before.x) * share,
      y: before.y + (after.y - before.y) * share,
      facing,
      aim: turn(before.aim, after.aim, share),
      heading: turn(before.heading, after.heading, share),
      teleports: after.teleports,
      states,
    };
  }
}
