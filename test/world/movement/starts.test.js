import assert from "node:assert/strict";
import { bareWorld, doing, openField } from "../../support/games/bare-world.js";
import { steps } from "../../support/games/small-game.js";

const on = (name, ...actions) => ({ on: name, do: actions });
const player = doing(
  { transitions: [on("again", "respawn"), on("defect", { team: "blue" }, "respawn")] },
  { params: { hp: 100, gold: 0 }, triggers: ["again", "defect"] },
);
const match = doing({ transitions: [on("round", "reset")] }, { triggers: ["round"], kind: { role: "match" } });
const create = (starts, teams) => {
  const spawns = Object.entries(starts).flatMap(([kind, xs]) => xs.map((x) => ({ kind, x, y: 60 })));
  return bareWorld({ rows: openField(30, 3), kinds: { player, match }, spawns, teams });
};
const fire = (world, id, trigger) => {
  world.fire(id, trigger);
  return steps(world, 1, id === "match" ? [] : [[id, {}]]);
};
const teams = () => create({ red: [100, 200], blue: [700, 800] }, ["red", "blue"]);
const lineUp = (world) => [...world.entities()].map(({ team, x }) => `${team} ${x}`);

describe("A player", () => {
  for (const hp of [30, 0]) {
    it(`that joins with ${hp} hp has its class's after a respawn, and in a new round`, () => {
      const world = create({ player: [100] });
      world.join("ada", { params: { hp, gold: 7 } });
      assert.equal(world.entity("ada").hp, hp);
      assert.equal(fire(world, "ada", "again").entity("ada").hp, 100);
      assert.deepEqual(fire(world, "match", "round").entity("ada").params, { hp: 100, gold: 7 });
    });
  }

  it("takes the start that another has left", () => {
    const world = create({ player: [100, 200] });
    for (const id of ["a", "b"]) world.join(id);
    world.leave("b");
    world.join("c");
    assert.deepEqual(lineUp(world), ["heroes 100", "heroes 200"]);
  });

  it("respawns at a free start of the team that it has changed to", () => {
    const world = teams();
    for (const id of ["a", "b"]) world.join(id);
    assert.deepEqual(lineUp(fire(world, "a", "defect")), ["blue 800", "blue 700"]);
  });

  it("is dealt to an emptied team in the next round, unless its team was chosen for it", () => {
    for (const [chosen, wanted] of [
      [undefined, ["red 100", "blue 700"]],
      ["red", ["red 100", "red 200"]],
    ]) {
      const world = teams();
      for (const id of ["a", "b", "c", "d"]) world.join(id, { team: "ac".includes(id) ? chosen : undefined });
      for (const id of ["b", "d"]) world.leave(id);
      assert.deepEqual(lineUp(fire(world, "match", "round")), wanted);
    }
  });
});
