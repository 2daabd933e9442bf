import type { Room } from "@colyseus/sdk";

/** Frames that a server never confirms must not pile up. */
const MAX_PENDING = 4096;

/** Times the frames that a bot sends through `room.input()`, if it sends any. */
export class InputMeter {
  /** Milliseconds from sending each frame to the patch that confirmed it. */
  readonly latencies: number[] = [];
  private handle: ReturnType<Room["input"]> | undefined;

  constructor(room: Room) {
    // The first call fixes the input's options, so it has to be the bot's own.
    const input = room.input.bind(room);
    room.input = ((options) => {
      const handle = input(options);
      if (!this.handle) this.follow(room, handle);
      return handle;
    }) as Room["input"];
  }

  get tickRate(): number | undefined {
    return this.handle?.tickRate;
  }

  private follow(room: Room, handle: ReturnType<Room["input"]>): void {
    this.handle = handle;
    const sent: { seq: number; time: number }[] = [];
    handle.onSend((seq) => {
      if (sent.length < MAX_PENDING) sent.push({ seq, time: performance.now() });
    });
    room.onStateChange(() => {
      const now = performance.now();
      while (sent[0]?.seq <= handle.lastProcessed) this.latencies.push(now - sent.shift()!.time);
    });
  }
}
