import type { Game } from "../../../client/index.js";
import { listenToKeyboard, Sampler } from "../../../client/internal.js";
import { byId, rebuild, setHidden } from "../../dom.js";
import { Gamepads } from "./gamepads.js";
import { gamepadHints, keyHints } from "./hints.js";
import { listenToMouse } from "./mouse.js";
import type { Stage } from "../render/stage.js";
import { pointByTouch, touchControls } from "./touch.js";

type Device = "keyboard" | "touch" | "gamepad";

/** Plays with every device at once, and shows the controls of the one that was used last. */
export class Input {
  private device: Device = matchMedia("(pointer: coarse)").matches ? "touch" : "keyboard";
  private readonly sampler: Sampler;
  private readonly gamepads: Gamepads;

  constructor(
    private readonly game: Game,
    private readonly canvas: HTMLCanvasElement,
    stage: Stage,
  ) {
    const sampler = (this.sampler = new Sampler(game));
    this.gamepads = new Gamepads(game, sampler);
    const stopListening = listenToKeyboard(game, sampler, window);
    // Until a device points, a key or a gamepad's button must not send the player to the map's corner.
    sampler.pointer = () => game.predicted;
    listenToMouse(stage, game, sampler);
    pointByTouch(stage, game, sampler);
    addEventListener("pointerdown", ({ pointerType }) => {
      if (pointerType === "touch") this.device = "touch";
    });
    addEventListener("keydown", ({ defaultPrevented }) => {
      if (defaultPrevented) this.device = "keyboard";
    });
    // A phone that switches apps may send no blur event.
    document.addEventListener("visibilitychange", () => document.hidden && sampler.cancel());
    game.onStatus((status) => {
      if (status !== "ended") return;
      sampler.stop();
      stopListening();
    });
  }

  /** Call for each frame that is drawn. */
  update(): void {
    const { game, sampler } = this;
    if (this.gamepads.poll()) this.device = "gamepad";
    const { device } = this;
    const { keys, aim, pointer, labels } = game.info;
    const layout = [keys, aim, pointer, labels];
    this.canvas.classList.toggle("aims", Boolean(aim || pointer));
    setHidden(byId("touch"), device !== "touch");
    setHidden(byId("controls"), device === "touch");
    rebuild(byId("touch"), layout, () => touchControls(game, sampler));
    rebuild(byId("controls"), [layout, device], () => (device === "gamepad" ? gamepadHints : keyHints)(game));
  }
}
