import assert from "node:assert/strict";
import { World } from "tickstate/world";
import { compileRules } from "../../dist/src/world/internal.js";

/* Each of these was first found by the properties, on a fresh seed. */

const TILES = { ".": 0, "#": 1, "-": 2 };
const IDLE = { states: { idle: {} } };

/** A game of 32 px tiles with one kind of NPC, `ant`. */
function rulesOf({ rows, ant = IDLE, player = IDLE, spawns, edition = 1, code }) {
  const runs = [...rows.join("")].flatMap((tile) => [TILES[tile], 1]);
  const map = { columns: rows[0].length, rows: rows.length, tileWidth: 32, tileHeight: 32, runs };
  const kinds = Object.entries({ player, ant }).map(([name, definition]) => {
    return { name, definition: { id: name, ...definition }, width: 24, height: 30, range: 400 };
  });
  const view = { width: 1600, height: 1400 };
  return compileRules({ edition, tickRate: 30, gravity: 1800, buttons: ["cancel"], view, map, kinds, spawns }, code);
}

describe("Found by the properties", () => {
  it("NPCs spawned around a point in the air go under an overhang, not into it", () => {
    const rows = ["###...", "###...", "......", "......", "######"];
    const world = new World(rulesOf({ rows, spawns: [] }));
    world.spawn("ant", 20, 150, 32);
    const ants = [...world.entities()];
    assert.ok(ants.some(({ x }) => x < 96));
    assert.deepEqual(new Set(ants.map(({ y }) => y)), new Set([128]));
  });
});
