import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import type { AdminReply, Inspection, RoomEvent } from "../protocol/internal.js";
import type { Inspector } from "./inspector.js";

const SEND_MS = 100;
/** The page sends a request every few seconds. One that has not for this long has hung, and may hold a room paused. */
const MAX_SILENT_MS = 10_000;
const MAX_UNSENT_BYTES = 1024 * 1024;

/** The streams of those who look at a room from `/inspector`. With none, it has no timer. */
export class Viewers {
  private readonly streams = new Map<string, ServerResponse>();
  /** Counted in updates and not by the clock, so that a stall of this process is not held against a viewer. */
  private readonly silentMs = new Map<string, number>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    readonly inspector: Inspector,
    /** False once the room has closed. */
    private readonly isOpen: () => boolean,
  ) {}

  /** Sends server-sent events until the viewer goes or falls silent, or the room closes. */
  stream(response: ServerResponse): void {
    if (response.closed) return;
    const viewer = randomUUID();
    response.writeHead(200, {
      "Content-Type": "text/event-stream",
      "Cache-Control": "no-store, no-transform",
      "X-Accel-Buffering": "no",
      Connection: "close",
    });
    this.streams.set(viewer, response);
    response.once("close", () => this.forget(viewer));
    this.timer ??= setInterval(() => this.update(), SEND_MS);
    this.send({ viewer });
  }

  async handle(viewer: string, request: unknown): Promise<AdminReply> {
    if (!this.streams.has(viewer)) return { error: "This inspector's stream has ended. Open the room again." };
    this.silentMs.delete(viewer);
    return this.inspector.handle(viewer, request);
  }

  private forget(viewer: string): void {
    this.streams.delete(viewer);
    this.silentMs.delete(viewer);
    this.inspector.close(viewer);
    if (this.streams.size > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }

  private update(): void {
    for (const [viewer, response] of this.streams) {
      const silentMs = (this.silentMs.get(viewer) ?? 0) + SEND_MS;
      this.silentMs.set(viewer, silentMs);
      if (!this.isOpen() || silentMs > MAX_SILENT_MS) {
        this.forget(viewer);
        response.end();
        continue;
      }
      const inspection = this.inspectionFor(viewer);
      if (inspection) this.send({ viewer, inspection });
    }
  }

  private inspectionFor(viewer: string): Inspection | undefined {
    try {
      return this.inspector.inspectionFor(viewer);
    } catch (error) {
      // The room's own functions have run, and a throw from a timer would end the process.
      const problems = [error instanceof Error ? error.message : String(error)];
      const status = { tick: 0, paused: this.inspector.pause.isPaused, revision: -1, tickMs: 0 };
      return { ...status, problems, warnings: [], kinds: [], transitions: [], breakpoints: [] };
    }
  }

  private send(event: RoomEvent): void {
    const response = this.streams.get(event.viewer)!;
    if (response.writableLength > MAX_UNSENT_BYTES) response.destroy();
    else response.write(`data: ${JSON.stringify(event)}\n\n`);
  }
}
