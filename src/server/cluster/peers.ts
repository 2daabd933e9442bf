import type { Server } from "node:http";
import { matchMaker } from "@colyseus/core";
import { skipRoomsOf } from "../colyseus/workarounds/matchmaking/room-search.js";
import type { Admission } from "../guards/admission.js";
import { status } from "../metrics.js";
import { overloadEvents } from "../guards/overload.js";

const CHANNEL = "tickstate:load";
const REPORT_MS = 500;
/** A process that has not reported for this long may be gone. */
const STALE_MS = 3000;

interface Report {
  processId: string;
  overloaded: boolean;
  /** Whether it would create a room. */
  open: boolean;
  clients: number;
}

/** The processes of a cluster tell each other their load, so that newcomers are not sent to an overloaded one. */
export class Peers {
  private readonly reports = new Map<string, Report & { at: number }>();

  /** Call once the server listens. */
  async start(http: Server, admission: Admission): Promise<void> {
    const { presence, processId } = matchMaker;
    await presence.subscribe(CHANNEL, (report: Report) => {
      this.reports.set(report.processId, { ...report, at: performance.now() });
    });
    const send = async () => {
      const { overloaded } = status;
      const open = !overloaded && !admission.draining && admission.rooms.size < admission.limits.maxRooms;
      const report: Report = { processId, overloaded, open, clients: matchMaker.stats.local.ccu };
      // A failure has been logged, and the next report is soon due.
      await Promise.resolve(presence.publish(CHANNEL, report)).catch(() => {});
    };
    let sending: Promise<void> | undefined;
    const timer = setInterval(() => {
      for (const [id, { at }] of this.reports) if (performance.now() - at > STALE_MS) this.reports.delete(id);
      // One at a time, or they would pile up while Redis is down.
      sending ??= send().finally(() => (sending = undefined));
    }, REPORT_MS).unref();
    overloadEvents.on("change", send);
    http.once("close", () => {
      clearInterval(timer);
      overloadEvents.off("change", send);
    });
    skipRoomsOf((id) => this.divert(id) !== id);
  }

  /** Returns `processId`, or the least busy open process if that one is overloaded. */
  divert(processId: string): string {
    return (this.isOverloaded(processId) && this.leastBusy()) || processId;
  }

  /** Of the processes that would create a room, the one with the fewest clients. */
  leastBusy(): string | undefined {
    const open = [...this.reports.values()].filter(({ open, processId }) => open && !this.isOverloaded(processId));
    return open.sort((a, b) => a.clients - b.clients)[0]?.processId;
  }

  private isOverloaded(processId: string): boolean {
    return processId === matchMaker.processId ? status.overloaded : !!this.reports.get(processId)?.overloaded;
  }
}
