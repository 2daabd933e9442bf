import { type StateCounts, countStates } from "../fsm/internal.js";
import type { AdminReply, AdminRequest, Camera, Inspection, TracedTransition } from "../protocol/internal.js";
import { Breakpoints } from "./breakpoints.js";
import { readEntries, wholeEdit } from "./collections.js";
import { describeEntity, describeMachine, describeTuning } from "./describe.js";
import { checkEdit } from "./edits.js";
import { LimitsMet } from "./limits-met.js";
import { Pause } from "./pause.js";
import { parseRequest } from "./requests.js";
import { search } from "./search.js";
import type { Instance, Subject } from "./subject.js";
import { trace } from "./trace.js";

const CENSUS_MS = 500;
/**
 * After one of these an admin is sent inspections. They include `pause`, so that the room resumes when its last admin
 * goes.
 */
const OPENING: AdminRequest["op"][] = ["open", "select", "look", "break", "pause", "step"];

interface Watcher {
  entity?: string;
  instance?: Instance;
  stop?: () => void;
  transitions: TracedTransition[];
  camera?: Camera;
}

/** Serves those who have shown the admin token. Only what they select or set a breakpoint on is traced. */
export class Inspector {
  readonly pause = new Pause();
  private readonly watchers = new Map<string, Watcher>();
  private readonly breakpoints: Breakpoints;
  private readonly limitsMet: LimitsMet;
  protected stoppedAt: Inspection["stoppedAt"];
  private census = { at: -Infinity, tick: -1, kinds: new Map<string, StateCounts>() };

  constructor(readonly subject: Subject) {
    this.limitsMet = new LimitsMet(subject);
    this.breakpoints = new Breakpoints(subject, (breakpoint, entity, transitions) => {
      this.pause.pause();
      this.stoppedAt ??= { breakpoint, entity, tick: subject.tick(), transitions };
    });
  }

  protected get isWatched(): boolean {
    return this.watchers.size > 0;
  }

  /** Call once before each tick. Returns whether that tick may run. */
  takeTick(): boolean {
    if (!this.pause.takeTick()) return false;
    this.stoppedAt = undefined;
    try {
      this.breakpoints.listen();
    } catch {
      // A function that the room gave to inspect() has thrown. Inspections report that, and it must not stop the tick.
    }
    return true;
  }

  async handle(admin: string, message: unknown): Promise<AdminReply> {
    try {
      return (await this.perform(admin, parseRequest(message))) ?? {};
    } catch (error) {
      return { error: (error as Error).message };
    }
  }

  close(admin: string): void {
    this.watchers.get(admin)?.stop?.();
    this.watchers.delete(admin);
    if (this.isWatched) return;
    // Nobody else could resume it.
    this.breakpoints.clear();
    this.limitsMet.clear();
    this.pause.resume();
  }

  /** What this admin should now be sent; undefined unless it has opened the inspector. */
  inspectionFor(admin: string): Inspection | undefined {
    const watcher = this.watchers.get(admin);
    if (!watcher) return undefined;
    const { subject } = this;
    const { entity, instance, transitions, camera } = watcher;
    const status = subject.status();
    this.limitsMet.listen();
    return {
      ...status,
      warnings: [...status.warnings, ...this.limitsMet.warnings],
      tick: subject.tick(),
      paused: this.pause.isPaused,
      kinds: this.describeKinds(),
      entity: instance?.exists ? describeEntity(subject, entity!, instance) : undefined,
      transitions: transitions.splice(0),
      breakpoints: this.breakpoints.all,
      stoppedAt: this.stoppedAt,
      scene: camera && subject.scene?.(camera),
    };
  }

  private describeKinds(): Inspection["kinds"] {
    const groups = [...this.subject.kinds()];
    const tick = this.subject.tick();
    // A census reads every row. While paused, it must be that of the tick on show.
    const isOld = performance.now() - this.census.at > CENSUS_MS || (this.pause.isPaused && tick !== this.census.tick);
    if (isOld || groups.some(([kind]) => !this.census.kinds.has(kind))) {
      const kinds = groups.map(
        ([kind, members]) => [kind, countStates(members.map(({ population }) => population))] as const,
      );
      this.census = { kinds: new Map(kinds), tick, at: performance.now() };
    }
    return groups.map(([kind, [{ population }]]) => ({
      kind,
      tuning: describeTuning(population, this.subject.refs),
      ...this.census.kinds.get(kind)!,
    }));
  }

  protected async perform(admin: string, request: AdminRequest): Promise<AdminReply | void> {
    const { subject } = this;
    if (["pause", "step", "break"].includes(request.op) && !subject.abilities().pause)
      throw new Error("Only a room that uses runTicks can be paused.");
    if (OPENING.includes(request.op) && !this.watchers.has(admin)) this.watchers.set(admin, { transitions: [] });
    switch (request.op) {
      case "open": {
        const outlines = [...subject.kinds()].map(([kind, [{ population }]]) =>
          describeMachine(kind, population.machine),
        );
        return { outlines, abilities: subject.abilities(), game: subject.game?.() };
      }
      case "close":
        return this.close(admin);
      case "ping":
        return;
      case "select":
        return this.select(this.watchers.get(admin)!, request.entity ?? undefined);
      case "search":
        return { found: search(subject, request) };
      case "entries":
        return { entries: readEntries(subject, request) };
      case "look":
        this.watchers.get(admin)!.camera = request.camera;
        return;
      case "break":
        return request.isOn ? this.breakpoints.add(request.breakpoint) : this.breakpoints.remove(request.breakpoint);
      case "pause":
      case "resume":
      case "step":
        return this.pause[request.op]();
      case "seek":
        throw new Error("Only a recording has a timeline.");
      case "save":
        if (!subject.save || subject.abilities().save.length === 0)
          throw new Error("Tuning is saved only for a game that is served with --watch.");
        return { notice: await subject.save(request.kind) };
      default: {
        const edit = request.op === "entry" ? wholeEdit(subject, request) : request;
        checkEdit(subject, edit);
        return subject.edit(edit, admin);
      }
    }
  }

  private select(watcher: Watcher, entity: string | undefined): void {
    const found = entity === undefined ? undefined : this.subject.find(entity);
    if (entity !== undefined && !found) throw new Error("There is no such entity.");
    watcher.stop?.();
    const stopTracing =
      found && trace(this.subject, found.population, found.id, (traced) => watcher.transitions.push(traced));
    watcher.entity = entity;
    watcher.instance = found;
    watcher.transitions = [];
    watcher.stop = () => {
      stopTracing?.();
      found?.release?.();
    };
  }
}
