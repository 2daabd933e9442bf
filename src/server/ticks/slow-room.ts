import type { Room } from "@colyseus/core";
import { log, withinLogBudget } from "../log.js";
import { slowRooms } from "../metrics.js";

/** A room is slow once it has dropped ticks for this long, and until it has dropped none for as long. */
const SETTLE_MS = 1000;
/** If a room's ticks take less of their interval than this, the cause of its dropped ticks is elsewhere. */
const MIN_SHARE_OF_INTERVAL = 1 / 3;

/** Names a room in the log and the metrics while its own ticks are too long for it to keep up. */
export class SlowRoomWatch {
  private firstDropAt = -Infinity;
  private lastDropAt = -Infinity;

  constructor(
    private readonly room: Pick<Room, "roomId" | "roomName">,
    private readonly tickRate: number,
    private readonly loop: { tickMs: number },
  ) {}

  get labels(): { room: string; game: string } {
    return { room: this.room.roomId, game: this.room.roomName };
  }

  get tickMs(): number {
    return this.loop.tickMs;
  }

  onDropped(): void {
    if (this.tickMs < (1000 / this.tickRate) * MIN_SHARE_OF_INTERVAL) return;
    const now = performance.now();
    if (now - this.lastDropAt > this.settleMs) this.firstDropAt = now;
    this.lastDropAt = now;
    if (slowRooms.has(this) || now - this.firstDropAt < SETTLE_MS) return;
    slowRooms.add(this);
    const tickMs = Math.round(this.tickMs);
    if (withinLogBudget()) log.warn({ ...this.labels, tickMs }, "A room cannot keep up, and runs slowly.");
  }

  afterTick(): void {
    if (!slowRooms.has(this) || performance.now() - this.lastDropAt < this.settleMs) return;
    this.end();
    if (withinLogBudget()) log.info(this.labels, "A room keeps up again.");
  }

  end(): void {
    slowRooms.delete(this);
  }

  /** Drops are seen only between ticks, which may be far apart. */
  private get settleMs(): number {
    return SETTLE_MS + 2 * this.tickMs;
  }
}
