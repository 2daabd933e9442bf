import { gameWith } from "../files.js";
import { smallFolder } from "./small-game.js";

/** Two rooms. The wall between them has a gap at each end, and the door stands in the upper one. */
const ROWS = Array.from({ length: 12 }, (_, y) => `..........${y === 1 || y === 11 ? "." : "#"}.........`);
export const START = { x: 208, y: 124 };
export const BEYOND = { x: 464, y: 124 };

const clicker = (speed) => ({
  params: { pointerX: 0, pointerY: 0, go: false, arrived: true },
  triggers: ["wave"],
  any: [{ to: "waving", on: "wave" }],
  states: {
    standing: { physics: [{ move: 150 }], transitions: [{ to: "going", when: "go" }] },
    going: {
      enter: [{ moveTo: { x: "pointerX", y: "pointerY", speed } }],
      transitions: [
        { when: "go", do: [{ moveTo: { x: "pointerX", y: "pointerY", speed } }] },
        { to: "standing", when: "arrived" },
      ],
    },
    waving: { enter: ["stop"], transitions: [{ to: "standing", after: "0.1s" }] },
  },
});

/** The game `click`, whose player goes to the pointer while the left mouse button is down. */
export function clickFolder({ isShut = false, speed = 240, ...settings } = {}) {
  const door = { machine: { params: { solid: isShut }, states: { up: {} } }, width: 32, height: 32, team: "neutral" };
  const game = {
    world: "top",
    pointer: true,
    rows: ROWS,
    buttons: { go: ["Mouse0"], wave: ["Space"] },
    player: { machine: clicker(speed), width: 24, height: 24 },
    npcs: { door },
    spawns: [
      { kind: "player", ...START },
      { kind: "door", x: 336, y: 64 },
    ],
  };
  return gameWith(smallFolder({ ...game, ...settings }), {}, "click");
}
