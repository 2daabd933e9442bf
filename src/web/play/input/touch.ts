import type { Game } from "../../../client/index.js";
import { controlsOf, type Sampler } from "../../../client/internal.js";
import { html } from "../../dom.js";
import type { Stage } from "../render/stage.js";
import { pointAt } from "./mouse.js";
import { aimWith, directionsOf } from "./sticks.js";
import { nameOf } from "../hud/words.js";

/** Past this deflection the aim stick also acts as the left mouse button, since one thumb cannot aim and press. */
const PRESSES_AT = 0.75;
/** More buttons than this are drawn smaller. */
const MAX_LARGE = 4;

interface FollowOptions {
  /** Whether an event is for it. By default all are. */
  takes?: (event: PointerEvent) => boolean;
  onLift?: () => void;
}

/** Follows one finger from when it lands on `element`, wherever it slides. `holds` gives the controls that it presses. */
function follow(
  element: HTMLElement,
  sampler: Sampler,
  holds: (event: PointerEvent) => string[],
  { takes = () => true, onLift }: FollowOptions = {},
): HTMLElement {
  let finger: number | undefined;
  element.onpointerdown = (event) => {
    if (!takes(event)) return;
    // Otherwise the browser would also send a click, which a game may have bound.
    event.preventDefault();
    if (finger !== undefined) return;
    finger = event.pointerId;
    element.setPointerCapture(finger);
    element.classList.add("held");
    sampler.hold(element, holds(event));
  };
  element.onpointermove = (event) => {
    if (event.pointerId === finger) sampler.hold(element, holds(event));
  };
  element.onpointerup = element.onpointercancel = ({ pointerId, type }) => {
    if (pointerId !== finger) return;
    finger = undefined;
    element.classList.remove("held");
    onLift?.();
    // The system cancelled the touch, so a held button must not fire as if it were released.
    if (type === "pointercancel") sampler.cancel();
    else sampler.release(element);
  };
  element.oncontextmenu = (event) => {
    if (takes(event)) event.preventDefault();
  };
  return element;
}

function stick(label: string, sampler: Sampler, holds: (x: number, y: number) => string[]): HTMLElement {
  const knob = html("span", {}, label);
  const base = html("div", { className: "stick", ariaLabel: label, role: "application" }, knob);
  return follow(base, sampler, ({ clientX, clientY }) => {
    const { left, top, width } = base.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top].map((offset) => (2 * offset) / width - 1);
    const reach = width / 3 / Math.max(1, Math.hypot(x, y));
    knob.style.translate = `${x * reach}px ${y * reach}px`;
    return holds(x, y);
  });
}

/** What a finger on the world presses: that of the left mouse button, or else of the right. */
function tapControls(game: Game): string[] {
  if (!game.info.pointer) return [];
  const left = controlsOf(game, "Mouse0");
  return left.length > 0 ? left : controlsOf(game, "Mouse2");
}

/** In a game with `pointer`, a finger or a pen on the world is a mouse with its button down. */
export function pointByTouch(stage: Stage, game: Game, sampler: Sampler): void {
  const holds = (event: PointerEvent) => {
    pointAt(event, stage, game, sampler);
    return tapControls(game);
  };
  follow(stage.screen.canvas, sampler, holds, {
    takes: ({ pointerType }) => Boolean(game.info.pointer) && ["touch", "pen"].includes(pointerType),
    // The pointer stays on that point of the world, and no longer on that spot of the screen.
    onLift() {
      const [point, aim] = [sampler.pointer?.(), sampler.aim?.()];
      sampler.pointer = () => point;
      sampler.aim = () => aim;
    },
  });
}

/** A stick to move, the buttons that a tap on the world does not press, and a stick to aim if the game has aim. */
export function touchControls(game: Game, sampler: Sampler): HTMLElement[] {
  const { info } = game;
  const buttons = info.buttons
    .slice(1)
    .filter((name) => !tapControls(game).includes(name))
    .map((name) => follow(html("button", { tabIndex: -1 }, nameOf(info, name)), sampler, () => [name]));
  const aim = (x: number, y: number) => {
    aimWith(sampler, x, y);
    return Math.hypot(x, y) > PRESSES_AT ? controlsOf(game, "Mouse0") : [];
  };
  const pad = html("div", { className: buttons.length > MAX_LARGE ? "buttons many" : "buttons" }, ...buttons);
  return [stick("Move", sampler, directionsOf), pad, ...(info.aim ? [stick("Aim", sampler, aim)] : [])];
}
