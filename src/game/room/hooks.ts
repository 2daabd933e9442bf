import { setTimeout as delay } from "node:timers/promises";
import { z } from "zod";
import { withinJoinTime } from "../../server/internal.js";
import type { Rules, Seating } from "../../world/index.js";
import { cleanName } from "./names.js";
import { values } from "./values.js";

/** How long a closing room waits for its tasks and for `onLeave`. */
export const CLOSING_SECONDS = 10;

const seating = z.strictObject({
  kind: z.string().optional(),
  name: z.string().optional(),
  team: z.string().optional(),
  params: values.optional(),
});

/** The player that a client starts as. What the game's `onJoin` returns overrides what the client asked for. Throws to refuse. */
export async function admit({ onJoin }: Rules, auth: unknown, given: unknown): Promise<Seating> {
  const options: Record<string, unknown> = Object(given);
  const returned = seating.safeParse((await withinJoinTime("The game's onJoin", onJoin?.({ auth, options }))) ?? {});
  if (!returned.success) {
    const [{ path, message }] = returned.error.issues;
    throw new TypeError(`The game's onJoin returned a wrong ${path.join(".") || "value"}: ${message}.`);
  }
  const { kind = options.kind, name = options.name, team, params } = returned.data;
  return { kind: kind === undefined || kind === null ? undefined : String(kind), name: cleanName(name), team, params };
}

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
