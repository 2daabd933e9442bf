import type { Operand, State, Transition, Trigger, Variable } from "../define/model.js";
import { quote, withStop } from "../define/problems.js";
import type { Fault, Self } from "../types.js";
import { refusePromise } from "../define/invoke.js";
import type { Node, NodeOf } from "../expression/node.js";
import { print } from "../expression/print.js";
import { Scope } from "../expression/scope.js";
import { fraction } from "../store/random.js";
import { toPlain } from "../values/plain.js";
import type { Datum } from "../values/types.js";
import { consumeTrigger } from "./choose.js";
import { NEVER } from "../store/due.js";
import { type Cause, explain } from "../explain/explain.js";
import { move, perform, returnTarget, scopeOf } from "./move.js";
import { execute, type Instruction } from "./program.js";
import { Status, type Store } from "../store/store.js";

export const MAX_MOVES = 32;
const MAX_OWN_FIRINGS = 1024;
const PLAIN_GOTO = "goto";

interface Trace {
  exited: State[];
  entered: State[];
}

class Choice {
  transition!: Transition;
  target: State | undefined = undefined;
  left: State | undefined = undefined;
  cause: Cause | undefined = undefined;
}

/** Steps one instance at a time. It reuses all its working memory, so a step allocates nothing. */
export class Run extends Scope {
  row = 0;
  /** The state whose action or condition is running, for a fault's report. */
  state: State;
  /** Set when the instance's own code despawns it. It is removed once that code has returned. */
  despawning = false;
  /** The trigger of the firing whose round is running. */
  firing: Trigger | undefined = undefined;
  /** The reason given for a `goto` that is asked for now. A behaviour sets it while it runs. */
  gotoReason = PLAIN_GOTO;
  readonly self: Self;
  private receipt = 0;
  private ownFirings = 0;
  private readonly roundChooser: Instruction | undefined;
  private readonly states: State[];
  private readonly chooser: Instruction;
  private readonly hasUpdate: boolean;
  private readonly spawnedAtSlot: number;
  private readonly choices: Choice[] = [];
  private choiceCount = 0;
  private readonly gotos: State[] = [];
  private readonly gotoReasons: string[] = [];
  private gotoCount = 0;
  /** Instant states in order of entry. One that is left before its turn becomes undefined. */
  private readonly instants: (State | undefined)[] = [];
  private instantCount = 0;
  /** For each lane, the state whose `update` or `physics` list has yet to run in this pass. */
  private readonly pendingByLane: (State | undefined)[];
  /** The source and target of each move of this step, for a fault's report. */
  private readonly moveLog: State[] = [];
  private moveCount = 0;
  private traced: Trace | undefined = undefined;

  constructor(store: Store, makeSelf: (run: Run) => Self) {
    super(store);
    this.states = store.model.states;
    this.state = this.states[0];
    this.chooser = store.model.choosers[0];
    this.roundChooser = store.model.choosers.at(this.states.length);
    this.hasUpdate = store.model.updateLanes.length > 0;
    this.spawnedAtSlot = this.state.enteredSlot;
    this.pendingByLane = store.model.laneSlots.map(() => undefined);
    this.self = makeSelf(this);
  }

  begin(id: number): void {
    this.id = id;
    this.row = id * this.store.rowWords;
    this.moveCount = 0;
    this.ownFirings = 0;
  }

  step(): void {
    const { store, id } = this;
    // An instance spawned during this step has its first step in the next tick.
    if (store.words[this.row + this.spawnedAtSlot] === store.tick) return;
    store.dueAt[id] = NEVER;
    execute(this.chooser, this);
    if (this.choiceCount > 0 || this.gotoCount > 0) {
      this.takeChoices();
      this.settle();
    }
    if (this.roundChooser !== undefined) this.runFiringRounds(this.roundChooser);
    if (this.hasUpdate && this.runActions("update")) this.dueNextStep();
  }

  /** Chooses, moves and settles once for each firing that waited when the step began. */
  private runFiringRounds(chooser: Instruction): void {
    const { store, id } = this;
    const { firings } = store;
    if (!firings.has(id)) return;
    // Later firings may still be queued, and conditions may read the new fields.
    this.dueNextStep();
    while (!this.despawning && firings.isReady(id, store.tick)) {
      this.moveCount = 0;
      this.receipt = firings.firstReceipt(id);
      this.firing = firings.shift(id, store.values, this.row >> 1, store.columns);
      execute(chooser, this);
      if (this.choiceCount > 0) this.takeChoices();
      this.settle();
    }
  }

