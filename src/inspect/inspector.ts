import { z } from "zod";
import type { Value } from "../fsm/index.js";
import type { Variable } from "../fsm/define/model.js";
import { outline } from "../fsm/define/outline.js";
import { Status } from "../fsm/run/store.js";
import type { AdminReply, AdminRequest, Inspection, TracedTransition } from "../protocol/messages.js";
import type { Herd } from "../world/herd.js";
import { edits } from "../game/commands.js";
import type { Session } from "../game/session.js";

const MOST_SPAWNED = 10_000;
const CENSUS_MS = 500;
const SPAWN_DISTANCE = 160;

const adminRequest: z.ZodType<AdminRequest> = z.union([
  z.object({ op: z.enum(["open", "close", "pause", "step", "resume"]) }),
  z.object({ op: z.literal("select"), entity: z.string().nullable() }),
  ...edits,
  z.object({ op: z.literal("spawn"), kind: z.string(), count: z.int().min(1).max(MOST_SPAWNED) }),
]);

interface Watcher {
  entity?: string;
  stop?: () => void;
  transitions: TracedTransition[];
}

type Census = Pick<Inspection["kinds"][number], "count" | "faulted" | "states">;

/** Serves the clients that have shown the admin token. Only the entities that they select are traced. */
export class Inspector {
  private readonly watchers = new Map<string, Watcher>();
  private census = { at: -Infinity, kinds: [] as Census[] };

  constructor(private readonly session: Session) {}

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
    if (this.watchers.size === 0) this.session.state.paused = false;
  }

  private perform(admin: string, request: AdminRequest): AdminReply | void {
    const { session } = this;
    if (request.op === "close") return this.close(admin);
    // Pausing counts as opening, so that a room is resumed when its last admin goes.
    const opens = request.op === "open" || request.op === "pause" || request.op === "step";
    if (opens && !this.watchers.has(admin)) this.watchers.set(admin, { transitions: [] });
    switch (request.op) {
      case "open":
        return {
          outlines: this.kinds().map(([{ kind, population }]) => ({
            kind: kind.name,
            outline: outline(population.machine),
          })),
        };
      case "select":
        return this.select(admin, request.entity ?? undefined);
      case "pause":
      case "resume":
        return void (session.state.paused = request.op === "pause");
      case "step":
        return session.stepOnce();
      case "spawn": {
        const player = session.world.players.get(admin)!;
        const { x, y, facing } = player.body(0);
        const ahead = player.physics.toLedge(x, y, facing, player.physics.toWall(x, y, facing, SPAWN_DISTANCE));
        return session.command({ ...request, x: x + facing * ahead, y });
      }
      default:
        return session.command(request);
    }
  }

  private select(admin: string, entity: string | undefined): void {
    const { world } = this.session;
    const found = entity === undefined ? undefined : world.locate(entity);
    if (entity !== undefined && !found) throw new Error("There is no such entity.");
    this.watchers.get(admin)?.stop?.();
    const watcher: Watcher = { entity, transitions: [] };
    watcher.stop = found?.herd.population.onTransition(({ from, to, reason }) => {
      watcher.transitions.push({ tick: world.tick, from, to, reason });
    }, found.id);
    this.watchers.set(admin, watcher);
  }

  /** What each admin should now be sent. */
  *inspections(tickMs: number, problems: string[]): Generator<[admin: string, inspection: Inspection]> {
    if (this.watchers.size === 0) return;
    const groups = this.kinds();
    if (performance.now() - this.census.at > CENSUS_MS)
      this.census = { kinds: groups.map(countStates), at: performance.now() };
    const kinds = groups.map(([herd], index) => ({
      kind: herd.kind.name,
      tuning: valuesOf(herd, 0, herd.population.store.model.tuning),
      ...this.census.kinds[index],
    }));
    for (const [admin, { entity, transitions }] of this.watchers) {
      yield [admin, { tickMs, problems, kinds, entity: this.describe(entity), transitions: transitions.splice(0) }];
    }
  }

  private describe(entity: string | undefined): Inspection["entity"] {
    const found = entity === undefined ? undefined : this.session.world.locate(entity);
    if (!found) return undefined;
    const { herd, id } = found;
    const { store } = herd.population;
    // The stored value waits until the machine next needs it.
    const homeDistance = Math.abs(herd.xOf(id) - herd.body(id).homeX);
    return {
      id: entity!,
      kind: herd.kind.name,
      active: store.active(id).map(({ name }) => name),
      params: valuesOf(herd, id, store.model.params).map(([name, value]) => [
        name,
        name === "homeDistance" ? homeDistance : value,
      ]),
      fault: herd.population.faulted(id) ? (this.session.faults.get(entity!) ?? "It is frozen.") : undefined,
    };
  }

  /** The herds of each kind. Every player is a herd of its own. */
  private kinds(): Herd[][] {
    const { playerTemplate, players, herds } = this.session.world;
    return [[playerTemplate, ...players.values()], ...herds.map((herd) => [herd])];
  }
}

function valuesOf(herd: Herd, id: number, variables: Map<string, Variable>): [string, Value][] {
  return [...variables].map(([name, variable]) => [name, herd.population.store.valueOf(id, variable)]);
}

function countStates(herds: Herd[]): Census {
  const { states, laneSlots } = herds[0].population.store.model;
  const counts = new Int32Array(states.length);
  let [count, faulted] = [0, 0];
  for (const { population } of herds) {
    const { words, rowWords, status, end } = population.store;
    count += population.size;
    for (let id = 0; id < end; id++) {
      if (status[id] === Status.Frozen) faulted++;
      for (const slot of laneSlots) counts[words[id * rowWords + slot]]++;
    }
  }
  const leaves = states.filter((state) => state.isLeaf && state.parent);
  return { count, faulted, states: leaves.map(({ name, index }) => [name, counts[index]]) };
}
