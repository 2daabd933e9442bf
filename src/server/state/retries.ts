const FIRST_DELAY_MS = 1000;
const MAX_DELAY_MS = 30_000;
/** How long other processes get to take a room that this one has refused. */
const GRACE_MS = 2000;

interface Refusal {
  at: number;
  cause: string;
  delayMs: number;
  isTemporary: boolean;
  /** The last time that the room was seen under some process's lease. */
  heldAt: number;
}

/** When to try again each free room that this process could not run. Another process, or a reload, may succeed. */
export class Retries {
  private readonly refusals = new Map<string, Refusal>();

  causeOf(room: string): string | undefined {
    return this.refusals.get(room)?.cause;
  }

  add(room: string, cause: string, isTemporary: boolean): void {
    const last = this.refusals.get(room);
    const doubled = last ? 2 * last.delayMs : FIRST_DELAY_MS;
    const delayMs = isTemporary ? Math.min(doubled, MAX_DELAY_MS) : MAX_DELAY_MS;
    const now = performance.now();
    this.refusals.set(room, { at: now, cause, delayMs, isTemporary, heldAt: now });
  }

  delete(room: string): void {
    this.refusals.delete(room);
  }

  /** Call with each list of the free rooms. Returns those that are to be tried now. */
  due(freeRooms: string[]): string[] {
    const now = performance.now();
    const free = new Set(freeRooms);
    for (const [room, refusal] of this.refusals) {
      if (free.has(room)) continue;
      if (now - refusal.at > MAX_DELAY_MS) this.refusals.delete(room);
      else refusal.heldAt = now;
    }
    return freeRooms.filter((room) => {
      const refusal = this.refusals.get(room);
      return !refusal || now - refusal.at >= refusal.delayMs;
    });
  }

  /** True once the room has been refused for good, and the other processes have had their chance. */
  isFinal(room: string): boolean {
    const refusal = this.refusals.get(room);
    return !!refusal && !refusal.isTemporary && performance.now() - refusal.heldAt > GRACE_MS;
  }
}
