import { z } from "zod";
import type { Value } from "../fsm/index.js";
import { type Census, Driver, outline, takeCensus } from "../fsm/internal.js";
import type { AdminReply, AdminRequest, Inspection, TracedTransition } from "../protocol/internal.js";
import type { Pause } from "./pause.js";
import type { Instance, Subject } from "./subject.js";

const MOST_SPAWNED = 10_000;
const CENSUS_MS = 500;

const value = z.union([z.number(), z.boolean()]);
const adminRequest: z.ZodType<AdminRequest> = z.union([
  z.object({ op: z.enum(["open", "close", "pause", "step", "resume"]) }),
  z.object({ op: z.literal("select"), entity: z.string().nullable() }),
  z.object({ op: z.literal("tune"), kind: z.string(), name: z.string(), value }),
  z.object({ op: z.literal("set"), entity: z.string(), param: z.string(), value }),
  z.object({ op: z.literal("spawn"), kind: z.string(), count: z.int().min(1).max(MOST_SPAWNED) }),
]);

interface Watcher {
  entity?: string;
  instance?: Instance;
  stop?: () => void;
  transitions: TracedTransition[];
}

/** Serves the clients that have shown the admin token. Only the entities that they select are traced. */
export class Inspector {
  private readonly watchers = new Map<string, Watcher>();
  private census = { at: -Infinity, kinds: new Map<string, Census>() };

  constructor(
    private readonly subject: Subject,
    private readonly pause: Pause,
  ) {}

  handle(admin: string, message: unknown): AdminReply {
    const { data: request } = adminRequest.safeParse(message);
    if (!request) return { error: `This is not an admin request. At most ${MOST_SPAWNED} NPCs are spawned at once.` };
    try {
      return this.perform(admin, request) ?? {};
    } catch (error) {
      return { error: (error as Error).message };
    }
  }

  close(admin: string): void {
    this.watchers.get(admin)?.stop?.();
    this.watchers.delete(admin);
    // Nobody else could resume it.
    if (this.watchers.size === 0) this.pause.resume();
  }

  /** What each admin should now be sent. */
  *inspections(tickMs: number, problems: string[]): Generator<[admin: string, inspection: Inspection]> {
    if (this.watchers.size === 0) return;
    const groups = [...this.subject.kinds()];
    if (performance.now() - this.census.at > CENSUS_MS || groups.some(([kind]) => !this.census.kinds.has(kind))) {
      const kinds = new Map(groups.map(([kind, populations]) => [kind, takeCensus(populations)]));
      this.census = { kinds, at: performance.now() };
    }
    const kinds = groups.map(([kind, [population]]) => {
      const names = [...population.machine.model.tuning.keys()];
      const tuning = names.map((name): [string, Value] => [name, population.tuning(name)]);
      return { kind, tuning, ...this.census.kinds.get(kind)! };
    });
    for (const [admin, { entity, instance, transitions }] of this.watchers) {
      const described = instance?.exists ? this.describe(entity!, instance) : undefined;
      yield [admin, { tickMs, problems, kinds, entity: described, transitions: transitions.splice(0) }];
    }
  }

  private perform(admin: string, request: AdminRequest): AdminReply | void {
    // Pausing counts as opening, so that a room is resumed when its last admin goes.
    const opens = request.op === "open" || request.op === "pause" || request.op === "step";
    if (opens && !this.watchers.has(admin)) this.watchers.set(admin, { transitions: [] });
    switch (request.op) {
      case "open":
        return {
          outlines: [...this.subject.kinds()].map(([kind, [{ machine }]]) => ({ kind, outline: outline(machine) })),
        };
      case "close":
        return this.close(admin);
      case "select":
        return this.select(admin, request.entity ?? undefined);
      case "pause":
      case "resume":
      case "step":
        return this.pause[request.op]();
      default:
        return this.subject.edit(request, admin);
    }
  }

  private select(admin: string, entity: string | undefined): void {
    const found = entity === undefined ? undefined : this.subject.find(entity);
    if (entity !== undefined && !found) throw new Error("There is no such entity.");
    this.watchers.get(admin)?.stop?.();
    const watcher: Watcher = { entity, instance: found, transitions: [] };
    const stopTracing = found?.population.onTransition(({ from, to, reason }) => {
      watcher.transitions.push({ tick: this.subject.tick(), from, to, reason });
    }, found.id);
    watcher.stop = () => {
      stopTracing?.();
      found?.release?.();
    };
    this.watchers.set(admin, watcher);
  }

  private describe(name: string, found: Instance): Inspection["entity"] {
    const { kind, population, id } = found;
    return {
      id: name,
      kind,
      active: new Driver(population).activeStates(id).map((state) => state.name),
      params: found.params(),
      fault: population.faulted(id) ? (this.subject.faultOf(name) ?? "It is frozen.") : undefined,
    };
  }
}
