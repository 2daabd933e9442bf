import { World } from "tickstate/world";
import { compileRules } from "../../../dist/src/world/internal.js";

export const doing = (state, more) => ({ states: { idle: state }, ...more });
export const openField = (columns, rows) => Array(rows).fill(".".repeat(columns));

/**
 * A world from plain data, with no files. `rows` are tiles of 32 px, in which `#` is a wall. A kind is its machine, with
 * its settings in `kind`. The first is the player's.
 */
export function bareWorld({ rows, kinds, spawns = [], code, options, ...settings }) {
  const runs = rows
    .join("")
    .match(/#+|[^#]+/g)
    .flatMap((run) => [Number(run[0] === "#"), run.length]);
  const data = {
    world: "top",
    tickRate: 30,
    gravity: 1800,
    view: { width: 1600, height: 1400 },
    buttons: ["cancel", "fire"],
    map: { columns: rows[0].length, rows: rows.length, tileWidth: 32, tileHeight: 32, runs },
    kinds: Object.entries(kinds).map(([name, { kind, ...definition }]) => {
      return { name, definition: { id: name, ...definition }, width: 24, height: 24, range: 900, look: {}, ...kind };
    }),
    spawns,
    ...settings,
  };
  return new World(compileRules(data, code), options);
}

export const placeOf = (world, id) => [world.entity(id).x, world.entity(id).y];
