import { setTimeout as delay } from "node:timers/promises";
import { matchMaker } from "@colyseus/core";
import { log } from "../log.js";
import { reportFailure } from "./failures.js";
import type { Store } from "./store.js";

/** A process that others have watched not beat for this long has its rooms taken. */
const EVICT_MS = 2500;
/** After standing still for this long, a process may be about to be evicted. */
const STALL_MS = 1500;
/** One that has not beaten for this long is not sent clients. */
const SUSPECT_MS = 750;
const LONGEST_DOUBT_MS = 2000;

/**
 * This process's right to its rooms, and its watch on the others'. Silence is timed by the watcher alone, and only
 * while it can reach the store, so neither a wrong clock nor a store that was down costs a process its rooms.
 */
export class Lease {
  private count = 0;
  private isEntered = false;
  private awakeAt = performance.now();
  private checking: Promise<void> | undefined;
  private others = new Map<string, { mark: string; since: number }>();

  constructor(
    private readonly store: Store,
    private readonly onEvicted: () => void,
  ) {}

  /** A process that has been evicted goes on under a new one. */
  get id(): string {
    return `${matchMaker.processId}.${this.count}`;
  }

  /** Pending from the end of a stall until the store has said whether the rooms are still ours, or has failed to. */
  doubt(): Promise<void> | undefined {
    const now = performance.now();
    if (now - this.awakeAt > STALL_MS) {
      this.others.clear();
      const answer = Promise.race([
        this.beat().catch(reportFailure),
        delay(LONGEST_DOUBT_MS, undefined, { ref: false }),
      ]);
      const checking = answer.then(() => {
        if (this.checking === checking) this.checking = undefined;
      });
      this.checking = checking;
    }
    this.awakeAt = now;
    return this.checking;
  }

  /** Call several times a second. */
  async renew(): Promise<void> {
    try {
      await this.beat();
      await this.evictSilent();
    } catch (error) {
      this.others.clear();
      throw error;
    }
  }

  /** Whether `place` is a lease of that process, and is being renewed. */
  isLive(place: string, processId: string): boolean {
    const since = this.others.get(place)?.since ?? performance.now();
    return place.replace(/\.\d+$/, "") === processId && performance.now() - since < SUSPECT_MS;
  }

  private async beat(): Promise<void> {
    const { id } = this;
    if (!this.isEntered) {
      await this.store.enter(id);
      this.isEntered = true;
    } else if (!(await this.store.beat(id)) && id === this.id) {
      this.count++;
      this.isEntered = false;
      this.onEvicted();
    }
  }

  private async evictSilent(): Promise<void> {
    const askedAt = performance.now();
    const marks = await this.store.leases();
    marks.delete(this.id);
    const before = this.others;
    this.others = new Map();
    for (const [lease, mark] of marks) {
      const known = before.get(lease);
      this.others.set(lease, known?.mark === mark ? known : { mark, since: performance.now() });
    }
    for (const [lease, { since }] of [...this.others]) {
      if (askedAt - since < EVICT_MS) continue;
      log.warn({ lease }, "A process has gone silent, and its rooms are freed.");
      await this.store.evict(lease);
    }
  }
}
