import assert from "node:assert/strict";
import { World } from "tickstate/world";
import { compileRules } from "../../dist/src/world/internal.js";

/* Small cases of faults that turned up with generated games. */

const TILES = { ".": 0, "#": 1, "-": 2 };
const IDLE = { states: { idle: {} } };

/** A game of 32 px tiles with one kind of NPC, `ant`. */
function rulesOf({ rows, ant = IDLE, spawns = [], code }) {
  const runs = [...rows.join("")].flatMap((tile) => [TILES[tile], 1]);
  const map = { columns: rows[0].length, rows: rows.length, tileWidth: 32, tileHeight: 32, runs };
  const kinds = Object.entries({ player: IDLE, ant }).map(([name, definition]) => {
    return { name, definition: { id: name, ...definition }, width: 24, height: 30, range: 400 };
  });
  const view = { width: 1600, height: 1400 };
  return compileRules({ tickRate: 30, gravity: 1800, buttons: ["cancel"], view, map, kinds, spawns }, code);
}

describe("Faults found with generated games", () => {
  it("NPCs spawned around a point in the air go under an overhang, not into it", () => {
    const rows = ["###...", "###...", "......", "......", "######"];
    const world = new World(rulesOf({ rows }));
    world.spawn("ant", 20, 150, 32);
    const ants = [...world.entities()];
    assert.ok(ants.some(({ x }) => x < 96));
    assert.deepEqual(new Set(ants.map(({ y }) => y)), new Set([128]));
  });

  it("an action that spawns one of its own kind still has its own body afterwards", () => {
    const split = ({ owner }) => {
      world.spawn("ant", 1, 150, 32);
      owner.walk(30);
    };
    const ant = {
      states: { young: { enter: ["stop"], transitions: [{ to: "old", after: "2s" }] }, old: { enter: ["split"] } },
    };
    const spawns = [{ kind: "ant", x: 20, y: 32 }];
    const world = new World(rulesOf({ rows: ["......", "######"], ant, spawns, code: { actions: { split } } }));
    for (let tick = 0; tick < 70; tick++) world.step();
    assert.deepEqual([world.find("ant-0").vx, world.find("ant-1").vx], [30, 0]);
  });
});
