const FIRST_REST_MS = 1000;
const LONGEST_REST_MS = 30_000;
/** In this time a process that can run a refused room has taken it. */
const OTHERS_MS = 2000;

interface Refusal {
  at: number;
  cause: string;
  restMs: number;
  isTemporary: boolean;
  /** The last time that the room was seen in some process's hands. */
  heldAt: number;
}

/** The free rooms that this process could not run. Another process, or a reload, may do better. */
export class Refusals {
  private readonly refusals = new Map<string, Refusal>();

  causeOf(room: string): string | undefined {
    return this.refusals.get(room)?.cause;
  }

  add(room: string, cause: string, isTemporary: boolean): void {
    const last = this.refusals.get(room);
    const doubled = last ? 2 * last.restMs : FIRST_REST_MS;
    const restMs = isTemporary ? Math.min(doubled, LONGEST_REST_MS) : LONGEST_REST_MS;
    const now = performance.now();
    this.refusals.set(room, { at: now, cause, restMs, isTemporary, heldAt: now });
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
      if (now - refusal.at > LONGEST_REST_MS) this.refusals.delete(room);
      else refusal.heldAt = now;
    }
    return freeRooms.filter((room) => {
      const refusal = this.refusals.get(room);
      return !refusal || now - refusal.at >= refusal.restMs;
    });
  }

  /** True once the room has been refused for good, and the other processes have had their chance. */
  isFinal(room: string): boolean {
    const refusal = this.refusals.get(room);
    return !!refusal && !refusal.isTemporary && performance.now() - refusal.heldAt > OTHERS_MS;
  }
}