  /** Limits the firings with data that an instance makes on itself, which could otherwise double in every step. */
  countFiring(): void {
    if (++this.ownFirings > MAX_OWN_FIRINGS)
      throw new Error(`it fired more than ${MAX_OWN_FIRINGS} triggers on itself in one step`);
  }

  /** Works out when the instance next needs a step, with no code called and nothing changed. */
  reschedule(): void {
    const { store, id, states } = this;
    const { laneSlots, updateLanes } = store.model;
    if (this.roundChooser && store.firings.has(id)) return;
    for (let i = 0; i < updateLanes.length; i++) {
      if (states[store.link(this.row, laneSlots[updateLanes[i]])].update.length > 0) return;
    }
    store.dueAt[id] = NEVER;
    this.isDryRun = true;
    execute(this.chooser, this);
    this.isDryRun = false;
  }

  choseInside(state: State): boolean {
    return this.choiceCount > 0 && state.contains(this.choices[this.choiceCount - 1].transition.source);
  }

  /** Whether the clock has reached `tick`. If not, the instance becomes due then. */
  hasReached(tick: number): boolean {
    if (this.store.tick >= tick) return true;
    this.store.dueBy(this.id, tick);
    return false;
  }

  /** Runs the `update` or the `physics` lists of the active states. Returns whether any state had one. */
  runActions(list: "update" | "physics"): boolean {
    const { pendingByLane, states, store } = this;
    const { laneSlots, updateLanes, physicsLanes } = store.model;
    const lanes = list === "update" ? updateLanes : physicsLanes;
    let any = false;
    for (let i = 0; i < lanes.length; i++) {
      const lane = lanes[i];
      const state = states[store.link(this.row, laneSlots[lane])];
      const has = state.lane === lane && (list === "update" ? state.update : state.physics).length > 0;
      pendingByLane[lane] = has ? state : undefined;
      any ||= has;
    }
    for (let i = 0; any && i < lanes.length && !this.despawning; i++) {
      const state = pendingByLane[lanes[i]];
      if (state === undefined) continue;
      perform(list === "update" ? state.update : state.physics, state, this);
      this.settle();
    }
    return any;
  }

  addChoice(transition: Transition, target: State | undefined): void {
    const choice = (this.choices[this.choiceCount++] ??= new Choice());
    const { kind, source } = transition;
    const returns = kind === "pop" || kind === "revert";
    choice.transition = transition;
    choice.target = returns ? (returnTarget(kind, source, this) ?? source.parent!.initial) : target;
    choice.left = returns ? source : target === undefined ? undefined : scopeOf(target, this);
    choice.cause = this.store.listeners.transitions.hasListener(this.id)
      ? explain(transition, target, this)
      : undefined;
  }

  private takeChoices(): void {
    const { choices, choiceCount } = this;
    this.choiceCount = 0;
    this.dueNextStep();
    for (let i = 0; i < choiceCount && !this.despawning; i++) {
      const { transition, target, left, cause } = choices[i];
      if (i > 0 && left && this.collides(left, i)) {
        choices[i].left = undefined;
        continue;
      }
      const { trigger, cooldown } = transition;
      if (trigger !== undefined && !trigger.fields) consumeTrigger(trigger, this);
      if (cooldown !== undefined) this.store.words[this.row + cooldown.slot] = this.store.tick;
      this.store.listeners.taken(this.id, transition, trigger?.fields ? this.receipt : 0, cause);
      if (left !== undefined) this.take(left, target!, transition, cause);
      else perform(transition.effects, transition.source, this);
    }
  }

  private collides(left: State, count: number): boolean {
    for (let i = 0; i < count; i++) {
      const earlier = this.choices[i].left;
      if (earlier && (earlier.contains(left) || left.contains(earlier))) return true;
    }
    return false;
  }

  private take(left: State, target: State, transition: Transition | undefined, cause: Cause | undefined): void {
    const { store, id } = this;
    let from = left;
    while (!from.isLeaf) from = from.initial ? this.activeChild(from) : from.children[0];
    this.moveLog[this.moveCount * 2] = this.state = from;
    this.moveLog[this.moveCount * 2 + 1] = target;
    if (++this.moveCount > MAX_MOVES) throw new Error(`it moved more than ${MAX_MOVES} times in one step`);

    const traced = (this.traced = cause === undefined ? undefined : { exited: [], entered: [] });
    const entered = move(left, target, transition, this);
    this.traced = undefined;
    store.moves++;
    store.dueAt[id] = 0;
    store.listeners.moved(id, entered);
    if (traced !== undefined) this.announce(from, traced, cause!);
  }

