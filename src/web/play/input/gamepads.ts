import type { Game } from "../../../client/index.js";
import { controlsOf, type Sampler } from "../../../client/internal.js";
import { byId } from "../../dom.js";
import { aimWith, directionsOf } from "./sticks.js";

/** The buttons' names, by their index in the standard layout. */
const PAD_BUTTONS = ["A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Back", "Start", "L3", "R3"];
const D_PAD = Object.entries({ up: 12, down: 13, left: 14, right: 15 });
/** The order in which a game's buttons are given out. */
const ORDER = ["A", "X", "B", "Y", "RB", "LB", "RT", "LT", "R3", "L3", "Back"];
/** The triggers stand in for the mouse, since the thumb that aims cannot press a button. */
const FOR_MOUSE = Object.entries({ RT: "Mouse0", LT: "Mouse2" });

/** Each of the game's buttons, with those of a gamepad that press it. */
export function padBindings(game: Game): [button: string, pressedBy: string[]][] {
  const triggers = FOR_MOUSE.filter(([, code]) => controlsOf(game, code).length > 0);
  const free = ORDER.filter((name) => !triggers.some(([trigger]) => trigger === name));
  return game.info.buttons.slice(1).map((button, index) => {
    const own = triggers.filter(([, code]) => controlsOf(game, code).includes(button));
    return [button, [...own.map(([trigger]) => trigger), ...free.slice(index, index + 1)]];
  });
}

/** The command that Start sends: the first with no fields. */
export function startCommand(game: Game): string | undefined {
  return game.commands.find(({ fields }) => Object.keys(fields).length === 0)?.name;
}

/** Merges the input of all connected gamepads. */
export class Gamepads {
  private wasStartDown = false;

  constructor(
    private readonly game: Game,
    private readonly sampler: Sampler,
  ) {}

  /** Returns whether one is in use. */
  poll(): boolean {
    const { game, sampler } = this;
    // Some browsers have gamepads only over HTTPS.
    const pads = [...(navigator.getGamepads?.() ?? [])].filter((pad) => pad !== null);
    const isDown = (index: number) => pads.some(({ buttons }) => buttons[index]?.pressed);
    const isNamedDown = (name: string) => isDown(PAD_BUTTONS.indexOf(name));
    const held = [
      ...pads.flatMap(({ axes: [x = 0, y = 0] }) => directionsOf(x, y)),
      ...D_PAD.filter(([, index]) => isDown(index)).map(([direction]) => direction),
      ...(pads.length > 0 ? padBindings(game) : []).filter(([, names]) => names.some(isNamedDown)).map(([it]) => it),
    ];
    // In any other layout these axes may be triggers, which rest at one end.
    const isAiming = pads.some(
      ({ mapping, axes: [, , x = 0, y = 0] }) => mapping === "standard" && aimWith(sampler, x, y),
    );
    sampler.hold(this, held);

    const isStartDown = isNamedDown("Start");
    if (isStartDown && !this.wasStartDown) {
      const forms = [...byId("commands").querySelectorAll("form")];
      forms.find(({ ariaLabel }) => ariaLabel === startCommand(game))?.requestSubmit();
    }
    this.wasStartDown = isStartDown;
    return held.length > 0 || isAiming || isStartDown;
  }
}
