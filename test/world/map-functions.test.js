import assert from "node:assert/strict";
import { World } from "tickstate/world";
import { smallFolder, smallGame, steps } from "../support/games/small-game.js";
import { tickstate } from "../support/processes.js";
import { openTable } from "../support/table.js";
import { times } from "../support/wait.js";

const line = (...numbers) => numbers.flatMap((x, i) => (i % 2 ? [] : { x, y: numbers[i + 1] }));
/** 384 by 160, with a wall from 160, 32 to 192, 64. */
const FIELD = {
  world: "top",
  rows: ["............", ".....#......", ...Array(3).fill("............")],
  objects: [
    { name: "road", x: 64, y: 96, width: 64, height: 64 },
    { name: "road", x: 256, y: 0, polygon: line(0, 0, 100, 0, 0, 100) },
    { name: "lane", x: 40, y: 100, polyline: line(0, 0, 200, 0, 200, 50) },
    { name: "pond", x: 0, y: 0, width: 20, height: 20, ellipse: true },
  ],
};
const asking = (expression) => ({
  params: { answer: false },
  triggers: [{ ask: { x: 0, y: 0 } }],
  transitions: [{ on: "ask", do: [{ set: { answer: expression } }] }],
});
const withMatch = (machine, more) =>
  smallGame({ ...FIELD, match: "m.json", files: { "m.json": JSON.stringify({ id: "m", ...machine }) }, ...more });
const answers = (world, ...numbers) =>
  line(...numbers).map((point) => (world.fire("match", "ask", point), Number(steps(world, 1).match.params.answer)));

describe("Functions of the map", () => {
  it("say whether feet would be in a wall, or off the map", async () => {
    const world = new World(await withMatch(asking("inWall(ask.x, ask.y)")));
    assert.deepEqual(answers(world, 160, 64, 191.5, 33, -1, 9, 1e18, 9, 9, 161), [1, 1, 1, 1, 1]);
    assert.deepEqual(answers(world, 159, 64, 192, 64, 170, 32, 170, 65), [0, 0, 0, 0]);
  });

  it("say whether they would be in any rectangle or polygon of a name, also after a restore", async () => {
    const game = await withMatch(asking("inArea(ask.x, ask.y, road)"));
    const world = World.restore(game, new World(game).save());
    assert.deepEqual(answers(world, 64, 160, 127, 97, 300, 50), [1, 1, 1]);
    assert.deepEqual(answers(world, 63, 160, 128, 100, 100, 96, 320, 50, 200, 120), [0, 0, 0, 0, 0]);
  });

  it("lead a spawned NPC along a line, in its own copy of the map", async () => {
    const goal = { x: "points(lane)[leg].x", y: "points(lane)[leg].y", speed: 300 };
    const creep = {
      params: { leg: 0, arrived: false, wasOnRoad: false },
      transitions: [{ when: "inArea(self.x, self.y, road)", do: [{ set: { wasOnRoad: true } }] }],
      states: {
        walking: {
          enter: [{ moveTo: goal }, { set: { leg: "leg + 1" } }],
          transitions: [
            { to: "through", when: "arrived and leg == size(points(lane))" },
            { to: "walking", reenter: true, when: "arrived" },
          ],
        },
        through: {},
      },
    };
    const npcs = { creep: { machine: creep, width: 8, height: 8 }, rock: {} };
    const spawns = [{ kind: "rock", x: 340, y: 150 }];
    const world = new World(await smallGame({ ...FIELD, npcs, spawns, view: { width: 384, height: 160 } }), {
      npcs: 200,
    });
    const ids = [20, 384 + 20].flatMap((x) => world.spawn("creep", 1, x, 20));
    steps(world, 90);
    const ends = ids
      .map((id) => world.entity(id))
      .map(({ x, y, states, params }) => [x, y, ...states, params.wasOnRoad]);
    assert.deepEqual(ends, [
      [240, 150, "through", true],
      [384 + 240, 150, "through", true],
    ]);
  });

  it("are predicted", async () => {
    const speed = "inArea(self.x, self.y, road) ? 60 : inWall(self.x - 40, self.y) ? 90 : points(lane)[2].x";
    const table = await openTable({
      folder: smallFolder({ ...FIELD, player: { machine: { physics: [{ move: speed }] } } }),
    });
    try {
      const game = await table.join();
      await table.run([game, times(4 + (table.world.tick % 2))]);
      await table.run([game, times(60, { moveX: 1 })]);
      assert.deepEqual([game.predicted.x, game.corrections], [table.world.entity(game.me.id).x, 0]);
      assert.deepEqual([game.unpredictable, game.predicted.x > 128], [undefined, true]);
    } finally {
      await table.close();
    }
  });

  it("can be used in the rules of explore.yaml, where their names are checked too", async () => {
    const exploring = (area) => {
      const rule = `size(filter(players, p => inArea(p.x, p.y, ${area}))) == 0`;
      const files = { "explore.yaml": JSON.stringify({ always: { dry: rule } }) };
      const spawns = [{ kind: "player", x: 96, y: 128 }];
      return tickstate("explore", smallFolder({ ...FIELD, files, spawns }), "--steps=200");
    };
    assert.match((await exploring("road")).output, /explore.yaml:1.*dry/);
    assert.match((await exploring("raod")).output, /"raod" is no object of a map. Did you mean "road"/);
  });

  it("have their names checked at load", async () => {
    for (const [expression, message, more] of [
      ["inArea(1, 1, raod)", /"raod" is no object of the map. Did you mean "road"/],
      ["size(points(lan)) > 0", /Did you mean "lane"/],
      ["inArea(1, 1, lane)", /"lane" has no inside. Draw it as a rectangle or a polygon/],
      ["inArea(1, 1, pond)", /"pond" has no inside/],
      ["inWall(1, 1)", /has no map, so it has no inWall/, { world: "none", map: undefined }],
    ])
      await assert.rejects(withMatch(asking(expression), more), message);
  });
});
