import assert from "node:assert/strict";
import { World } from "tickstate/world";
import { smallGame, steps } from "../../support/games/small-game.js";

describe("place", () => {
  /** Where a player ends who is placed 8 pixels on in each tick, with a door from 128 to 160. */
  async function endFrom(x) {
    const game = await smallGame({
      code: "export const actions = { slide: ({ owner }) => void owner.place(owner.x + 8, owner.y) };",
      player: { machine: { states: { sliding: { update: ["slide"] } } } },
      npcs: { door: { width: 32, machine: { params: { solid: true }, states: { shut: {} } } } },
      spawns: [
        { kind: "player", x, y: 128 },
        { kind: "door", x: 144, y: 128 },
      ],
    });
    const world = steps(new World(game), 1);
    world.join("ada");
    return steps(world, 20, [["ada", {}]]).entity("ada").x;
  }

  it("stops at a solid entity", async () => assert.equal(await endFrom(32), 112));
  it("lets one who is inside a solid entity out", async () => assert.equal(await endFrom(144), 304));
});
