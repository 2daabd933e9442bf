import type { Controls } from "./controls.js";
import type { Game } from "./game.js";

const POLL_MS = 4;
/** A page that was held up sends at most this much of what it missed, which is what the server still waits for. */
const CATCH_UP_MS = 800;
const FIELDS = "input, select, textarea";
/** A click on one of these is meant for the page. */
const CLICKABLE = `${FIELDS}, a, button, label, summary`;

export interface KeyboardOptions {
  /** Asked for each frame of a game with `aim`: degrees, or undefined to keep the last. */
  aim?: () => number | undefined;
}

/**
 * Samples the keyboard and the mouse's buttons with the game's key bindings, and sends one frame for each tick. Returns
 * the call that stops it. A tap between two ticks counts once, and losing focus sends `cancel` at once.
 */
export function playWithKeyboard(game: Game, target: EventTarget = window, { aim }: KeyboardOptions = {}): () => void {
  const down = new Set<string>();
  /** Controls pressed since the last frame. */
  const tapped = new Set<string>();
  let held = new Set<string>();
  // A deploy may change the rate.
  const tickMs = () => 1000 / game.tickRate;
  // The first frames must not go in a bunch, since the server would keep them queued for good.
  let nextFrameAt = -Infinity;

  const controlsOf = (code: string) =>
    Object.keys(game.info.keys).filter((control) => game.info.keys[control].includes(code));
  const isDown = (control: string) => game.info.keys[control].some((code) => down.has(code));

  const press = (code: string) => {
    for (const control of controlsOf(code)) if (!isDown(control)) tapped.add(control);
    down.add(code);
  };
  const onKeyDown = (event: Event) => {
    const { code, repeat, metaKey } = event as KeyboardEvent;
    const isTyping = (event.target as Element | null)?.matches?.(FIELDS);
    // macOS reports no key-up for a key pressed with Command.
    if (isTyping || metaKey || controlsOf(code).length === 0) return;
    event.preventDefault();
    if (!repeat) press(code);
  };
  const onKeyUp = (event: Event) => down.delete((event as KeyboardEvent).code);
  const mouseCode = (event: Event) => `Mouse${(event as MouseEvent).button}`;
  const isForGame = (event: Event, code: string) =>
    controlsOf(code).length > 0 && !(event.target as Element | null)?.closest?.(CLICKABLE);
  const onMouseDown = (event: Event) => {
    const code = mouseCode(event);
    if (!isForGame(event, code)) return;
    // The main button must still take the focus out of a field.
    if (code !== "Mouse0") event.preventDefault();
    press(code);
  };
  const onMouseUp = (event: Event) => {
    // The side buttons would leave the page.
    if (down.delete(mouseCode(event))) event.preventDefault();
  };
  const onMenu = (event: Event) => {
    if (isForGame(event, "Mouse2")) event.preventDefault();
  };
  const onBlur = () => {
    for (const set of [down, tapped, held]) set.clear();
    game.send({ cancel: true });
    nextFrameAt += tickMs();
  };

  const sample = (): Controls => {
    // One that was let go and pressed again since the last frame is up for this frame, so the press is seen.
    const active = Object.keys(game.info.keys).filter((control) =>
      tapped.has(control) ? !held.has(control) : isDown(control),
    );
    held = new Set(active);
    for (const control of active) tapped.delete(control);
    const axis = (less: string, more: string) => Number(held.has(more)) - Number(held.has(less));
    const buttons = game.info.buttons.map((button) => [button, held.has(button)]);
    const controls = { ...Object.fromEntries(buttons), moveX: axis("left", "right"), moveY: axis("up", "down") };
    return game.info.aim ? { ...controls, aim: aim?.() } : controls;
  };
  const timer = setInterval(() => {
    const now = performance.now();
    if (game.paused) nextFrameAt = now + tickMs();
    if (now - nextFrameAt > CATCH_UP_MS) nextFrameAt = now;
    for (; nextFrameAt <= now; nextFrameAt += tickMs()) game.send(sample());
  }, POLL_MS);

  const listeners = Object.entries({
    keydown: onKeyDown,
    keyup: onKeyUp,
    mousedown: onMouseDown,
    mouseup: onMouseUp,
    contextmenu: onMenu,
    blur: onBlur,
  });
  for (const [type, listener] of listeners) target.addEventListener(type, listener);
  return () => {
    clearInterval(timer);
    for (const [type, listener] of listeners) target.removeEventListener(type, listener);
  };
}
