import { quote } from "../../fsm/internal.js";
import type { State, Transition } from "./model.js";
import type { NameTable } from "./names.js";
import type { ImportWarnings } from "./notes.js";
import type { Route } from "./routes.js";

/** A number of seconds so large that the timer never fires. */
const NEVER = 1e9;
/** The tick rate is not known yet, so this is a tick at 10 a second. */
const LONG_TICK_SECONDS = 0.1;

export interface Guess {
  seconds: number;
  /** The exit time as a fraction of the clip's length. */
  share: number;
}

/** What the exit times of all states add to the machine. */
export class ExitTimeValues {
  /** By name, each time that is only a guess. */
  readonly guesses = new Map<string, Guess>();
  readonly params: string[] = [];
  /** A layer is in one state at a time, so its states share their params. */
  private readonly byLayer: string[][] = [];

  constructor(
    readonly names: NameTable,
    readonly notes: ImportWarnings,
  ) {}

  param(layer: number, index: number): string {
    const params = (this.byLayer[layer] ??= []);
    if (index === params.length) {
      params.push(this.names.newValue(`exitAt${this.params.length === 0 ? "" : this.params.length + 1}`));
      this.params.push(params[index]);
    }
    return params[index];
  }
}

/**
 * The exit times of one state. Most become plain timers. Two kinds are kept in a param that is set on entry: a time
 * with a speed multiplier, and a time with conditions in a looping clip. Unity tests those conditions only as the time
 * passes, so an extra last transition moves the param on to the next loop.
 */
export class ExitTimes {
  /** The params to set on entry. */
  readonly onEntry = new Map<string, string | number>();
  /** To go after the state's own transitions. */
  readonly reschedules: Route[] = [];
  private readonly params = new Map<string, string>();
  /** The exit times so far, in the order of their transitions. */
  private readonly listed: number[] = [];
  private readonly guessNames = new Map<number, string>();

  constructor(
    private readonly state: State,
    private readonly layer: number,
    private readonly exitTimeValues: ExitTimeValues,
  ) {}

  /** What `after` is for a transition that has an exit time. */
  after({ exitTime, conditions }: Transition): string {
    this.noteCloseTimes(exitTime!);
    const isPassing = this.state.motion.loops && conditions.length > 0;
    const time = this.timeOf(exitTime!);
    if (!isPassing && !this.state.multiplier) return typeof time === "number" ? `${toMilliseconds(time)}s` : time;

    const key = `${exitTime} ${isPassing}`;
    if (!this.params.has(key)) {
      const param = this.exitTimeValues.param(this.layer, this.params.size);
      this.params.set(key, param);
      this.onEntry.set(param, typeof time === "number" ? toMilliseconds(time) : time);
      const next = exitTime! > 1 ? NEVER : `${param} + ${this.timeOf(1)}`;
      if (isPassing) this.reschedules.push({ after: param, do: [{ set: new Map([[param, next]]) }] });
    }
    return this.params.get(key)!;
  }

  /** Notes an exit time that comes just before one that is listed above it, and so may lose to it. */
  private noteCloseTimes(exitTime: number): void {
    const { state, listed } = this;
    const { names, notes } = this.exitTimeValues;
    const tick = (LONG_TICK_SECONDS * Math.abs(state.speed)) / state.motion.seconds;
    if (listed.some((above) => above > exitTime && above - exitTime < tick))
      notes.add("closeExits", quote(names.of(state)));
    listed.push(exitTime);
  }

  /** The seconds that so many lengths of the state take, as a number or an expression. */
  private timeOf(lengths: number): number | string {
    const { multiplier } = this.state;
    const { names, notes } = this.exitTimeValues;
    const time = this.unmultipliedTimeOf(lengths);
    if (!multiplier) return time;
    notes.add("multiplier", quote(names.of(this.state)));
    return `${time} / max(abs(${names.of(multiplier)}), 1e-9)`;
  }

  /** A number, or the name of a tuning value where the clip's length is a guess. */
  private unmultipliedTimeOf(lengths: number): number | string {
    const { state } = this;
    const { names, notes, guesses } = this.exitTimeValues;
    const share = lengths / Math.abs(state.speed);
    const seconds = Number((share * state.motion.seconds).toFixed(6));
    if (!state.motion.guessReason) return seconds;
    if (!this.guessNames.has(lengths)) {
      const name = names.newValue(`${names.of(state)} ${lengths === 1 ? "Length" : "Exit"}`);
      this.guessNames.set(lengths, name);
      guesses.set(name, { seconds, share });
      notes.add(state.motion.guessReason, `${quote(names.of(state))} (${name})`);
    }
    return this.guessNames.get(lengths)!;
  }
}

/** Rounds down, because a timer rounds up to whole ticks, and Unity writes two thirds as 0.6666667. */
export function toMilliseconds(seconds: number): number {
  return Math.floor(Math.min(seconds, NEVER) * 1000 + 0.01) / 1000;
}
