import type { State } from "./model.js";
import type { Fault, ParamEvent, TransitionEvent } from "./types.js";

/** Listeners, each for one instance or for all. The list is replaced, never changed, so one may leave mid-call. */
export class Channel<Event extends { id: number }> {
  private entries: { listener: (event: Event) => void; id: number | undefined }[] = [];

  add(listener: (event: Event) => void, id?: number): () => void {
    const entry = { listener, id };
    this.entries = [...this.entries, entry];
    return () => void (this.entries = this.entries.filter((other) => other !== entry));
  }

  hears(id: number): boolean {
    const { entries } = this;
    for (let i = 0; i < entries.length; i++) if (entries[i].id === undefined || entries[i].id === id) return true;
    return false;
  }

  emit(event: Event): void {
    for (const { listener, id } of this.entries) if (id === undefined || id === event.id) listener(event);
  }

  /** Ids are reused, so an instance's listeners go with it. */
  forget(id: number): void {
    if (this.hears(id)) this.entries = this.entries.filter((entry) => entry.id !== id);
  }
}

export class Listeners {
  readonly transitions = new Channel<TransitionEvent>();
  readonly params = new Channel<ParamEvent>();
  readonly faults = new Channel<Fault>();
  /** Told of every move with no reason worked out and nothing allocated; for syncing. */
  readonly movers = new Set<(id: number, entered: State) => void>();
}
