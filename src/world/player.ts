import type { Machine } from "../fsm/index.js";
import { Status } from "../fsm/run/store.js";
import { BODY_WORDS } from "./body.js";
import { type Habitat, Herd } from "./herd.js";

/** One tick of a player's input. `buttons` is a mask, in the order of the game's buttons. */
export interface Frame {
  moveX: number;
  moveY: number;
  buttons: number;
}

/** Raise it when `save` changes, or what a frame does. A client of another release then stops predicting. */
export const CHECKPOINT_VERSION = 1;

const HEADER_WORDS = 4;

/** A herd of one, on a clock that advances with its frames. The server and the predicting client both run this. */
export class Player extends Herd {
  private held = 0;

  constructor(
    habitat: Habitat,
    machine: Machine,
    seed: number,
    private readonly buttons: string[],
  ) {
    super(habitat, 0, machine, seed);
  }

  /** A button is a param of its name while held, and a trigger of its name when pressed. */
  apply({ moveX = 0, moveY = 0, buttons = 0 }: Partial<Frame>): void {
    const { store } = this.population;
    if (store.status[0] === Status.Frozen) return;
    this.write(0, this.senses.moveX, (this.moveX = moveX));
    this.write(0, this.senses.moveY, moveY);
    for (let bit = 0; bit < this.buttons.length; bit++) {
      this.write(0, store.model.params.get(this.buttons[bit]), (buttons >> bit) & 1);
      if (((buttons & ~this.held) >> bit) & 1) this.fire(0, this.buttons[bit]);
    }
    this.held = buttons;

    store.wake[0] = 0;
    this.sense();
    this.population.step();
    this.move();
    // A player cannot be without a machine, so one that despawns itself starts afresh.
    if (!this.population.has(0)) this.population.spawn();
    // Walking is timed from the last standstill, so it does not depend on how many frames the server made up.
    const body = this.body(0);
    if (body.vx === 0) body.at = this.movedThrough = 0;
  }

  /** Everything that later frames depend on, tuning included, as 32-bit words. */
  save(): Int32Array {
    const { store } = this.population;
    const parts = [[store.tick, store.seed, store.status[0], this.held], ...this.parts()];
    const words = new Int32Array(parts.reduce((sum, part) => sum + part.length, 0));
    parts.reduce((at, part) => (words.set(part, at), at + part.length), 0);
    return words;
  }

  load(words: Int32Array): void {
    const { store } = this.population;
    [store.tick, store.seed, store.status[0], this.held] = words;
    this.parts().reduce((at, part) => (part.set(words.subarray(at, at + part.length)), at + part.length), HEADER_WORDS);
    store.physical[0] = 1;
    this.movedThrough = this.body(0).at;
  }

  private parts(): Int32Array[] {
    const { words, rowWords, shared, model } = this.population.store;
    const tuning = new Int32Array(shared.buffer, 0, model.tuning.size * 2);
    return [this.body(0).words.subarray(0, BODY_WORDS), words.subarray(0, rowWords), tuning];
  }
}
