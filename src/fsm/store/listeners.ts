import type { State, Transition, Variable } from "../define/model.js";
import type { Cause } from "../explain/explain.js";
import type { Fault, ParamEvent, TaskError, TransitionEvent, Warning } from "../types.js";

const ALL = -1;

/** `cause` is given only for an instance that has a listener for its transitions. */
export type TakeListener = (id: number, transition: Transition, receipt: number, cause: Cause | undefined) => void;

/**
 * Listeners, each for one instance or for all. Lists are copied on write, so a listener may remove itself while called.
 */
class Channel<Event extends { id: number }> {
  private readonly lists = new Map<number, { listener: (event: Event) => void }[]>();
  private size = 0;

  constructor(private readonly thrown: unknown[]) {}

  add(listener: (event: Event) => void, id = ALL): () => void {
    const entry = { listener };
    this.lists.set(id, [...(this.lists.get(id) ?? []), entry]);
    this.size = this.lists.size;
    return () => {
      const rest = this.lists.get(id)?.filter((other) => other !== entry) ?? [];
      if (rest.length > 0) this.lists.set(id, rest);
      else this.forget(id);
    };
  }

  hasListener(id: number): boolean {
    return this.size > 0 && (this.lists.has(ALL) || this.lists.has(id));
  }

  emit(event: Event): void {
    for (const { listener } of [...(this.lists.get(ALL) ?? []), ...(this.lists.get(event.id) ?? [])]) {
      try {
        listener(event);
      } catch (error) {
        this.thrown.push(error);
      }
    }
  }

  forget(id: number): void {
    if (this.size > 0 && this.lists.delete(id)) this.size = this.lists.size;
  }
}

export class Listeners {
  /** Errors thrown by listeners. They freeze no instance, and are rethrown at the end of the call. */
  readonly thrown: unknown[] = [];
  readonly transitions = new Channel<TransitionEvent>(this.thrown);
  readonly params = new Channel<ParamEvent>(this.thrown);
  readonly faults = new Channel<Fault>(this.thrown);
  readonly taskErrors = new Channel<TaskError>(this.thrown);
  readonly warnings = new Channel<Warning>(this.thrown);
  /** Hears of each change of a param, without the cost of an event. */
  onWrite: ((id: number, param: Variable) => void) | undefined = undefined;
  /** These two lists are copied on write, as a channel's are. */
  takeListeners: TakeListener[] = [];
  moveListeners: ((id: number, entered: State | undefined) => void)[] = [];

  moved(id: number, entered: State | undefined): void {
    for (const mover of this.moveListeners) mover(id, entered);
  }

  taken(id: number, transition: Transition, receipt: number, cause: Cause | undefined): void {
    for (const taker of this.takeListeners) taker(id, transition, receipt, cause);
  }

  /** Ids are reused, so an instance's listeners go with it. */
  forget(id: number): void {
    this.transitions.forget(id);
    this.params.forget(id);
  }
}
