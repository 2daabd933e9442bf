import assert from "node:assert/strict";
import { flags, layer, load, objects, picture, warningsOf } from "../support/editors/maps.js";

const marked = (values) => ({ properties: flags(values) });
const sky = (more) => layer("Background", ["2222", "....", "....", "...."], more);
const ground = (more) => layer("Ground", ["....", "....", "....", "1123"], more);
const CAVE = { name: "Cave", ...marked({ placeholder: true }) };
const tiles = (...list) => [{ ...CAVE, tiles: list.map((values, id) => ({ id, ...marked(values) })) }];
const floor = { x: 3, y: 90, width: 70, height: 40 };
/** The top and bottom rows. */
const ends = (game) => `${picture(game)[0]} ${picture(game)[3]}`;

describe("What blocks", () => {
  for (const [what, map, expected] of [
    [
      "tiles with collides",
      { layers: [sky(), ground()], tilesets: tiles({ collides: true }, { collides: false }) },
      ".... ##..",
    ],
    ["tiles with Collides as text", { layers: [ground()], tilesets: tiles({ Collides: "True" }) }, ".... ##.."],
    ["tiles with solid as 1 and 0", { layers: [ground()], tilesets: tiles({ solid: 1 }, { solid: 0 }) }, ".... ##.."],
    ["a layer with solid as 1", { layers: [sky(), ground(marked({ solid: 1 }))] }, ".... ####"],
    [
      "an image layer marked solid",
      { layers: [{ type: "imagelayer", ...marked({ solid: true }) }, ground()] },
      ".... ####",
    ],
    [
      "a solid rectangle",
      { layers: [sky(), objects("Walls", [{ ...floor, ...marked({ solid: true }) }])] },
      ".... ##..",
    ],
    [
      "rectangles in a solid layer",
      { layers: [sky(), objects("Walls", [floor, { x: 99, y: 9 }], marked({ solid: true }))] },
      ".... ##..",
    ],
    [
      "a thin platform",
      { layers: [ground(), objects("Ledges", [{ x: 40, y: 2, width: 6, height: 4, ...marked({ platform: true }) }])] },
      ".-.. ####",
    ],
  ]) {
    it(`with ${what}`, async () => {
      const game = await load(map);
      assert.deepEqual([ends(game), warningsOf(game)], [expected, ""]);
    });
  }

  for (const [what, layers, solid, expected] of [
    ["a layer", [sky(), ground()], ["Ground"], ".... ####"],
    [
      "a layer, over the map's marks",
      [sky(marked({ solid: true })), ground(marked({ solid: false }))],
      ["Ground"],
      ".... ####",
    ],
    ["a layer, beside platforms", [sky(marked({ platform: true })), ground()], ["Ground"], "---- ####"],
    [
      "a group",
      [{ type: "group", name: "Level", layers: [sky(marked({ solid: false })), ground()] }],
      ["Level"],
      ".... ####",
    ],
    [
      "an object layer with a spawn in it",
      [sky(), objects("Walls", [floor, { type: "player", x: 0, y: 0, width: 30, height: 30 }])],
      ["Walls"],
      ".... ##..",
    ],
  ]) {
    it(`when the room file names ${what}`, async () => {
      const game = await load({ layers }, { room: { solid } });
      assert.deepEqual([ends(game), warningsOf(game)], [expected, ""]);
    });
  }

  it("cannot be a layer that is not there", () =>
    assert.rejects(
      load({ layers: [ground()] }, { room: { solid: ["ground"] } }),
      /room.json:1.*Did you mean "Ground"/,
    ));
});

describe("One warning names", () => {
  const cave = (more) => ({ layers: [ground()], tilesets: [{ ...CAVE, tilewidth: 32, tileheight: 32, ...more }] });
  const shaped = (id) => ({ id, objectgroup: { objects: [{ x: 0, y: 16, width: 32, height: 16 }] } });
  const odd = [floor, { ...floor, id: 7, ellipse: true }, { ...floor, id: 8, rotation: 30 }];
  for (const [what, map, expected, room] of [
    ["unmarked layers", { layers: [sky(), ground()] }, /"Background", "Ground" block.*write solid: \["Ground"\]/],
    ["unmarked collision objects", { layers: [ground(), objects("Collisions", [floor])] }, /solid: \["Collisions"\]/],
    [
      "a floor that a solid rectangle made scenery",
      { layers: [ground(), objects("Walls", [{ ...floor, x: 64, width: 64, ...marked({ solid: true }) }])] },
      /no floor under it.*they are scenery/,
    ],
    ["collision shapes", cave({ tiles: [shaped(0), shaped(1)] }), /"Cave" has collision shapes/],
    ["tiles larger than the grid", cave({ tilewidth: 64, tileheight: 64 }), /"Cave" has tiles of 64 by 64/],
    ["tiles drawn off the grid", cave({ tileoffset: { x: 0, y: 9 } }), /"Cave" has a drawing offset/],
    ["parallax", { layers: [{ type: "group", parallaxx: 0.5, layers: [ground()] }] }, /"Ground" has a parallax/],
    ["a map with no tile layer", { layers: [objects("Walls", [floor])] }, /no tile layer.*solid: \["Walls"\]/],
    [
      "shapes that cannot block",
      { layers: [objects("Walls", odd)] },
      /Object 7 .* nor do 1 more/,
      { solid: ["Walls"] },
    ],
  ]) {
    it(what, async () => {
      const game = await load(map, { room });
      assert.match(warningsOf(game), expected);
      assert.equal(game.warnings.length, 1);
    });
  }
});
