/* A controller with its references followed, and without the transitions that Unity would never take. */

export interface Controller {
  name: string;
  parameters: Parameter[];
  layers: Layer[];
  /** The parameters that the Animator needs to play a state, such as a blend tree's. */
  playback: Set<Parameter>;
}

export interface Parameter {
  name: string;
  type: "number" | "boolean" | "trigger";
  initial: number | boolean;
}

export interface Layer {
  root: Group;
  /** The states of the layer and of all its sub-state machines. */
  states: State[];
  anyState: Transition[];
}

/** A layer's state machine, or a sub-state machine. */
export interface Group {
  name: string;
  /** As `Animator.Play` takes it: the names from the layer's down, with dots between. */
  path: string;
  states: State[];
  groups: Group[];
  entry: Gate;
  exit: Gate;
}

/** An Entry or Exit node. Its last branch has no conditions, and it has none if it leads nowhere. */
export interface Gate {
  side: "Entry" | "Exit";
  group: Group;
  branches: Transition[];
}

export interface State {
  name: string;
  path: string;
  motion: Motion;
  speed: number;
  multiplier: Parameter | undefined;
  transitions: Transition[];
}

export interface Motion {
  seconds: number;
  loops: boolean;
  hasEvents: boolean;
  /** Why `seconds` is only a guess. */
  guessReason?: "missingClip" | "uncutModel" | "modelClip" | "stillClip" | "blendLength";
}

export interface Transition {
  to: State | Gate;
  conditions: Condition[];
  /** In lengths of the current state, and above 0. */
  exitTime?: number;
  /** Whether an Any State transition may lead to the current state. */
  mayReturnToSelf?: boolean;
}

export interface Condition {
  parameter: Parameter;
  test: "if" | "ifNot" | ">" | "<" | "==" | "!=";
  threshold: number;
}

export function isGate(node: object): node is Gate {
  return "branches" in node;
}

/** Where a gate leads if none of its conditions are tried. */
export function defaultOf(node: State | Gate): State {
  return isGate(node) ? defaultOf(node.branches.at(-1)!.to) : node;
}

export function groupsIn(group: Group): Group[] {
  return [group, ...group.groups.flatMap(groupsIn)];
}

export function triggersOf({ conditions }: Transition): Parameter[] {
  return [...new Set(conditions.map(({ parameter }) => parameter).filter(({ type }) => type === "trigger"))];
}
