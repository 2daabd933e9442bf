// The game that the tests of own shots play in, and what they see of it.
import { smallFolder } from "../support/games/small-game.js";

export const [RATE, SPEED, RANGE] = [30, 600, 400];
export const STEP = SPEED / RATE;
/** The shooter's middle. */
export const GUN = { x: 100, y: 240 };

const shoot = (angle) => ({ shoot: { angle, damage: "damage", speed: SPEED, range: RANGE } });
const gun = (hasAim, more = []) => ({
  params: { ...(hasAim && { aim: 0 }), ammo: 1e6, damage: 1 },
  triggers: ["fire", "spread"],
  states: {
    ready: {
      transitions: [
        ...more,
        { on: "fire", when: "ammo > 0", do: [shoot(hasAim ? "aim" : 0)] },
        { on: "spread", do: [-2, 0, 2].map(shoot) },
      ],
    },
  },
});

export const still = (hp, more) => ({
  width: 32,
  height: 64,
  machine: { params: { hp }, states: { idle: {} } },
  ...more,
});

/** A floor at y = 256, and a wall at x = `wallAt` tiles. The class `secret` cannot be predicted, and `gunner` has `more` transitions. */
export function shotRange({ wallAt = 30, aim = true, npcs, spawns = [], more, ...settings } = {}) {
  const classes = {
    gunner: gun(aim, more),
    secret: gun(aim, [{ when: "never", to: "ready", reenter: true }]),
    runner: { params: { hp: 1e9 }, states: { run: { physics: [{ move: 200 }] } } },
  };
  const each = (make) => Object.fromEntries(Object.entries(classes).map(make));
  return smallFolder({
    world: "top",
    aim,
    rows: [...Array(8).fill(".".repeat(wallAt).padEnd(32, "#")), "#".repeat(32)],
    buttons: { fire: ["KeyJ"], spread: ["KeyK"] },
    teams: ["red", "blue"],
    players: each(([name]) => [
      name,
      { machine: `${name}.json`, height: 32, team: name === "runner" ? "blue" : "red" },
    ]),
    files: each(([id, machine]) => [`${id}.json`, JSON.stringify({ id, ...machine })]),
    npcs,
    spawns: [{ kind: "player", x: GUN.x, y: 256 }, { kind: "runner", x: 400, y: 128 }, ...spawns],
    code: `export const onJoin = ({ options: { kind } }) => ({ kind });
      export const guards = { never: () => false };`,
    ...settings,
  });
}

/** By `id`, each own shot's sprites in these scenes, with the index of the scene as `frame`. */
export function flightsIn(scenes) {
  const own = scenes.flatMap(({ shots }, frame) => shots.filter(({ id }) => id).map((shot) => ({ ...shot, frame })));
  return [...new Set(own.map(({ id }) => id))].map((id) => own.filter((shot) => shot.id === id));
}
