import assert from "node:assert/strict";
import { World } from "tickstate/world";
import { Cipher } from "../../dist/src/fsm/internal.js";
import { bareWorld, doing, openField } from "../support/games/bare-world.js";
import { steps } from "../support/games/small-game.js";

const ROLL = { set: { rolled: "random(1, 1000000000)" } };
const roller = {
  params: { rolled: 0 },
  triggers: ["roll", "fire"],
  any: ["roll", "fire"].map((on) => ({ on, do: [ROLL] })),
};
const napper = { states: { nap: { transitions: [{ to: "up", after: "0s..100s" }] }, up: {} } };

function create(options) {
  const world = bareWorld({
    rows: openField(9, 3),
    kinds: {
      player: doing({}, roller),
      die: doing({}, roller),
      cat: napper,
      match: doing({}, { ...roller, kind: { role: "match" } }),
    },
    spawns: ["player", "die", "cat"].map((kind) => ({ kind, x: 100, y: 60 })),
    options,
  });
  world.join("ada", { seed: 5 });
  return world;
}

function rolls(world) {
  for (const id of ["ada", "die-0", "match"]) world.fire(id, "roll");
  world.step([["ada", {}]]);
  const rolled = [world.entity("ada"), world.entity("die-0"), world.match].map(({ params }) => params.rolled);
  while (world.entity("cat-0").states[0] === "nap") world.step();
  return [...rolled, world.tick];
}

describe("Random draws", () => {
  it("use a cipher that gives Speck64/128's published test vector", () => {
    const cipher = new Cipher([0x03020100, 0x0b0a0908, 0x13121110, 0x1b1a1918]);
    assert.deepEqual([cipher.encrypt(0x3b726574, 0x7475432d) >>> 0, cipher.second >>> 0], [0x8c6fa548, 0x454e028b]);
  });

  it("depend on each word of the room's key, and not on its seed: a player's, an NPC's, the match's and a timer's", () => {
    const usual = rolls(create({ key: [1, 2, 3, 4] }));
    assert.deepEqual(rolls(create({ key: [1, 2, 3, 4], seed: 9 })), usual);
    for (let word = 0; word < 4; word++) {
      const other = rolls(create({ key: [1, 2, 3, 4].with(word, 0) }));
      assert.ok(other.every((value, i) => value !== usual[i]));
    }
  });

  it("go on the same from a save", () => {
    const world = steps(create({ key: [1, 2, 3, 4] }), 1, [["ada", {}]]);
    world.fire("ada", "roll");
    assert.deepEqual(rolls(World.restore(world.rules, world.save())), rolls(world));
  });

  it("that a client predicts from its checkpoint are right for its buttons, and wrong for its commands", () => {
    const foresees = (act) => {
      const [server, client] = [create({ key: [1, 2, 3, 4] }), create()];
      client.players.get("ada").load(server.players.get("ada").save());
      const [real, foreseen] = [server, client].map((world) => (act(world), world.entity("ada").params.rolled));
      assert.ok(real > 0);
      return real === foreseen;
    };
    assert.equal(
      foresees((world) => world.step([["ada", { buttons: 2 }]])),
      true,
    );
    assert.equal(
      foresees((world) => (world.fire("ada", "roll"), world.step([["ada", {}]]))),
      false,
    );
  });
});
