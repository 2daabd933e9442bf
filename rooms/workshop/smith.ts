// The server and the predicting client both run a smith through this file, so that they cannot differ.
import { Population } from "tickstate/fsm";
import { type Body, smith } from "./machines.js";

export const TICK_RATE = 30;
/** The id of the only instance in a player's population. */
export const ME = 0;

export interface Frame {
  moveX: number;
  moveY: number;
  hammer: boolean;
  cancel: boolean;
}

export const IDLE: Frame = { moveX: 0, moveY: 0, hammer: false, cancel: false };

/** Each player is a population of one, so that its clock advances with its own frames. */
export function newSmith(body: Body) {
  const machine = new Population(smith, { tickRate: TICK_RATE });
  machine.spawn(body);
  return machine;
}

export type Smith = ReturnType<typeof newSmith>;

export function stepSmith(machine: Smith, { moveX, moveY, hammer, cancel }: Frame) {
  machine.set(ME, "moveX", Math.sign(moveX) || 0);
  machine.set(ME, "moveY", Math.sign(moveY) || 0);
  machine.set(ME, "hammer", hammer === true);
  machine.set(ME, "cancel", cancel === true);
  machine.step();
  machine.physics();
}
