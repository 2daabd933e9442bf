import { checkOptions } from "../../fsm/internal.js";
import type { Game } from "../game.js";
import { Sampler } from "./sampler.js";

/** Keys pressed in one of these are meant for the page. */
const FIELDS = "input, select, textarea, dialog";
/** Clicks on these are meant for the page. */
const CLICKABLE = `${FIELDS}, a, button, label, summary`;

/** The options of `playWithKeyboard`. */
export interface KeyboardOptions {
  /** Called for each frame in a game with `aim`. Returns degrees, or undefined to keep the last aim. */
  aim?: () => number | undefined;
  /**
   * Called for each frame and each press in a game with `pointer`. Returns a point in the world's pixels, or undefined to
   * keep the last.
   */
  pointer?: () => Record<"x" | "y", number> | undefined;
}

/**
 * Samples the keyboard and the mouse's buttons with the game's key bindings, and sends one frame for each tick. A tap
 * between two ticks counts once, and losing focus sends `cancel` at once. Returns a function that stops it.
 */
export function playWithKeyboard(game: Game, target: EventTarget = window, options: KeyboardOptions = {}): () => void {
  checkOptions("playWithKeyboard", options, { aim: true, pointer: true });
  const sampler = new Sampler(game);
  sampler.aim = options.aim;
  sampler.pointer = options.pointer;
  const stopListening = listenToKeyboard(game, sampler, target);
  return () => {
    sampler.stop();
    stopListening();
  };
}

/** The controls that a key or a mouse button is bound to. */
export function controlsOf(game: Game, code: string): string[] {
  const { info } = game;
  return Object.keys(info.keys).filter((control) => info.keys[control].includes(code));
}

/** Tells `sampler` of keys and mouse buttons. Returns the call that stops it. */
export function listenToKeyboard(game: Game, sampler: Sampler, target: EventTarget): () => void {
  const isForGame = (event: Event, code: string, forPage: string) =>
    controlsOf(game, code).length > 0 && !(event.target as Element | null)?.closest?.(forPage);
  const mouseCode = (event: Event) => `Mouse${(event as MouseEvent).button}`;

  const listeners = Object.entries({
    keydown(event: Event) {
      const { code, repeat, metaKey } = event as KeyboardEvent;
      // macOS reports no key-up for a key pressed with Command.
      if (metaKey || !isForGame(event, code, FIELDS)) return;
      event.preventDefault();
      if (!repeat) sampler.hold(code, controlsOf(game, code));
    },
    keyup: (event: Event) => sampler.release((event as KeyboardEvent).code),
    mousedown(event: Event) {
      const code = mouseCode(event);
      if (!isForGame(event, code, CLICKABLE)) return;
      // The main button keeps its default, so that a click takes the focus out of a field.
      if (code !== "Mouse0") event.preventDefault();
      sampler.hold(code, controlsOf(game, code));
    },
    mouseup(event: Event) {
      // The side buttons would go back or forward in the browser's history.
      if (sampler.release(mouseCode(event))) event.preventDefault();
    },
    contextmenu(event: Event) {
      if (isForGame(event, "Mouse2", CLICKABLE)) event.preventDefault();
    },
    blur: () => sampler.cancel(),
  });
  for (const [type, listener] of listeners) target.addEventListener(type, listener);
  return () => {
    for (const [type, listener] of listeners) target.removeEventListener(type, listener);
  };
}
