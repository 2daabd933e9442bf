import type { Instruction } from "../run/program.js";
import type { Run } from "../run/run.js";
import type { Behaviour, SyncScope, Task, Value } from "../types.js";
import type { Mistake, Site } from "./problems.js";
import type { Node, QueryForm } from "../expression/node.js";
import type { Query } from "../expression/vocabulary.js";
import type { Declaration } from "../values/declare.js";
import { toPlain } from "../values/plain.js";
import { type Datum, isNumeric, type Type } from "../values/types.js";

/** Where a number is stored: an index into a row's numbers or, if negative, `~index` into the shared values. */
export type Operand = number;

export const NO_FLAG = -1;
export const NO_COLUMN = -1;

export interface Variable {
  name: string;
  /** For a boolean param, which is stored as a flag, the scratch value into which expressions copy it. */
  operand: Operand;
  /** For a param that is true or false, its index among a row's flags. For all others, NO_FLAG. */
  flag: number;
  /** Text, a list or a map is outside the row: this is its index in the store's `columns`, or in `sharedData`. */
  column: number;
  type: Type;
  boolean: boolean;
  initial: Datum;
  isTuning: boolean;
  /** Set for a trigger's field, such as `hit.damage`. It is never a flag, and only a firing sets it. */
  isField: boolean;
  isInput: boolean;
  /** Set once an action or `set` may have written it, in any population. Until then only a host has written it. */
  isAssigned: boolean;
}

/** A variable's starting value, as plain data. */
export function initialOf({ type, initial }: Variable): Value {
  return toPlain(type, initial);
}

/** One use of something that expressions ask of the host. */
export interface QueryUse {
  form: QueryForm;
  name: string;
  /** The arguments that are bare words. */
  names: string[];
  query: Query;
  site: Site;
}

/** A value that the host keeps up to date. It is a param or a tuning value, named as it is written. */
export interface Input {
  variable: Variable;
  /** `count` for `count(wolf)`, `.` for `match.round` and `in` for `in(match.play)`. */
  form: string;
  names: string[];
  site: Site;
}

/** One use of an action of the machine's code. */
export interface Call {
  name: string;
  /** The argument as written in the definition. */
  argument: unknown;
  site: Site;
  /** The `reference` arguments that are names, and not expressions. */
  names: string[];
  /** Why each of `names` is no expression. */
  mistakes: Map<string, Mistake>;
  /** The type of each expression in a `values` argument, by its key. */
  types: Map<string, Type>;
}

/** One expression of a machine, and what is done with it. Tools learn from these what a value is for. */
export interface Use {
  node: Node;
  /** Whether it names what an action changes, and so is not read. */
  isPath?: boolean;
  /** What it is stored in, added to or removed from. */
  change?: { action: "set" | "add" | "remove"; target: Node };
  /** The action that is given it, as which of its fields, and under which key if that field is a map of values. */
  argument?: { call: Call; field: string; key?: string };
}

export interface Trigger {
  name: string;
  /** How long a firing waits to be used. Infinity for a `kept` trigger. */
  bufferSeconds: number;
  /** Defined only for a trigger with data, whose firings are queued. */
  fields: Map<string, Variable> | undefined;
  /** With data, its index in `dataTriggers`. Otherwise the offset of two words: the ticks of its last two firings. */
  slot: number;
}

export interface Invoke {
  name: string;
  task: Task;
  done: Trigger | undefined;
  error: Trigger | undefined;
}

export interface Cooldown {
  timer: Timer;
  /** Identifies it in a snapshot and across a reload. */
  name: string;
  /** The offset of the word that holds the tick in which its transition was last taken. */
  slot: number;
}

export type Effect = (run: Run) => void;

export interface Condition {
  /** Compiles it into instructions that continue at `yes` if it holds, and else at `no`. */
  link(yes: Instruction, no: Instruction): Instruction;
  text: string;
  callsCode: boolean;
  /** Its syntax tree. Undefined if the condition is a function. */
  node: Node | undefined;
}

export interface Timer {
  min: Operand;
  max: Operand;
  text: string;
  /** Makes two ranges in one state draw different times. */
  salt: number;
}

export type History = "none" | "shallow" | "deep";

export interface Transition {
  source: State;
  list: "any" | "transitions";
  index: number;
  site: Site;
  kind: "to" | "weights" | "best" | "push" | "pop" | "revert" | "stay";
  trigger: Trigger | undefined;
  timer: Timer | undefined;
  cooldown: Cooldown | undefined;
  condition: Condition | undefined;
  reads: Set<Variable>;
  target: State | undefined;
  /** The weights of a draw, or the scores of `best`. */
  weights: { state: State; start: Instruction; operand: Operand; node: Node }[];
  effects: Effect[];
  /** The expressions of its condition and its actions. */
  uses: Use[];
  reenter: boolean;
  history: History;
}

