import type { Game } from "../../../client/index.js";
import { html } from "../../dom.js";
import { padBindings, startCommand } from "./gamepads.js";
import { nameOf } from "../hud/words.js";

const KEY_NAMES: Record<string, string> = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Mouse0: "Left click",
  Mouse1: "Middle click",
  Mouse2: "Right click",
  Mouse3: "Mouse back",
  Mouse4: "Mouse forward",
};

function keyName(code: string): string {
  return (
    KEY_NAMES[code] ??
    code
      .replace(/^(Key|Digit)/, "")
      .replace(/^(\w+)(Left|Right)$/, "$2 $1")
      .replace("Control", "Ctrl")
  );
}

function hint(label: string, keys: string[]): HTMLElement {
  return html("span", {}, ...keys.map((key) => html("kbd", {}, key)), label);
}

export function keyHints({ info }: Game): HTMLElement[] {
  const { keys, buttons, world, aim, pointer } = info;
  const directions = world === "top" ? ["up", "left", "down", "right"] : ["left", "right"];
  const moves = [0, 1, 2].flatMap((i) => directions.map((direction) => keys[direction][i])).filter(Boolean);
  return [
    hint("Move", moves.map(keyName)),
    ...(aim ? [hint("Aim", ["Mouse"])] : []),
    ...(pointer && !aim ? [hint("Point", ["Mouse"])] : []),
    ...buttons.slice(1).map((button) => hint(nameOf(info, button), keys[button].map(keyName))),
  ];
}

export function gamepadHints(game: Game): HTMLElement[] {
  const command = startCommand(game);
  return [
    hint("Move", ["Left stick"]),
    ...(game.info.aim ? [hint("Aim", ["Right stick"])] : []),
    ...padBindings(game).map(([button, names]) => hint(nameOf(game.info, button), names)),
    ...(command ? [hint(nameOf(game.info, command), ["Start"])] : []),
  ];
}
