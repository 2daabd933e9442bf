import type { Game } from "../../../client/index.js";
import type { Sampler } from "../../../client/internal.js";
import { DEGREE } from "../render/pen.js";
import type { Stage } from "../render/stage.js";

/** Gives the game the mouse over the stage, and leaves it to the page elsewhere. Moving it takes over the aim. */
export function aimWithMouse(canvas: HTMLCanvasElement, stage: Stage, game: Game, sampler: Sampler): void {
  const angleTo = ({ clientX, clientY }: MouseEvent) => {
    const me = stage.positionOf(game.me.id);
    const { left, top } = canvas.getBoundingClientRect();
    return me && Math.atan2(clientY - top - me.y, clientX - left - me.x) / DEGREE;
  };
  for (const type of ["mousemove", "mousedown"] as const)
    addEventListener(type, (event) => (sampler.aim = () => angleTo(event)), true);
  // The game listens on the window. A release reaches it from anywhere, so no button stays down.
  for (const type of ["mousedown", "contextmenu"]) {
    document.addEventListener(type, (event) => {
      if (event.target !== canvas) event.stopPropagation();
    });
  }
  canvas.classList.toggle("aims", game.info.aim === true);
}
