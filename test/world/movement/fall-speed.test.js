import assert from "node:assert/strict";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import { smallFolder } from "../../support/games/small-game.js";

describe("The sense fallSpeed", () => {
  async function speedsAfter(action, kind = {}) {
    const states = { still: { transitions: [{ to: "off" }] }, off: { enter: [action] } };
    const npcs = { frog: { machine: { params: { fallSpeed: 0 }, states }, ...kind } };
    const world = new World(await loadGame(smallFolder({ npcs, spawns: [{ kind: "frog", x: 320, y: 128 }] })));
    return Array.from({ length: 10 }, () => (world.step(), world.entity("frog-0").params.fallSpeed));
  }

  it("is below 0 while a jump rises, grows with gravity, and is 0 on the ground", async () => {
    assert.deepEqual(await speedsAfter({ jump: 240 }), [-180, -120, -60, 0, 60, 120, 180, 0, 0, 0]);
  });

  it("is a flyer's steady speed", async () => {
    assert.deepEqual(await speedsAfter({ velocity: { y: -30 } }, { gravity: 0 }), Array(10).fill(-30));
  });
});
