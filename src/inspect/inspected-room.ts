import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { matchMaker, type Room } from "@colyseus/core";
import type { AdminReply, Inspection, RoomEvent } from "../protocol/internal.js";
import { loopOf } from "../server/internal.js";
import { Inspector } from "./inspector.js";
import { Pause } from "./pause.js";
import { NamedPopulations, type Populations } from "./populations.js";

const SEND_MS = 100;
const MOST_UNSENT_BYTES = 1024 * 1024;

/** A room and the streams of those who look at it. With none, it has no timer and no hold on the room's loop. */
export class InspectedRoom {
  readonly populations: NamedPopulations;
  private readonly pause = new Pause();
  private readonly inspector: Inspector;
  private readonly viewers = new Map<string, ServerResponse>();
  private timer: NodeJS.Timeout | undefined;
  private status = { tick: 0, revision: 0 };

  constructor(
    readonly room: Room,
    named: Record<string, Populations>,
  ) {
    this.populations = new NamedPopulations(named, () => loopOf(room)?.tick);
    this.inspector = new Inspector(this.populations, this.pause);
  }

  /** Sends server-sent events until the viewer goes or the room closes. */
  stream(response: ServerResponse): void {
    if (response.closed) return;
    const viewer = randomUUID();
    response.writeHead(200, {
      "Content-Type": "text/event-stream",
      "Cache-Control": "no-store, no-transform",
      "X-Accel-Buffering": "no",
      Connection: "close",
    });
    this.viewers.set(viewer, response);
    response.once("close", () => this.forget(viewer));
    this.timer ??= setInterval(() => this.update(), SEND_MS);
    this.send(viewer);
  }

  handle(viewer: string, request: unknown): AdminReply {
    if (!this.viewers.has(viewer)) return { error: "This inspector's stream has ended. Open the room again." };
    const loop = loopOf(this.room);
    const { op } = Object(request);
    if (!loop && (op === "pause" || op === "step")) return { error: "Only a room that uses runTicks can be paused." };
    if (loop) loop.mayTick ??= () => this.pause.takeTick();
    return this.inspector.handle(viewer, request);
  }

  private forget(viewer: string): void {
    this.viewers.delete(viewer);
    this.inspector.close(viewer);
    if (this.viewers.size > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
    const loop = loopOf(this.room);
    if (loop) loop.mayTick = undefined;
  }

  private update(): void {
    if (matchMaker.getLocalRoomById(this.room.roomId) !== this.room) {
      for (const [viewer, response] of this.viewers) {
        this.forget(viewer);
        response.end();
      }
      return;
    }
    const tickMs = loopOf(this.room)?.tickMs ?? 0;
    try {
      this.status = { tick: this.populations.tick(), revision: this.populations.revision() };
      for (const [viewer, inspection] of this.inspector.inspections(tickMs, [])) this.send(viewer, inspection);
    } catch (error) {
      // The room's own functions have run, and a throw from a timer would end the process.
      const problems = [error instanceof Error ? error.message : String(error)];
      for (const viewer of this.viewers.keys()) this.send(viewer, { tickMs, problems, kinds: [], transitions: [] });
    }
  }

  private send(viewer: string, inspection?: Inspection): void {
    const response = this.viewers.get(viewer)!;
    if (response.writableLength > MOST_UNSENT_BYTES) return void response.destroy();
    const canPause = loopOf(this.room) !== undefined;
    const event: RoomEvent = { ...this.status, paused: this.pause.isPaused, viewer, canPause, inspection };
    response.write(`data: ${JSON.stringify(event)}\n\n`);
  }
}
