import type { Room } from "@colyseus/sdk";
import type { GameState, Input } from "../src/protocol/index.js";
import type { BotContext } from "./bot.js";

/** A bot turns back when it is this many pixels from where it started. */
const LEASH = 600;

/** Whether the room has the state of a game folder, as the baseline does too. */
export function isGame({ state }: Room): boolean {
  return state?.buttons?.[0] === "cancel" && state.tickRate !== undefined;
}

/** Plays any game: it wanders, and holds each of the game's buttons now and then for up to 2.5 s. */
export function gameBot(room: Room, { random }: BotContext): () => void {
  const input = room.input<Input>();
  const { data } = input;
  Object.assign(data, { moveX: 0, moveY: 0, buttons: 0 });
  const buttonFlipsAt: number[] = [];
  let homeX: number | undefined;
  let turnsAt = 0;
  let frames = 0;

  return () => {
    const state = room.state as GameState;
    const frame = frames++;
    const after = (least: number, most: number) => frame + (least + random() * (most - least)) * state.tickRate;

    if (frame >= turnsAt) {
      const x = state.entities?.get(room.sessionId)?.x;
      homeX ??= x;
      const strayed = x === undefined ? 0 : x - homeX!;
      const roll = random();
      if (Math.abs(strayed) > LEASH) data.moveX = -Math.sign(strayed);
      else if (roll < 0.2) data.moveX = 0;
      else data.moveX = roll < 0.6 ? 1 : -1;
      turnsAt = after(0.5, 2);
    }
    // Bit 0 is cancel.
    for (let bit = 1; bit < state.buttons.length; bit++) {
      buttonFlipsAt[bit] ??= after(0, 2);
      if (frame < buttonFlipsAt[bit]) continue;
      data.buttons ^= 1 << bit;
      buttonFlipsAt[bit] = data.buttons & (1 << bit) ? after(0.1, 2.5) : after(0.5, 4);
    }
    input.send();
  };
}
