import assert from "node:assert/strict";
import { flags, layer, load, objects, picture, warningsOf } from "../support/editors/maps.js";

const type = (name, useAs, members) => ({ name, type: "class", useAs, members: flags(members) });
const PROJECT = JSON.stringify({
  propertyTypes: [
    { name: "Mood", type: "enum", values: ["calm"] },
    type("slime", ["object", "tile"], { hp: 7, path: 0, note: "" }),
    type("Rock", ["tile"], { solid: true }),
    type("Shelves", ["layer"], { platform: true }),
    type("player", ["property"], { hp: 3 }),
  ],
});
const floor = layer("floor", ["....", "....", "....", "1111"]);
const placeholder = { properties: flags({ placeholder: true }) };

describe("A Tiled project", () => {
  it("gives an object the defaults of its class, under its own properties and its template's", async () => {
    const at = { type: "slime", x: 48, y: 96 };
    const list = [
      { id: 1, ...at },
      { id: 2, ...at, properties: flags({ hp: 2 }) },
      { id: 3, ...at, template: "big.tj" },
      { id: 4, ...at, type: "player" },
    ];
    const files = {
      "game.tiled-project": PROJECT,
      "big.tj": JSON.stringify({ object: { properties: flags({ hp: 9 }) } }),
    };
    const game = await load({ layers: [floor, objects("things", list)] }, { files });
    assert.deepEqual(
      game.data.spawns.slice(0, 4).map(({ params }) => params?.hp),
      [7, 2, 9, undefined],
    );
    assert.equal(warningsOf(game), "");
    assert.ok(game.files.some((file) => file.endsWith("game.tiled-project")));
  });

  it("gives tiles and layers theirs, from a folder above the map", async () => {
    const tiles = [
      { id: 0, type: "Rock" },
      { id: 1, type: "Rock", properties: flags({ solid: false }) },
    ];
    const map = {
      ...{ width: 4, height: 4, tilewidth: 32, tileheight: 32 },
      tilesets: [{ firstgid: 1, tiles, ...placeholder }],
      layers: [layer("a", ["....", "....", "....", "1123"]), layer("b", ["33.."], { class: "Shelves" })],
    };
    const files = { "game.tiled-project": PROJECT, "maps/one.tmj": JSON.stringify(map) };
    const game = await load({}, { files, room: { map: "maps/one.tmj" } });
    assert.deepEqual(picture(game), ["--..", "....", "....", "##.."]);
  });
});

describe("A Tiled map", () => {
  it("finds a tileset that has been moved beside it", async () => {
    const files = { "sets/rock.tsj": JSON.stringify({ tiles: [{ id: 0, type: "solid" }], ...placeholder }) };
    const tilesets = [{ firstgid: 1, source: "../../Desktop/sets/rock.tsj" }];
    const game = await load({ tilesets, layers: [layer("a", ["....", "....", "....", "1122"])] }, { files });
    assert.equal(picture(game)[3], "##..");
  });

  it("that nests very deeply is refused with the limit", async () => {
    const deep = "[".repeat(20_000) + "]".repeat(20_000);
    const json = (layer) => `{ "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": [${layer}] }`;
    for (const text of [
      json(deep),
      json(`{ "type": "group", "properties": [{ "name": "solid", "value": ${deep} }] }`),
      `<map>${"<group>".repeat(20_000)}${"</group>".repeat(20_000)}</map>`,
    ])
      await assert.rejects(load(text), /nests deeper than 200/);
  });
});
