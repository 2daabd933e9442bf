import { basename } from "node:path";
import { Inspector } from "../../inspect/index.js";
import type { AdminReply, AdminRequest, Inspection, SeekTarget } from "../../protocol/internal.js";
import { History } from "../replay/history.js";
import type { ReplaySubject } from "./replay-subject.js";

/** How many of the transitions before a tick are sent after a seek to it. */
const MAX_RECALLED = 50;
/** After a stall, playback catches up by at most this much. */
const MAX_LATE_MS = 100;

interface Selection {
  history: History;
  /** How many of its transitions the admin's log has reached; undefined if that must start again. */
  logged?: number;
}

/** An inspector that plays a recording and seeks in it. It starts paused, and all its admins see the same tick. */
export class ReplayInspector extends Inspector {
  private readonly selections = new Map<string, Selection>();
  private timer: NodeJS.Timeout | undefined;
  private failure: string | undefined;

  constructor(override readonly subject: ReplaySubject) {
    super(subject);
    this.pause.pause();
  }

  override close(admin: string): void {
    const { isPaused } = this.pause;
    this.trace(admin, undefined);
    super.close(admin);
    // The inspector has resumed if this was its last admin, and a recording must not play unwatched.
    if (isPaused || !this.isWatched) this.pause.pause();
  }

  override inspectionFor(admin: string): Inspection | undefined {
    const inspection = super.inspectionFor(admin);
    if (!inspection) return undefined;
    const { recording, head } = this.subject;
    const { first, last, progress, differsAt, cutShort } = recording;
    const selection = this.selections.get(admin);
    const history = selection?.history;
    const timeline = {
      name: basename(recording.file),
      tickRate: head.header.game.tickRate,
      first,
      last,
      progress,
      differsAt,
      cutShort,
      marks: history?.marksAround(inspection.tick),
    };
    const problems = [...inspection.problems, this.failure ?? [], history?.problem ?? []].flat();
    const log = selection && inspection.entity ? logOf(selection, inspection.tick) : { transitions: [] };
    return { ...inspection, ...log, problems, timeline };
  }

  protected override async perform(admin: string, request: AdminRequest): Promise<AdminReply | void> {
    const { subject } = this;
    if (request.op === "seek") return this.seek(this.tickOf(request.to, admin));
    const isAtEnd = subject.tick() === subject.recording.last && subject.recording.progress === undefined;
    if (request.op === "resume" && isAtEnd) this.seek(subject.recording.first);
    const reply = await super.perform(admin, request);
    if (request.op === "select") this.trace(admin, request.entity ?? undefined);
    if (request.op === "step") this.advance();
    if (request.op === "resume") this.play(performance.now());
    return reply;
  }

  private trace(admin: string, entity: string | undefined): void {
    this.selections.get(admin)?.history.stop();
    this.selections.delete(admin);
    const findIn = entity === undefined ? undefined : this.subject.tracker(entity);
    if (findIn) this.selections.set(admin, { history: new History(this.subject.recording, findIn) });
  }

  private tickOf(target: SeekTarget, admin: string): number {
    if (typeof target === "number") return target;
    const now = this.subject.tick();
    return target === "back" ? now - 1 : (this.selections.get(admin)?.history.marksAround(now)[target] ?? now);
  }

  private seek(tick: number): void {
    this.failure = undefined;
    try {
      this.subject.seek(tick);
    } finally {
      // A breakpoint that was passed on the way does not count.
      this.stoppedAt = undefined;
      this.pause.pause();
      for (const selection of this.selections.values()) selection.logged = undefined;
    }
  }

  private play(due: number): void {
    clearTimeout(this.timer);
    if (this.pause.isPaused) return;
    const now = performance.now();
    const next = Math.max(due, now - MAX_LATE_MS) + 1000 / this.subject.head.header.game.tickRate;
    this.timer = setTimeout(
      () => {
        if (!this.pause.isPaused) this.advance();
        this.play(next);
      },
      Math.max(0, next - now),
    );
  }

  private advance(): void {
    const { subject } = this;
    const { recording } = subject;
    try {
      if (this.takeTick()) subject.seek(subject.tick() + 1);
    } catch (error) {
      this.failure = (error as Error).message;
      this.pause.pause();
    }
    if (subject.tick() === recording.last && recording.progress === undefined) this.pause.pause();
  }
}

/** The transitions up to a tick that the admin has not been sent yet. */
function logOf(selection: Selection, tick: number): Pick<Inspection, "transitions" | "restartsLog"> {
  const { history, logged } = selection;
  const count = history.countAt(tick);
  selection.logged = count;
  const restartsLog = logged === undefined || count - logged > MAX_RECALLED;
  const from = restartsLog ? Math.max(0, count - MAX_RECALLED) : logged;
  return { transitions: history.transitions.slice(from, count), restartsLog };
}