export const STACK_DEPTH = 8;

export class State {
  /** One past the index of the last descendant. */
  end = 0;
  children: State[] = [];
  parallel = false;
  instant = false;
  initial: State | undefined = undefined;
  lane = 0;
  /** The bit offset of the index of its lane's active state. `enteredSlot` is the word that holds the tick of entry. */
  slot = 0;
  enteredSlot = 0;
  /** The bit offsets at which the row remembers this state's children, or -1 where the machine needs none. */
  previousSlot = -1;
  historySlot = -1;
  stackSlot = -1;
  any: Transition[] = [];
  transitions: Transition[] = [];
  enter: Effect[] = [];
  update: Effect[] = [];
  physics: Effect[] = [];
  exit: Effect[] = [];
  /** For an instant state, a program of only its own transitions. */
  decide: Instruction | undefined = undefined;
  behaviourClass: (new () => Behaviour) | undefined = undefined;
  /** The name of `behaviourClass` in the definition. */
  behaviourName: string | undefined = undefined;
  /** The name of its behaviour, if that runs in every step and so may leave the state. */
  runningBehaviour: string | undefined = undefined;
  invoke: Invoke | undefined = undefined;

  constructor(
    readonly name: string,
    /** Document order; the machine itself is 0. */
    readonly index: number,
    readonly parent: State | undefined,
    readonly site: Site,
  ) {}

  /** Whether `other` is this state or inside it. */
  contains(other: State): boolean {
    return other.index >= this.index && other.index < this.end;
  }

  get isLeaf(): boolean {
    return this.children.length === 0;
  }

  /** The transitions of both its lists. */
  get outgoing(): Transition[] {
    return [...this.any, ...this.transitions];
  }
}

/** A definition, checked and laid out. It holds nothing of any instance. */
export class Model {
  id = "";
  states: State[] = [];
  statesByName = new Map<string, State>();
  params = new Map<string, Variable>();
  tuning = new Map<string, Variable>();
  triggers = new Map<string, Trigger>();
  plainTriggers: Trigger[] = [];
  dataTriggers: Trigger[] = [];
  cooldowns: Cooldown[] = [];
  inputs: Input[] = [];
  queries: QueryUse[] = [];
  calls: Call[] = [];
  uses: Use[] = [];
  /** Undefined for a machine that makes no characters. With none listed, a character is its name and its place. */
  saved: Variable[] | undefined = undefined;
  synced = new Map<Variable, SyncScope>();
  /** Tuning, constants and scratch values. */
  shared: number[] = [];
  /** The params and fields that are text, lists or maps, in the order of their columns; and the same for tuning. */
  dataParams: Variable[] = [];
  dataTuning: Variable[] = [];
  /** The program's entry point for each state, followed by those of the program for firings' rounds. */
  choosers: Instruction[] = [];
  laneSlots: number[] = [];
  drawsSlot = 0;
  flagsSlot = 0;
  numberCount = 0;
  flagCount = 0;
  linkBits = 0;
  /** 32-bit words in an instance's row. */
  rowWords = 0;
  /** The lanes in which some state has an `update` list; `physicsLanes` is the same for `physics`. */
  updateLanes: number[] = [];
  physicsLanes: number[] = [];
  hasPhysics = false;
  hasTasks = false;

  /** The bare names that its actions and functions are given, such as places. */
  get writtenNames(): string[] {
    return [...this.calls, ...this.queries].flatMap(({ names }) => names);
  }

  /** The states that list a transition which reads this value. */
  statesReading(variable: Variable): State[] {
    return this.states.filter(({ outgoing }) => outgoing.some(({ reads }) => reads.has(variable)));
  }

  /** Adds a param, a field or a tuning value. */
  addVariable(name: string, kind: "param" | "field" | "tuning", { type, initial }: Declaration): Variable {
    const [boolean, isData] = [type.kind === "boolean", !isNumeric(type)];
    const [isField, isTuning] = [kind === "field", kind === "tuning"];
    const flag = kind === "param" && boolean ? this.flagCount++ : NO_FLAG;
    const isInRow = !isData && !isTuning && flag === NO_FLAG;
    const operand = isInRow ? this.numberCount++ : this.share(isData ? 0 : (initial as number));
    const data = isTuning ? this.dataTuning : this.dataParams;
    const column = isData ? data.length : NO_COLUMN;
    const variable = {
      name,
      operand,
      flag,
      column,
      type,
      boolean,
      initial,
      isTuning,
      isField,
      isInput: false,
      isAssigned: false,
    };
    if (isData) data.push(variable);
    (kind === "tuning" ? this.tuning : this.params).set(name, variable);
    return variable;
  }

  share(value: number): Operand {
    return ~(this.shared.push(value) - 1);
  }
}
