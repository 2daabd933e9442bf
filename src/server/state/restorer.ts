import { setTimeout as delay } from "node:timers/promises";
import { log } from "../log.js";
import { totals } from "../metrics.js";
import { failForNow, reportFailure, UNAVAILABLE, untilDone } from "./failures.js";
import { type Generation, numberOf, readGenerations } from "./generations.js";
import { Refusals } from "./refusals.js";
import { FREE, type Holding, SET_ASIDE, type Store } from "./store.js";
import type { Origin } from "./writer.js";

/** This part gains a byte before each restore, and is deleted once the room has run for `PROBATION_MS`. */
const TRIES = "tries";
const PROBATION_MS = 1000;
/** From here on a room is restored alone, so that the others are not blamed for its crash. */
const SUSPECT_TRIES = 2;
const MAX_TRIES = 5;
const AT_ONCE = 8;

/**
 * Starts the room. Resolves to false if the snapshot is damaged, and throws, with the cause, if it cannot be run.
 * An error with the code `UNAVAILABLE` has the room tried again soon, while its clients wait.
 */
export type Start = (holding: Holding, generation: Generation, origin: Origin) => Promise<boolean>;

interface Claim {
  holding: Holding;
  parts: string[];
  tries: number;
}

/** Takes free rooms, and has them started. */
export class Restorer {
  private readonly refusals = new Refusals();
  private probation: Promise<unknown> = Promise.resolve();
  private readonly onProbation = new Set<Holding>();

  constructor(
    private readonly store: Store,
    private readonly start: Start,
  ) {}

  /** Whether a client should be told that this free room is gone. */
  hasGivenUp(room: string): boolean {
    return this.refusals.isFinal(room);
  }

  /** `leaseFor` gives the lease to take a room under, or undefined if this process should not take it. */
  async restoreFree(leaseFor: (room: string) => string | undefined): Promise<void> {
    const waiting = this.refusals.due(await this.store.freeRooms());
    const suspects: Claim[] = [];
    // A few at a time, which leaves other processes their share.
    const work = async () => {
      while (waiting.length > 0) {
        const room = waiting.pop()!;
        const lease = leaseFor(room);
        const claim = lease === undefined ? undefined : await this.claim({ lease, room });
        if (claim && claim.tries >= SUSPECT_TRIES) suspects.push(claim);
        else if (claim) await this.restore(claim);
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    for (const claim of suspects.sort((a, b) => a.tries - b.tries)) {
      await this.probation;
      if (leaseFor(claim.holding.room) === claim.holding.lease) await this.restore(claim);
      else await this.put(claim.holding, FREE);
    }
  }

  /** A room that is handed over in good order has crashed nothing. */
  async endProbations(): Promise<void> {
    await Promise.all([...this.onProbation].map((holding) => this.clearTries(holding)));
  }

  private async claim(holding: Holding): Promise<Claim | undefined> {
    const { store } = this;
    try {
      if (!(await store.move(holding.room, FREE, holding.lease))) return undefined;
      const parts = await store.parts(holding);
      return { holding, parts, tries: parts.includes(TRIES) ? (await store.read(holding, TRIES)).length : 0 };
    } catch (error) {
      reportFailure(error, holding.room);
      void this.put(holding, FREE);
      return undefined;
    }
  }

  private async restore({ holding, parts, tries }: Claim): Promise<void> {
    const { room } = holding;
    if (tries >= MAX_TRIES) return this.setAside(holding, `its process has died ${tries} times on restoring it`);
    // A full disk must not keep a room from running.
    await this.store.append(holding, TRIES, Buffer.from("+")).catch((error) => reportFailure(error, room));
    const highest = Math.max(0, ...parts.map(numberOf).filter(Number.isInteger));
    const read = (part: string) => this.store.read(holding, part).catch(failForNow);
    try {
      for await (const generation of readGenerations(parts, read)) {
        if (await this.start(holding, generation, { whole: generation.number, highest })) return this.watch(holding);
        log.warn({ room, generation: generation.number }, "A snapshot is cut off or damaged, and is passed over.");
      }
    } catch (error) {
      return this.refuse(holding, error as Error);
    }
    // Nobody is let into a room before its first snapshot.
    if (highest > 1 || parts.includes("world.1")) await this.setAside(holding, "it has no whole snapshot");
    else await this.store.remove(holding).catch(reportFailure);
  }

  private watch(holding: Holding): void {
    totals.restoredRooms++;
    this.refusals.delete(holding.room);
    this.onProbation.add(holding);
    this.probation = delay(PROBATION_MS).then(() => this.clearTries(holding));
  }

  private async clearTries(holding: Holding): Promise<void> {
    this.onProbation.delete(holding);
    // It fails if the room has ended or moved since.
    await this.store.drop(holding, TRIES).catch(() => {});
  }

  private async refuse(holding: Holding, { message, code }: Error & { code?: unknown }): Promise<void> {
    const { room } = holding;
    const before = this.refusals.causeOf(room);
    if (before === undefined) totals.unrestoredRooms++;
    if (before !== message) log.error({ room }, "A saved room is not restored, and is left as it is. %s", message);
    this.refusals.add(room, message, code === UNAVAILABLE);
    await this.clearTries(holding);
    await this.put(holding, FREE);
  }

  private async setAside(holding: Holding, cause: string): Promise<void> {
    totals.unrestoredRooms++;
    log.error({ room: holding.room }, "A saved room is set aside: %s.", cause);
    await this.put(holding, SET_ASIDE);
    await this.store.drop({ ...holding, lease: SET_ASIDE }, TRIES).catch(reportFailure);
  }

  /** A room that stayed under the lease without running would be out of everyone's reach. */
  private put({ room, lease }: Holding, place: string): Promise<void> {
    return untilDone(() => this.store.move(room, lease, place));
  }
}
