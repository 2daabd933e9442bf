import { setTimeout as delay } from "node:timers/promises";
import { matchMaker } from "@colyseus/core";
import { log } from "../log.js";
import { reportFailure } from "./failures.js";
import type { Store } from "./store.js";

/** A process that has sent no heartbeat for this long is evicted, and its rooms are freed. */
const EVICT_MS = 2500;
/** After a stall of this length, a process may be about to be evicted. */
const STALL_MS = 1500;
/** Clients are not sent to a process that has sent no heartbeat for this long. */
const SUSPECT_MS = 750;
const MAX_CHECK_MS = 2000;

/**
 * Renews this process's lease, and evicts those that are not renewed. Each process times the others' silence by its own
 * clock, and only while it can reach the store. So neither a wrong clock nor an outage of the store causes an eviction.
 */
export class Lease {
  private count = 0;
  private isAdded = false;
  private awakeAt = performance.now();
  private checking: Promise<void> | undefined;
  private others = new Map<string, { heartbeat: string; since: number }>();

  constructor(
    private readonly store: Store,
    private readonly onEvicted: () => void,
  ) {}

  /** A process that has been evicted goes on under a new id. */
  get id(): string {
    return `${matchMaker.processId}.${this.count}`;
  }

  /** After a stall, this asks the store whether the lease still holds, and returns the pending check. Otherwise undefined. */
  pendingCheck(): Promise<void> | undefined {
    const now = performance.now();
    if (now - this.awakeAt > STALL_MS) {
      this.others.clear();
      const answer = Promise.race([
        this.heartbeat().catch(reportFailure),
        delay(MAX_CHECK_MS, undefined, { ref: false }),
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
      await this.heartbeat();
      await this.evictSilent();
    } catch (error) {
      this.others.clear();
      throw error;
    }
  }

  /** Whether `owner` is a lease of that process, and is being renewed. */
  isLive(owner: string, processId: string): boolean {
    const since = this.others.get(owner)?.since ?? performance.now();
    return owner.replace(/\.\d+$/, "") === processId && performance.now() - since < SUSPECT_MS;
  }

  private async heartbeat(): Promise<void> {
    const { id } = this;
    if (!this.isAdded) {
      await this.store.addLease(id);
      this.isAdded = true;
    } else if (!(await this.store.heartbeat(id)) && id === this.id) {
      this.count++;
      this.isAdded = false;
      this.onEvicted();
    }
  }

  private async evictSilent(): Promise<void> {
    const askedAt = performance.now();
    const heartbeats = await this.store.leases();
    heartbeats.delete(this.id);
    const before = this.others;
    this.others = new Map();
    for (const [lease, heartbeat] of heartbeats) {
      const known = before.get(lease);
      this.others.set(lease, known?.heartbeat === heartbeat ? known : { heartbeat, since: performance.now() });
    }
    for (const [lease, { since }] of [...this.others]) {
      if (askedAt - since < EVICT_MS) continue;
      log.warn({ lease }, "A process has gone silent, and its rooms are freed.");
      await this.store.evict(lease);
    }
  }
}
