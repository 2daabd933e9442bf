import type { Game } from "../../client/index.js";
import { DEGREE } from "./pen.js";
import type { Stage } from "./stage.js";

/**
 * Gives the game the mouse over the stage, and leaves it to the page elsewhere.
 * Returns a call that gives the angle from the own player to the pointer, once the pointer has been seen.
 */
export function aimWithMouse(canvas: HTMLCanvasElement, stage: Stage, game: Game): () => number | undefined {
  let pointer: MouseEvent | undefined;
  for (const type of ["mousemove", "mousedown"] as const) addEventListener(type, (event) => (pointer = event), true);
  // The game listens on the window. A release reaches it from anywhere, so no button stays down.
  for (const type of ["mousedown", "contextmenu"]) {
    document.addEventListener(type, (event) => {
      if (event.target !== canvas) event.stopPropagation();
    });
  }
  canvas.classList.toggle("aims", game.info.aim === true);

  return () => {
    const me = stage.positionOf(game.me.id);
    if (!pointer || !me) return undefined;
    const { left, top } = canvas.getBoundingClientRect();
    return Math.atan2(pointer.clientY - top - me.y, pointer.clientX - left - me.x) / DEGREE;
  };
}
