import type { State } from "../define/model.js";
import { quote } from "../define/problems.js";
import type { TaskError, TaskInput } from "../types.js";
import { declaredFields, type FieldValues } from "../store/fields.js";
import { Status, type Store } from "../store/store.js";

/** One start of a task. */
export interface Job {
  id: number;
  state: string;
  signal: AbortSignal;
  /** Calls the task. It never rejects, and gives undefined if the state has been left meanwhile. */
  run(owner: unknown): Promise<Outcome | undefined>;
}

/** The fields of a task's `done` trigger, or null if it failed. It is plain data, so that a recording can hold it. */
export type Outcome = FieldValues | null;

interface Started {
  task: string;
  enteredAt: number;
  controller: AbortController;
  finished?: boolean;
}

/** Starts and aborts a population's tasks as its active states change. It survives a restore or a reload. */
export class Tasks {
  /** By id and state, finished ones included. */
  private readonly started = new Map<number, Map<string, Started>>();

  constructor(
    private readonly currentStore: () => Store,
    /** Without it, each job is run at once and its outcome fired. */
    private readonly takeJob: ((job: Job) => void) | undefined,
  ) {}

  /** Call when no instance is running. It is re-entrant, since a task or an abort listener may call the population. */
  update(): void {
    const { taskChanges } = this.currentStore();
    for (const [id, left] of taskChanges) {
      taskChanges.delete(id);
      this.updateInstance(id, left);
    }
  }

  abortAll(): void {
    const all = [...this.started.values()].flatMap((tasks) => [...tasks.values()]);
    this.started.clear();
    for (const { controller } of all) controller.abort();
  }

  /** Lets an instance's finished tasks start again, since a load may have undone their results. */
  forgetFinished(id: number): void {
    const tasks = this.started.get(id);
    for (const [state, { finished }] of tasks ?? []) if (finished) tasks!.delete(state);
  }

  /** The tasks of active states that have given their results. */
  finished(): [id: number, state: string, task: string][] {
    const finished: [number, string, string][] = [];
    for (const [id, tasks] of this.started) {
      for (const [state, started] of tasks) if (started.finished) finished.push([id, state, started.task]);
    }
    return finished;
  }

  /** Marks a task as finished when its instance was saved, so that the next update does not start it again. */
  markFinished(id: number, stateName: string, task: string): void {
    const store = this.currentStore();
    const state = store.model.statesByName.get(stateName);
    if (!state?.invoke) return;
    const started = { task, enteredAt: store.enteredAt(id, state), controller: new AbortController(), finished: true };
    this.started.set(id, (this.started.get(id) ?? new Map<string, Started>()).set(stateName, started));
  }

  /** Fires the trigger for the end of the task of an active state. */
  finish(id: number, stateName: string, outcome: Outcome): void {
    const store = this.currentStore();
    const started = this.started.get(id)?.get(stateName);
    if (started) started.finished = true;
    const state = store.model.statesByName.get(stateName);
    const trigger = outcome ? state?.invoke?.done : state?.invoke?.error;
    if (trigger && store.isActive(id, state!)) store.fire(id, trigger, outcome ?? undefined, 0, state!.index);
  }

  private updateInstance(id: number, left: Set<State>): void {
    const store = this.currentStore();
    const wanted = store.status[id] === Status.Live ? store.active(id).filter(({ invoke }) => invoke) : [];
    const before = new Map(this.started.get(id));
    const now = new Map<string, Started>();
    const fresh: State[] = [];
    for (const state of wanted) {
      const [task, enteredAt] = [state.invoke!.name, store.enteredAt(id, state)];
      const old = before.get(state.name);
      const goesOn = old?.task === task && old.enteredAt === enteredAt && !left.has(state);
      now.set(state.name, goesOn ? old : { task, enteredAt, controller: new AbortController() });
      if (goesOn) before.delete(state.name);
      else fresh.push(state);
    }
    if (now.size > 0) this.started.set(id, now);
    else this.started.delete(id);
    for (const { controller } of before.values()) controller.abort();
    for (const state of fresh) this.start(id, state, now.get(state.name)!.controller.signal);
  }

  private start(id: number, state: State, signal: AbortSignal): void {
    if (signal.aborted) return;
    const store = this.currentStore();
    const params = Object.fromEntries([...store.model.params].map(([name, param]) => [name, store.valueOf(id, param)]));
    const job = {
      id,
      state: state.name,
      signal,
      run: (owner: unknown) => this.run(id, state, { params, owner, signal }),
    };
    if (this.takeJob) return this.takeJob(job);
    void job.run(store.owners[id]).then((outcome) => {
      if (outcome !== undefined && !signal.aborted) this.finish(id, state.name, outcome);
    });
  }

  private async run(id: number, state: State, input: TaskInput): Promise<Outcome | undefined> {
    try {
      const result = await state.invoke!.task(input);
      if (input.signal.aborted) return undefined;
      // The machine may have been reloaded meanwhile.
      return declaredFields(this.currentStore().model.statesByName.get(state.name)!.invoke!.done, result);
    } catch (error) {
      if (input.signal.aborted) return undefined;
      this.report(id, state, error);
      return null;
    }
  }

  private report(id: number, { name: state, invoke }: State, error: unknown): void {
    const { tick, model, listeners } = this.currentStore();
    const task = invoke!.name;
    const cause = error instanceof Error ? error.message : String(error);
    const message = `The task ${quote(task)} of instance ${id} of ${quote(model.id)} failed in state ${quote(state)}: ${cause}`;
    const event: TaskError = { id, tick, machine: model.id, state, task, error, message };
    if (listeners.taskErrors.hasListener(id)) listeners.taskErrors.emit(event);
    else console.error(new Error(message, { cause: error }));
  }
}
