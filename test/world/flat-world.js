// The world with one long floor that the tests of the rules and of the match play in.
import { World } from "tickstate/world";
import { compileRules } from "../../dist/src/world/internal.js";

/** 1280 px wide, with a floor at y = 256. */
const MAP = { columns: 40, rows: 9, tileWidth: 32, tileHeight: 32, runs: [0, 320, 1, 40] };
export const at = (kind, x, more) => ({ kind, x, y: 256, ...more });
export const idle = (more) => ({ states: { idle: {} }, ...more });
export const doing = (enter, more) => ({ states: { idle: { enter } }, ...more });
/** Runs actions at each firing of a trigger. */
export const on = (trigger, actions, more) => ({
  states: { idle: { transitions: [{ on: trigger, do: actions }] } },
  ...more,
});
export const WALKER = { params: { hp: 100 }, states: { idle: { physics: [{ move: 300 }] } } };

/** Each kind is its machine, with its settings under `kind`. */
export function create({ players = { player: WALKER }, npcs = {}, match, spawns = [], code, options, ...settings }) {
  const kindsOf = (machines, role) =>
    Object.entries(machines).map(([name, { kind, ...definition }]) => {
      return {
        name,
        role,
        definition: { id: name, ...definition },
        width: 24,
        height: 44,
        range: 400,
        look: {},
        ...kind,
      };
    });
  const kinds = [...kindsOf(players, "player"), ...kindsOf(npcs, "npc"), ...kindsOf(match ? { match } : {}, "match")];
  const data = {
    tickRate: 30,
    gravity: 1800,
    view: { width: 1600, height: 1400 },
    buttons: ["cancel"],
    map: MAP,
  };
  return new World(
    compileRules({ ...data, kinds, spawns: [at("player", 100), ...spawns], ...settings }, code),
    options,
  );
}

export function joined(game, ...names) {
  const world = create(game);
  for (const name of names) world.join(name);
  return world;
}

export const right = [["ada", { moveX: 1 }]];
