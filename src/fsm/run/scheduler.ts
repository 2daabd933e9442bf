import type { State } from "../define/model.js";
import type { Fault, Self } from "../types.js";
import { DueScanner } from "./due-scanner.js";
import type { Host } from "./driver.js";
import { assertBeforeLastTick, NEVER } from "../store/due.js";
import { exit } from "./move.js";
import { MAX_MOVES, Run } from "./run.js";
import { Status, type Store } from "../store/store.js";
import type { Tasks } from "./tasks.js";

/** Decides which instance runs when, contains its faults, and lets its code call back into the population. */
export class Scheduler {
  /** One for each level of nesting: an action may spawn or despawn another instance. */
  private readonly runs: Run[] = [];
  private depth = 0;
  /**
   * Gotos for instances other than the running one. They wait for the end of the call, so that id order has no effect.
   */
  private readonly deferredGotos: { id: number; state: State }[] = [];
  private readonly unhandledFaults: Fault[] = [];
  private readonly scanner: DueScanner;

  constructor(
    private readonly store: Store,
    private readonly makeSelf: (run: Run) => Self,
    private readonly host: Host | undefined,
    private readonly tasks: Tasks,
  ) {
    this.scanner = new DueScanner(store, host);
  }

  assertIdle(call: string): void {
    if (this.depth > 0) throw new Error(`${call}() cannot be called from an action, a guard or a listener.`);
  }

  step(): void {
    this.assertIdle("step");
    const { store } = this;
    assertBeforeLastTick(store.tick);
    store.tick++;
    this.scanner.begin();
    const first = this.scanner.first(0);
    if (first < store.end) this.stepAll(first);
    this.flush();
  }

  private stepAll(first: number): void {
    const { store } = this;
    const run = this.pushRun();
    store.stepping = true;
    try {
      for (let id = first; id < store.end;) id = this.scanner.first(this.stepFrom(id, run) + 1);
    } finally {
      store.stepping = false;
      this.depth--;
    }
  }

  /** Steps instances until one despawns or throws, and returns its id, or else the end. */
  private stepFrom(first: number, run: Run): number {
    const { store, host, scanner } = this;
    let id = first;
    try {
      for (; id < store.end; id = scanner.first(id + 1)) {
        if (store.status[id] !== Status.Live) {
          store.dueAt[id] = NEVER;
          continue;
        }
        run.begin(id);
        host?.beforeStep(id);
        run.step();
        if (run.despawning) break;
      }
    } catch (error) {
      this.report(run.freeze(error));
    }
    this.finish(run);
    return id;
  }

  physics(): void {
    this.assertIdle("physics");
    if (this.store.model.hasPhysics) this.each(physics, true);
  }

  /** Does `work` for every live instance, or only for those that may have physics to run. */
  each(work: (run: Run) => void, onlyWithPhysics = false): void {
    const { store } = this;
    const run = this.pushRun();
    try {
      for (let id = 0; id < store.end; id++) {
        if (onlyWithPhysics && store.mayHavePhysics[id] === 0) continue;
        if (store.status[id] === Status.Live) this.attempt(run, id, work);
      }
    } finally {
      this.depth--;
    }
    this.flush();
  }

  reschedule(id: number): void {
    const run = this.pushRun();
    run.begin(id);
    run.reschedule();
    this.depth--;
  }

  /** Does `work` for one instance at once. */
  within(id: number, work: (run: Run) => void): void {
    const run = this.pushRun();
    try {
      this.attempt(run, id, work);
    } finally {
      this.depth--;
    }
    this.flush();
  }

  goto(id: number, state: State): void {
    if (this.store.status[id] !== Status.Live) return;
    const running = this.running(id);
    if (running) return running.requestGoto(state);
    this.deferredGotos.push({ id, state });
    this.flush();
  }

  despawn(id: number): void {
    const running = this.running(id);
    if (running) running.despawning = true;
    else {
      this.within(id, (run) => {
        this.host?.beforeStep(id);
        run.despawning = true;
      });
    }
  }

  running(id: number): Run | undefined {
    for (let level = 0; level < this.depth; level++) if (this.runs[level].id === id) return this.runs[level];
    return undefined;
  }

  private pushRun(): Run {
    return (this.runs[this.depth++] ??= new Run(this.store, this.makeSelf));
  }

  /** Runs `work`, and freezes the instance if it throws. */
  private attempt(run: Run, id: number, work: (run: Run) => void): void {
    run.begin(id);
    try {
      work(run);
    } catch (error) {
      this.report(run.freeze(error));
    }
    this.finish(run);
  }

  private finish(run: Run): void {
    if (run.despawning) this.remove(run);
    run.id = -1;
  }

  private remove(run: Run): void {
    const { store } = this;
    const wasFrozen = store.status[run.id] === Status.Frozen;
    try {
      exit(store.model.states[0], run);
    } catch (error) {
      const fault = run.freeze(error);
      if (!wasFrozen) this.report(fault);
    }
    run.dropRequests();
    run.despawning = false;
    for (const request of this.deferredGotos) if (request.id === run.id) request.id = -1;
    this.host?.beforeRelease?.(run.id);
    store.release(run.id);
    this.host?.onDespawn(run.id);
  }

  private report(fault: Fault): void {
    const { faults } = this.store.listeners;
    if (faults.hasListener(fault.id)) faults.emit(fault);
    else this.unhandledFaults.push(fault);
  }

  /** Takes the deferred gotos, including those that they cause in turn. */
  private takeDeferredGotos(): void {
    const counts = new Map<number, number>();
    const run = this.pushRun();
    for (const { id, state } of this.deferredGotos) {
      if (this.store.status[id] !== Status.Live || this.store.isActive(id, state)) continue;
      counts.set(id, (counts.get(id) ?? 0) + 1);
      this.attempt(run, id, () => {
        if (counts.get(id)! > MAX_MOVES) throw new Error(`others moved it more than ${MAX_MOVES} times in one step`);
        this.host?.beforeStep(id);
        run.requestGoto(state);
        run.settle();
      });
    }
    this.deferredGotos.length = 0;
    this.depth--;
  }

  /**
   * Ends the outermost call: takes the deferred gotos, starts and aborts tasks, and throws any error that had no
   * listener.
   */
  flush(): void {
    if (this.depth > 0) return;
    if (this.deferredGotos.length > 0) this.takeDeferredGotos();
    if (this.store.taskChanges.size > 0) this.tasks.update();
    const { thrown } = this.store.listeners;
    if (thrown.length > 0) throw thrown.splice(0)[0];
    if (this.unhandledFaults.length > 0) throw errorOf(this.unhandledFaults.splice(0));
  }
}

/** What a call throws for the faults that had no listener. */
export function errorOf(faults: Fault[]): Error {
  const others = faults.length > 1 ? ` ${faults.length - 1} more froze too.` : "";
  return Object.assign(new Error(faults[0].message + others, { cause: faults[0].error }), { faults });
}

function physics(run: Run): void {
  if (!run.runActions("physics")) run.store.mayHavePhysics[run.id] = 0;
}
