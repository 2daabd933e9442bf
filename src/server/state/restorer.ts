import { setTimeout as delay } from "node:timers/promises";
import { log } from "../log.js";
import { totals } from "../metrics.js";
import { throwTemporary, reportFailure, retryUntilDone } from "./failures.js";
import { type Generation, generationOf, readGenerations } from "./generations.js";
import { Retries } from "./retries.js";
import { FREE, type HeldRoom, SET_ASIDE, type Store } from "./store.js";
import type { StoredGenerations } from "./writer.js";
import { UNAVAILABLE } from "../statuses.js";

/** This part gains a byte before each restore, and is deleted once the room has run for `PROBATION_MS`. */
const TRIES = "tries";
const PROBATION_MS = 1000;
/** After this many tries a room is restored alone, so that the others are not blamed for its crash. */
const SUSPECT_TRIES = 2;
const MAX_TRIES = 5;
const CONCURRENCY = 8;

/**
 * Starts the room. Resolves to false if the snapshot is damaged, and throws, with the cause, if it cannot be run.
 * An error with the code `UNAVAILABLE` has the room tried again soon, while its clients wait.
 */
export type Start = (held: HeldRoom, generation: Generation, stored: StoredGenerations) => Promise<boolean>;

interface Claim {
  held: HeldRoom;
  parts: string[];
  tries: number;
}

/** Takes free rooms, and has them started. */
export class Restorer {
  private readonly retries = new Retries();
  private probation: Promise<unknown> = Promise.resolve();
  private readonly onProbation = new Set<HeldRoom>();

  constructor(
    private readonly store: Store,
    private readonly start: Start,
  ) {}

  /** Whether no process that runs now is likely to restore this free room. */
  hasGivenUp(room: string): boolean {
    return this.retries.isFinal(room);
  }

  /** `leaseFor` gives the lease to take a room under, or undefined if this process should not take it. */
  async restoreFree(leaseFor: (room: string) => string | undefined): Promise<void> {
    const waiting = this.retries.due(await this.store.freeRooms());
    const suspects: Claim[] = [];
    // Only a few are claimed at a time, so that other processes get some too.
    const work = async () => {
      while (waiting.length > 0) {
        const room = waiting.pop()!;
        const lease = leaseFor(room);
        const claim = lease === undefined ? undefined : await this.claim({ lease, room });
        if (claim && claim.tries >= SUSPECT_TRIES) suspects.push(claim);
        else if (claim) await this.restore(claim);
      }
    };
    await Promise.all(Array.from({ length: CONCURRENCY }, work));
    for (const claim of suspects.sort((a, b) => a.tries - b.tries)) {
      await this.probation;
      if (leaseFor(claim.held.room) === claim.held.lease) await this.restore(claim);
      else await this.put(claim.held, FREE);
    }
  }

  /** Call at a clean shutdown, so that it does not count as a crash of the rooms that were just restored. */
  async endProbations(): Promise<void> {
    await Promise.all([...this.onProbation].map((held) => this.clearTries(held)));
  }

  private async claim(held: HeldRoom): Promise<Claim | undefined> {
    const { store } = this;
    try {
      if (!(await store.move(held.room, FREE, held.lease))) return undefined;
      const parts = await store.parts(held);
      return { held, parts, tries: parts.includes(TRIES) ? (await store.read(held, TRIES)).length : 0 };
    } catch (error) {
      reportFailure(error, held.room);
      void this.put(held, FREE);
      return undefined;
    }
  }

  private async restore({ held, parts, tries }: Claim): Promise<void> {
    const { room } = held;
    if (tries >= MAX_TRIES) return this.setAside(held, `its process has died ${tries} times on restoring it`);
    // A full disk must not keep a room from running.
    await this.store.append(held, TRIES, Buffer.from("+")).catch((error) => reportFailure(error, room));
    const highest = Math.max(0, ...parts.map(generationOf).filter(Number.isInteger));
    const read = (part: string) => this.store.read(held, part).catch(throwTemporary);
    try {
      for await (const generation of readGenerations(parts, read)) {
        if (await this.start(held, generation, { restorable: generation.number, highest }))
          return this.startProbation(held);
        log.warn({ room, generation: generation.number }, "A snapshot is cut off or damaged, and is passed over.");
      }
    } catch (error) {
      return this.refuse(held, error as Error);
    }
    // A room that never had a snapshot never had a player, so it can be deleted.
    if (highest > 1 || parts.includes("world.1")) await this.setAside(held, "it has no whole snapshot");
    else await this.store.remove(held).catch(reportFailure);
  }

  private startProbation(held: HeldRoom): void {
    totals.restoredRooms++;
    this.retries.delete(held.room);
    this.onProbation.add(held);
    this.probation = delay(PROBATION_MS).then(() => this.clearTries(held));
  }

  private async clearTries(held: HeldRoom): Promise<void> {
    this.onProbation.delete(held);
    // It fails if the room has ended or moved since.
    await this.store.drop(held, TRIES).catch(() => {});
  }

  private async refuse(held: HeldRoom, { message, code }: Error & { code?: unknown }): Promise<void> {
    const { room } = held;
    const before = this.retries.causeOf(room);
    if (before === undefined) totals.unrestoredRooms++;
    if (before !== message) log.error({ room }, "A saved room is not restored, and is left as it is. %s", message);
    this.retries.add(room, message, code === UNAVAILABLE);
    await this.clearTries(held);
    await this.put(held, FREE);
  }

  private async setAside(held: HeldRoom, cause: string): Promise<void> {
    totals.unrestoredRooms++;
    log.error({ room: held.room }, "A saved room is set aside: %s.", cause);
    await this.put(held, SET_ASIDE);
    await this.store.drop({ ...held, lease: SET_ASIDE }, TRIES).catch(reportFailure);
  }

  /** Retries until it succeeds, because no other process can take a room that is left under this lease. */
  private put({ room, lease }: HeldRoom, owner: string): Promise<void> {
    return retryUntilDone(() => this.store.move(room, lease, owner));
  }
}
