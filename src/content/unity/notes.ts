import type { Problem } from "../../fsm/index.js";

/** Each kind of warning, in the order in which they are printed. */
const KINDS = {
  missingClip: ["No length was found for these states' clips", "Fill in each value under tuning."],
  uncutModel: [
    "These states' clips are in models whose .meta files give no length",
    "Fill in each value under tuning. Unity's Inspector shows a clip's length.",
  ],
  modelClip: [
    "These states' clips are in models, whose frame rate is taken to be 30",
    "Check each value under tuning.",
  ],
  stillClip: [
    "These states' clips have a length of 0, which Unity is reported to count as a second",
    "Check each value under tuning.",
  ],
  blendLength: [
    "These blend trees mix clips of different lengths, so the mean is used",
    "Check each value under tuning.",
  ],
  renamed: ["These names had to change", "Use the new ones on the server."],
  flag: [
    "A transition waits for one trigger, so these that share one with another are boolean params",
    "Set one to true in place of firing it. The transition that uses it sets it back.",
  ],
  sense: ["In a game, the world reads or writes params of these names", "Rename any that mean something else."],
  invalid: ["These transitions are left out", "Mend them in Unity, if they are meant to be taken."],
  entry: [
    "As in Unity, these layers start in their default states, and try their Entry transitions only after an Exit",
    "To choose at the start, lead from the default state to Exit.",
  ],
  closeExits: [
    "These states have exit times so close that one tick may pass both, and then the first in the list is taken, not the earlier",
    "In Unity, move the transition with the earlier time up, or set the times further apart.",
  ],
  multiplier: [
    "A speed multiplier is read only on entering these states",
    "Set it beforehand. At 0, no exit time comes.",
  ],
  enter: [
    "These states set their exit times in enter",
    "Where a variant gives one an enter list, put inherited in it.",
  ],
  script: ["Behaviour scripts are not carried over", "Write what the server needs of them as actions."],
  event: [
    "The animation events of these states are not carried over",
    "Write what the server needs of them as timers.",
  ],
  synced: ["Synced layers have no states of their own", "Play the states of their source layers in them."],
  blend: [
    "Blend times and interruptions are not carried over",
    "Transitions are instant, and the client may cross-fade.",
  ],
  offset: ["Transition and cycle offsets are not carried over", "A state's time starts at 0."],
  weight: ["The layers' weights, masks and blending are not carried over", "They stay with the client's Animator."],
} satisfies Record<string, [message: string, remedy: string]>;

export type WarningKind = keyof typeof KINDS;

/** Collects an import's warnings. Each kind is printed once, with everything that it applies to. */
export class ImportWarnings {
  private readonly subjects = new Map<string, Set<string>>();

  add(kind: WarningKind, subject?: string): void {
    if (!this.subjects.has(kind)) this.subjects.set(kind, new Set());
    if (subject !== undefined) this.subjects.get(kind)!.add(subject);
  }

  warnings(file: string): Problem[] {
    return Object.entries(KINDS).flatMap(([kind, [start, remedy]]) => {
      const subjects = this.subjects.get(kind);
      if (!subjects) return [];
      const message = subjects.size > 0 ? `${start}: ${[...subjects].join(", ")}.` : `${start}.`;
      return { severity: "warning", file, message, remedy };
    });
  }
}
