import { setTimeout as delay } from "node:timers/promises";

/** How long a closing room waits for its tasks and for `onLeave`. */
export const CLOSING_SECONDS = 10;

/** The tasks, hooks and writes that are under way. A closing room waits for them. */
export class PendingTasks {
  private readonly running = new Set<Promise<unknown>>();

  /** `work` must not reject. */
  add(work: Promise<unknown>): void {
    this.running.add(work);
    void work.then(() => this.running.delete(work));
  }

  /** Returns how many had not finished in time. */
  async finish(): Promise<number> {
    if (this.running.size === 0) return 0;
    const waiting = new AbortController();
    await Promise.race([
      Promise.all(this.running),
      delay(CLOSING_SECONDS * 1000, undefined, { signal: waiting.signal }),
    ]);
    waiting.abort();
    return this.running.size;
  }
}
