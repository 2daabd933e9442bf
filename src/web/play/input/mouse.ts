import type { Game } from "../../../client/index.js";
import type { Sampler } from "../../../client/internal.js";
import { DEGREE } from "../render/pen.js";
import type { Stage } from "../render/stage.js";

/** Makes the aim and the pointer follow this spot of the screen, while the camera and the player move under it. */
export function pointAt({ clientX, clientY }: MouseEvent, stage: Stage, game: Game, sampler: Sampler): void {
  const { screen } = stage;
  const onCanvas = () => {
    const { left, top } = screen.canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  sampler.aim = () => {
    const me = stage.positionOf(game.me.id);
    const { x, y } = onCanvas();
    return me && Math.atan2(y - me.y, x - me.x) / DEGREE;
  };
  sampler.pointer = () => {
    const { x, y } = onCanvas();
    return { x: screen.view.left + x / screen.scale, y: screen.view.top + y / screen.scale };
  };
}

/** Gives the game the mouse over the stage, and leaves it to the page elsewhere. Moving it takes over the aim and the pointer. */
export function listenToMouse(stage: Stage, game: Game, sampler: Sampler): void {
  for (const type of ["mousemove", "mousedown"] as const)
    addEventListener(type, (event) => pointAt(event, stage, game, sampler), true);
  // The game listens on the window. A release reaches it from anywhere, so no button stays down.
  for (const type of ["mousedown", "contextmenu"]) {
    document.addEventListener(type, (event) => {
      if (event.target !== stage.screen.canvas) event.stopPropagation();
    });
  }
}
