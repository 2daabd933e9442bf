import type { Game } from "../../../client/index.js";
import { controlsOf, type Sampler } from "../../../client/internal.js";
import { html } from "../../dom.js";
import { aimWith, directionsOf } from "./sticks.js";
import { nameOf } from "../hud/words.js";

/** Past this deflection the aim stick also acts as the left mouse button, since one thumb cannot aim and press. */
const PRESSES_AT = 0.75;
/** More buttons than this are drawn smaller. */
const MAX_LARGE = 4;

/** Follows one finger from when it lands on `element`, wherever it slides. `holds` gives the controls that it presses. */
function follow(element: HTMLElement, sampler: Sampler, holds: (event: PointerEvent) => string[]): HTMLElement {
  let finger: number | undefined;
  element.onpointerdown = (event) => {
    // Otherwise the browser would also send a click, which a game may have bound.
    event.preventDefault();
    if (finger !== undefined) return;
    finger = event.pointerId;
    element.setPointerCapture(finger);
    element.classList.add("held");
    sampler.hold(element, holds(event));
  };
  element.onpointermove = (event) => event.pointerId === finger && sampler.hold(element, holds(event));
  element.onpointerup = element.onpointercancel = ({ pointerId, type }) => {
    if (pointerId !== finger) return;
    finger = undefined;
    element.classList.remove("held");
    // The system cancelled the touch, so a held button must not fire as if it were released.
    if (type === "pointercancel") sampler.cancel();
    else sampler.release(element);
  };
  element.oncontextmenu = (event) => event.preventDefault();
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

/** A stick to move, the game's buttons, and a stick to aim if the game has aim. */
export function touchControls(game: Game, sampler: Sampler): HTMLElement[] {
  const { info } = game;
  const buttons = info.buttons
    .slice(1)
    .map((name) => follow(html("button", { tabIndex: -1 }, nameOf(info, name)), sampler, () => [name]));
  const aim = (x: number, y: number) => {
    aimWith(sampler, x, y);
    return Math.hypot(x, y) > PRESSES_AT ? controlsOf(game, "Mouse0") : [];
  };
  const pad = html("div", { className: buttons.length > MAX_LARGE ? "buttons many" : "buttons" }, ...buttons);
  return [stick("Move", sampler, directionsOf), pad, ...(info.aim ? [stick("Aim", sampler, aim)] : [])];
}