  private announce(from: State, { exited, entered }: Trace, cause: Cause): void {
    this.store.listeners.transitions.emit({
      id: this.id,
      tick: this.store.tick,
      from: from.name,
      to: entered.find((state) => state.isLeaf)!.name,
      exited: exited.map(({ name }) => name),
      entered: entered.map(({ name }) => name),
      ...cause,
    });
  }

  requestGoto(state: State): void {
    this.gotoReasons[this.gotoCount] = this.gotoReason;
    this.gotos[this.gotoCount++] = state;
  }

  /** Takes the pending gotos, and the transitions of instant states that have just been entered. */
  settle(): void {
    if (this.gotoCount > 0 || this.instantCount > 0) this.takeRequests();
    this.dropRequests();
  }

  private takeRequests(): void {
    for (let goto = 0, instant = 0; !this.despawning && (goto < this.gotoCount || instant < this.instantCount);) {
      if (goto < this.gotoCount) {
        const reason = this.gotoReasons[goto];
        const target = this.gotos[goto++];
        if (this.isActive(target)) continue;
        const cause = this.store.listeners.transitions.hasListener(this.id) ? { reason, values: {} } : undefined;
        this.take(scopeOf(target, this), target, undefined, cause);
      } else {
        const state = this.instants[instant++];
        if (!state) continue;
        execute(state.decide!, this);
        if (this.choiceCount > 0) this.takeChoices();
      }
    }
  }

  dropRequests(): void {
    this.gotoCount = this.instantCount = this.choiceCount = 0;
  }

  noteEntry(state: State): void {
    if (state.instant) this.instants[this.instantCount++] = state;
    this.traced?.entered.push(state);
  }

  noteExit(state: State): void {
    this.pendingByLane[state.lane] = undefined;
    for (let i = 0; state.instant && i < this.instantCount; i++) {
      if (this.instants[i] === state) this.instants[i] = undefined;
    }
    this.traced?.exited.push(state);
  }

  /** Stops the instance after a fault. If it was halfway through a move, its active states are made consistent. */
  freeze(error: unknown): Fault {
    const { store, id, state, moveLog } = this;
    const lastLeaf = this.moveCount > 0 ? moveLog[this.moveCount * 2 - 2] : state;
    const complete = (parent: State): void => {
      if (!this.isActive(parent)) store.markActive(id, parent, store.tick);
      const { children, initial } = parent;
      if (!initial) return children.forEach(complete);
      complete(children.find((c) => this.isActive(c)) ?? children.find((c) => c.contains(lastLeaf)) ?? initial);
    };
    complete(this.states[0]);
    this.dropRequests();
    this.traced = undefined;
    this.gotoReason = PLAIN_GOTO;
    store.status[id] = Status.Frozen;
    store.firings.drop(id);
    if (store.model.hasTasks) store.noteTaskChange(id);
    store.listeners.moved(id, undefined);

    const moves = Array.from(
      { length: this.moveCount },
      (_, i) => `${moveLog[i * 2].name} -> ${moveLog[i * 2 + 1].name}`,
    );
    const machine = store.model.id;
    const message =
      `Instance ${id} of ${quote(machine)} is frozen in state ${quote(state.name)} at tick ${store.tick}: ` +
      `${withStop(error instanceof Error ? error.message : String(error))} Moves: ${moves.join(", ") || "none"}.`;
    return { id, tick: store.tick, machine, state: state.name, moves, error, message };
  }

  read(operand: Operand): number {
    return operand >= 0 ? this.store.values[(this.row >> 1) + operand] : this.store.shared[~operand];
  }

  datumOf(variable: Variable): Datum {
    return this.store.datumOf(this.id, variable);
  }

  random(): number {
    return fraction(this.store.draw(this.id));
  }

  callGuard({ guard, caller, values }: NodeOf<"guard">, given: Datum[]): boolean {
    // A guard can read anything, so it must be called again in the next step.
    this.dueNextStep();
    if (this.isDryRun) return false;
    this.state = caller;
    const plain = given.map((value, index) => toPlain(values[index].type, value));
    return Boolean(refusePromise(guard(this.self, ...plain), "a guard"));
  }

  onTooMuchWork(node: Node): void {
    // The limit changes with the population's size, which wakes nobody.
    this.dueNextStep();
    if (this.isDryRun) return;
    this.store.warn(this.id, `${print(node)} went through more elements than one expression may`);
  }

  isActive(state: State): boolean {
    return this.store.link(this.row, state.slot) === state.index;
  }

  activeChild(state: State): State {
    return this.states[this.store.link(this.row, state.initial!.slot)];
  }

  dueNextStep(): void {
    this.store.dueBy(this.id, this.store.tick + 1);
  }
}
