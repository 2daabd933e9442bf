import assert from "node:assert/strict";
import { World } from "tickstate/world";
import { smallGame, steps } from "../support/games/small-game.js";

/** The wall is from x = 160 to 192, and the player is left of it. */
const WALLED = Array(5).fill(".....#......");
const gameThat = (action, more) =>
  smallGame({
    world: "top",
    rows: WALLED,
    player: { machine: { enter: [action] } },
    npcs: { tower: { width: 20, height: 20 } },
    ...more,
  });
const towerIn = (game) => {
  const world = new World(game);
  world.join("ada");
  const { x, y } = steps(world, 2).entity("tower-0");
  return [x, y];
};
const spawn = (fields) => ({ spawn: { kind: "tower", ...fields } });

describe("An NPC that despawns on a trigger", () => {
  it("takes only the first of two that are sent in one tick", async () => {
    const pay = { send: { to: "sell.by", trigger: "paid" } };
    const tower = { triggers: [{ sell: { by: 0 } }], transitions: [{ on: "sell", do: [pay, "despawn"] }] };
    const player = {
      params: { gold: 0 },
      triggers: [{ sell: { tower: 0 } }, { paid: {} }],
      transitions: [
        { on: "sell", do: [{ send: { to: "sell.tower", trigger: "sell", with: { by: "self" } } }] },
        { on: "paid", do: [{ set: { gold: "gold + 1" } }] },
      ],
    };
    const world = new World(await smallGame({ player: { machine: player }, npcs: { tower: { machine: tower } } }));
    const { ref } = world.entity(world.spawn("tower", 1, 300, 128)[0]);
    const ids = ["ada", "bo"];
    for (const id of ids) world.join(id);
    for (const id of ids) world.fire(id, "sell", { tower: ref });
    steps(
      world,
      5,
      ids.map((id) => [id, {}]),
    );
    assert.deepEqual(
      ids.map((id) => world.entity(id).params.gold),
      [1, 0],
    );
  });
});

describe("A spawn with x and y", () => {
  it("is at that point, even behind a wall, with any offset", async () => {
    assert.deepEqual(towerIn(await gameThat(spawn({ x: 300, y: "40 * 2" }))), [300, 80]);
    assert.deepEqual(towerIn(await gameThat(spawn({ x: 300, y: 80, dx: 5 }))), [305, 80]);
  });

  it("is moved clear of a wall, and into the map", async () => {
    assert.deepEqual(towerIn(await gameThat(spawn({ x: 190, y: 80 }))), [202, 80]);
    assert.deepEqual(towerIn(await gameThat(spawn({ x: 9999, y: 80 }))), [374, 80]);
  });

  it("can be made by the match, and by code", async () => {
    const files = { "match.json": JSON.stringify({ id: "match", enter: [spawn({ x: 300, y: 80 })] }) };
    assert.deepEqual(towerIn(await gameThat("stop", { files, match: "match.json" })), [300, 80]);
    const code = 'export const actions = { build: ({ owner }) => owner.spawn({ kind: "tower", x: 300, y: 80 }) };';
    assert.deepEqual(towerIn(await gameThat("build", { code })), [300, 80]);
  });

  it("needs both, and no at", async () => {
    await assert.rejects(gameThat(spawn({ x: 1 })), /needs both x and y/);
    await assert.rejects(gameThat(spawn({ x: 1, y: 1, at: "self" })), /x and y, or else at/);
  });
});
