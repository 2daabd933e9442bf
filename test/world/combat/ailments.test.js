import assert from "node:assert/strict";
import { World } from "tickstate/world";
import { doing, openField } from "../../support/games/bare-world.js";
import { write } from "../../support/files.js";
import { followSamples } from "../../support/samples.js";
import { smallGame, steps } from "../../support/games/small-game.js";

const include = ["poison.yaml", "frost.yaml", "concussion.yaml"];
const samples = [...followSamples("docs/parts.md", write({}))].filter(({ name }) => include.includes(name));
const files = Object.fromEntries(samples.map(({ name, text }) => [name, text]));
const host = (state, more) => ({ machine: doing(state, { params: { hp: 10 } }), ...more });

for (const view of ["side", "top"]) {
  describe(`The parts of the docs, in a ${view} world`, () => {
    let rules;
    before(async () => {
      rules = await smallGame({
        world: view,
        rows: [...openField(120, 4), "#".repeat(120)],
        include,
        files,
        player: host({ physics: [{ move: 120 }] }),
        npcs: {
          walker: host({ enter: [{ walk: 120 }] }),
          chaser: host({ update: [{ [view === "top" ? "follow" : "chase"]: 120 }] }, { range: 3000 }),
          guard: host({ enter: [{ patrol: 120 }] }),
        },
        spawns: [
          { kind: "player", x: 1500, y: 128 },
          ...["walker", "chaser"].map((kind) => ({ kind, x: 100, y: 128 })),
          { kind: "guard", x: 100, y: 128, path: [{ x: 3000, y: 128 }] },
        ],
      });
    });

    for (const id of ["walker-0", "chaser-0", "guard-0", "ann"]) {
      it(`poison, slow and stun ${id}`, () => {
        const world = new World(rules);
        world.join("ann");
        const second = () => {
          const { x } = world.entity(id);
          const pixels = steps(world, 30, [["ann", { moveX: 1 }]]).entity(id).x - x;
          // A way is aimed afresh at each turn, and a player sets off one tick after a stun.
          return 10 * Math.round(pixels / 10);
        };
        const after = (trigger, count) => (world.fire(id, trigger), Array.from({ length: count }, second));
        assert.deepEqual(after("chill", 4), [60, 60, 60, 120]);
        world.fire(id, "bitten", { venom: 2 });
        assert.deepEqual(after("daze", 3), [0, 120, 120]);
        assert.equal(world.entity(id).params.hp, 8);
      });
    }
  });
}
