import assert from "node:assert/strict";
import { World } from "tickstate/world";
import { flags, layer, load } from "../support/editors/maps.js";

const KIND = { machine: "still.yaml", width: 8, height: 8 };
const layers = [
  layer("floor", ["....", "....", "....", "....", "1111"], { properties: flags({ solid: true }) }),
  layer("shelves", ["....", "..1.", "....", "...1", "...."], { properties: flags({ platform: true }) }),
];

async function startOf(gravity, x, y, more) {
  const spawns = [
    { kind: "player", x: 16, y: 128 },
    { kind: "bat", x, y },
  ];
  const room = { npcs: { bat: { ...KIND, gravity } }, spawns, ...more };
  return new World(await load({ height: 5, layers }, { room })).entity("bat-0").y;
}

describe("The height of a spawn", () => {
  it("is where it was put, for a kind with no gravity", async () => {
    assert.deepEqual([await startOf(0, 48, 127), await startOf(0, 48, 40), await startOf(0, 80, 40)], [127, 40, 40]);
  });

  it("is the top of the floor that it is sunk in", async () => {
    assert.deepEqual([await startOf(0, 48, 131), await startOf(undefined, 48, 131)], [128, 128]);
    assert.equal(await startOf(undefined, 80, 40), 32);
  });

  it("is not the top of a platform, if the floor below is nearer", async () => {
    assert.ok((await startOf(undefined, 112, 127)) >= 127);
  });
});
