import type { Room } from "@colyseus/sdk";
import { fraction, mix } from "../src/fsm/internal.js";
import type { GameState, Input } from "../src/protocol/index.js";

/** A bot turns back when it is this many pixels from where it started. */
const LEASH = 600;

export function socketOf(room: Room): WebSocket {
  return (room.connection.transport as unknown as { ws: WebSocket }).ws;
}

/** Plays any game: it wanders, and holds each of the game's buttons now and then for up to 2.5 s. */
export class Bot {
  /** Milliseconds from sending each frame to the patch that confirmed it. */
  latencies: number[] = [];
  private readonly input;
  private readonly sentAt: { seq: number; time: number }[] = [];
  private readonly buttonFlipsAt: number[] = [];
  private homeX: number | undefined;
  private turnsAt = 0;
  private frames = 0;
  private draws = 0;

  constructor(
    readonly room: Room,
    private readonly seed: number,
  ) {
    this.input = room.input<Input>();
    Object.assign(this.input.data, { moveX: 0, moveY: 0, buttons: 0 });
    room.onStateChange(() => {
      const now = performance.now();
      while (this.sentAt[0]?.seq <= this.input.lastProcessed) this.latencies.push(now - this.sentAt.shift()!.time);
    });
  }

  get state(): GameState {
    return this.room.state as GameState;
  }

  play(): void {
    const { state } = this;
    const { data } = this.input;
    const frame = this.frames++;
    const after = (least: number, most: number) => frame + (least + this.random() * (most - least)) * state.tickRate;

    if (frame >= this.turnsAt) {
      const x = state.entities?.get(this.room.sessionId)?.x;
      this.homeX ??= x;
      const strayed = x === undefined ? 0 : x - this.homeX!;
      const roll = this.random();
      if (Math.abs(strayed) > LEASH) data.moveX = -Math.sign(strayed);
      else if (roll < 0.2) data.moveX = 0;
      else data.moveX = roll < 0.6 ? 1 : -1;
      this.turnsAt = after(0.5, 2);
    }
    // Bit 0 is cancel.
    for (let bit = 1; bit < state.buttons.length; bit++) {
      this.buttonFlipsAt[bit] ??= after(0, 2);
      if (frame < this.buttonFlipsAt[bit]) continue;
      data.buttons ^= 1 << bit;
      this.buttonFlipsAt[bit] = data.buttons & (1 << bit) ? after(0.1, 2.5) : after(0.5, 4);
    }
    const seq = this.input.send();
    if (seq) this.sentAt.push({ seq, time: performance.now() });
  }

  private random(): number {
    return fraction(mix(this.seed, this.draws++));
  }
}
