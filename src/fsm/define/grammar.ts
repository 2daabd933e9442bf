import { Mistake, quote } from "./problems.js";

/** The keys of a definition. Both the checks at load and the published JSON Schema are made from these tables. */

export const LIMITS = {
  states: 1000,
  depth: 32,
  values: 256,
  recordFields: 32,
  expressionLength: 1000,
  nameLength: 100,
  problems: 200,
};

export const FORMS = {
  name: { types: ["string"], expected: "a name" },
  flag: { types: ["boolean"], expected: "true or false" },
  time: { types: ["string", "number"], expected: "a time, such as 0.5s" },
  condition: { types: ["string", "boolean", "function"], expected: "a condition, such as hp <= 0" },
  target: { types: ["string", "object"], expected: "a state, or weights such as { left: 3, right: 1 }" },
  scores: { types: ["object"], expected: "states with scores, such as { flee: 100 - hp, fight: hp }" },
  invoke: { types: ["string", "object"], expected: "a task, or { task, done, error }" },
  scopes: { types: ["object"], expected: "params with who is sent them, such as { mana: owner }" },
  params: { types: ["array"], expected: "a list of params, such as [gold, bag]" },
  history: { types: ["string"], expected: "shallow or deep" },
  call: { types: ["string", "object"], expected: "a name, or { name: argument }" },
  values: { types: ["object"], expected: "names with values, such as { hp: 100 }" },
  states: { types: ["object"], expected: "states by name, such as { idle: , walk: }" },
  triggers: { types: ["array"], expected: "a list, such as [hit, { jump: 100ms }]" },
  actions: { types: ["array"], expected: "a list of actions, such as [stop]" },
  transitions: { types: ["array"], expected: "a list of transitions, such as [{ to: idle }]" },
};

export type Keys = Record<string, readonly [form: keyof typeof FORMS, description: string]>;

export const TRANSITION_KEYS = {
  on: ["name", "A trigger that must have been fired."],
  when: ["condition", "A condition over params and tuning."],
  after: ["time", "The least time in the state that lists this: 0.5s, 200ms, 2s..4s or a name."],
  cooldown: ["time", "Once taken, it does not hold again for this long."],
  to: ["target", "The state to go to, or weights to draw one."],
  best: ["scores", "Go to the state with the highest score."],
  push: ["name", "Go to this state, and put the one it displaces on the stack."],
  pop: ["flag", "Return to the state on top of the stack."],
  revert: ["flag", "Return to the sibling that was active before."],
  do: ["actions", "Actions that run between the exits and the entries."],
  reenter: ["flag", "Leave the target and enter it again if it is active."],
  history: ["history", "Resume the target's last child (shallow), or at every level (deep)."],
} satisfies Keys;

export const STATE_KEYS = {
  states: ["states", "Children, one active at a time."],
  initial: ["name", "The child to start in; the first by default."],
  regions: ["states", "Children, all active at once."],
  enter: ["actions", "Run on entering."],
  update: ["actions", "Run in every step."],
  physics: ["actions", "Run in every physics pass."],
  exit: ["actions", "Run on leaving."],
  any: ["transitions", "Tried before everything inside this state."],
  transitions: ["transitions", "Tried after everything inside this state."],
  instant: ["flag", "A leaf that tries its transitions as soon as it is entered."],
  behaviour: ["call", "A state written as code."],
  invoke: ["invoke", "Work that takes time. It starts on entering, and is aborted on leaving."],
} satisfies Keys;

export const INVOKE_KEYS = {
  task: ["name", "One of the tasks in the machine's code."],
  done: ["name", "The trigger that its result fires."],
  error: ["name", "The trigger that its failure fires."],
} satisfies Keys;

export const SYNC_SCOPES = ["owner", "view", "room"] as const;

export const MACHINE_KEYS = {
  id: ["name", "The machine's name."],
  params: ["values", "Numbers, booleans, text, lists and maps that each instance has its own copy of."],
  triggers: [
    "triggers",
    "Events. { name: time } is buffered, { name: kept } waits for ever, { name: { field: 0 } } has data.",
  ],
  tuning: ["values", "Values that all instances share."],
  sync: ["scopes", "The params that clients are sent: owner, view or room for each."],
  saved: ["params", "For a class of player, the params that its characters keep from one visit to the next."],
  ...STATE_KEYS,
} satisfies Keys;

const IDENTIFIER = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u;
const RESERVED = new Set(["and", "or", "not", "true", "false", "null", "this", "in"]);

export function checkName(name: string): void {
  // JavaScript sorts whole-number keys first, which would silently change the order of states.
  if (name.length > LIMITS.nameLength || /^\d*$|\p{Cc}/u.test(name)) {
    const remedy = `Use 1 to ${LIMITS.nameLength} characters on one line, not digits alone.`;
    throw new Mistake(`${quote(name)} cannot be a name.`, remedy);
  }
}

/** Whether a name can be written in a condition without quotes. */
export function isIdentifier(name: string): boolean {
  return IDENTIFIER.test(name) && !RESERVED.has(name);
}

export function checkIdentifier(name: string): void {
  checkName(name);
  if (!isIdentifier(name)) {
    const remedy = "Use letters, digits and _, start with a letter, and avoid the words of conditions.";
    throw new Mistake(`${quote(name)} cannot be named in a condition.`, remedy);
  }
}

export type Raw = Record<string, unknown>;

export function typeOf(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

const OWN_REGION = " itself";

/** The region that has a machine's own states and transitions once it includes parts. */
export function ownRegionName(id: string): string {
  return id.slice(0, LIMITS.nameLength - OWN_REGION.length) + OWN_REGION;
}

/** That region is a leaf if the machine has no states of its own. Its name means nothing to a player. */
export function isOwnRegion(state: string): boolean {
  return state.endsWith(OWN_REGION);
}

export function isRaw(value: unknown): value is Raw {
  return typeOf(value) === "object";
}

/** Whether this is the start of a call such as `min(hp, 100)` that YAML has cut at a comma. */
export function isCutAtComma(value: unknown): boolean {
  return typeof value === "string" && value.split("(").length > value.split(")").length;
}

/** The entries of a map, without the keys that are only the rest of a value that was cut at a comma. */
export function entriesOf(raw: Raw): [string, unknown][] {
  const entries = Object.entries(raw);
  return entries.some(([, value]) => isCutAtComma(value)) ? entries.filter(([, value]) => value !== null) : entries;
}
