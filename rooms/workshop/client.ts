import type { Room } from "@colyseus/sdk";
import { Predict } from "@colyseus/sdk/predict";
import { PAUSE_MESSAGE } from "tickstate/protocol";
import { Controls, type Workshop } from "./schemas.js";
import { type Frame, ME, newSmith, stepSmith } from "./smith.js";

/**
 * Predicts the player's own smith, once the room's state has come. In each animation frame, call `send` as many
 * times as `predict.tick()` returns, and then draw at `predict.value(figure, "x")`.
 */
export function predictSmith(room: Room<unknown, Workshop>) {
  const figure = room.state.figures.get(room.sessionId)!;
  const input = room.input({ type: Controls });
  const predict = Predict.get(room);
  const load = () => machine.load(ME, figure.saved.split(",").map(Number));
  const now = () => ({ x: body.x, y: body.y, state: machine.states(ME)[0], bruises: machine.get(ME, "bruises") });
  let corrections = 0;
  let isPaused = false;
  room.onMessage(PAUSE_MESSAGE, (paused: boolean) => (isPaused = paused));

  // At each acknowledgement the SDK resets `body` to the figure, calls `adopt`, and steps the later frames again.
  const { body } = predict.sim({
    input,
    world: { body: figure },
    adopt: load,
    step: (_context, _world, frame) => stepSmith(machine, frame),
    onReconcile() {
      if (JSON.stringify(now()) !== JSON.stringify(predicted)) corrections++;
      predicted = now();
    },
  }).world;
  const machine = newSmith(body);
  load();
  let predicted = now();

  return {
    predict,
    figure,
    send(frame: Frame) {
      if (isPaused) return;
      Object.assign(input.data, frame);
      input.send();
      predicted = now();
    },
    /** The smith after the last frame sent. */
    get predicted() {
      return predicted;
    },
    /** How often the server's answer has changed `predicted`. */
    get corrections() {
      return corrections;
    },
  };
}
