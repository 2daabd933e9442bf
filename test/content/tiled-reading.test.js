import assert from "node:assert/strict";
import { flags, layer, load, objects, picture, spawnsOf, warningsOf } from "../support/editors/maps.js";

const FLOOR = layer("Ground", ["....", "....", "....", "1111"]);
const platform = (id) => ({ id, properties: flags({ platform: true }) });
const tmx = (body) => `<map width="4" height="4" tilewidth="32" tileheight="32">
<layer name="Ground" width="4" height="4"><data encoding="csv">${FLOOR.data}</data></layer>
${body}</map>`;
const errorOf = (loading) => loading.then(assert.fail, (error) => error.message);

describe("A tile is found in the tileset where Tiled finds it", () => {
  const row = [layer("Ground", ["....", "....", "....", "1234"])];
  for (const [what, tilesets, expected] of [
    ["after an empty tileset", [{ firstgid: 1 }, { firstgid: 1, tiles: [platform(0)] }], "-###"],
    [
      "after two empty ones",
      [{ firstgid: 1 }, { firstgid: 3 }, { firstgid: 3 }, { firstgid: 3, tiles: [platform(1)] }],
      "###-",
    ],
    [
      "out of order",
      [
        { firstgid: 3, tiles: [platform(0)] },
        { firstgid: 1, tiles: [platform(1), platform(3)] },
      ],
      "#--#",
    ],
    ["from one file twice", [1, 3].map((firstgid) => ({ firstgid, source: "t.tsx" })), "-#-#"],
    ["as before Tiled 1.2", [{ tiles: { 0: { type: "platform" } }, tileproperties: { 2: { solid: false } } }], "-#.#"],
  ]) {
    it(what, async () => {
      const files = { "t.tsx": '<tileset><tile id="0" type="platform"/></tileset>' };
      assert.equal(picture(await load({ tilesets, layers: row }, { files })).at(-1), expected);
    });
  }
});

describe("An object is where and what Tiled shows", () => {
  const set =
    '<tileset firstgid="1" tilewidth="32" tileheight="32"><tileoffset x="8" y="-4"/><tile id="1"><image width="20" height="10"/></tile></tileset>';
  for (const [what, object, template, expected] of [
    ["with a tileoffset", 'type="slime" gid="1" width="32" height="32"', "", ["slime", 56, 60]],
    ["with a tileoffset, stretched", 'type="slime" gid="1" width="64" height="64"', "", ["slime", 80, 56]],
    ["with no size", 'type="slime" gid="1"', "", ["slime", 56, 60]],
    ["with no size and an image of its own", 'type="slime" gid="2"', "", ["slime", 50, 60]],
    ["with a type over its template's class", 'template="t.tx" type="slime"', 'class="player"', ["slime", 32, 64]],
    [
      "with an empty type and size over its template's",
      'template="t.tx" type="" width="0" height="0"',
      'type="slime" width="10" height="6"',
      ["slime", 37, 70],
    ],
  ]) {
    it(what, async () => {
      const map = tmx(`${set}<objectgroup><object id="1" x="32" y="64" ${object}/></objectgroup>`);
      const game = await load(map, { files: { "t.tx": `<template><object ${template}/></template>` } });
      assert.deepEqual(spawnsOf(game)[0], expected);
    });
  }

  it("with a name in XML's escapes", async () => {
    const map = tmx("").replace('"Ground"', '"Sol &amp; d&#233;cor"');
    assert.equal(picture(await load(map, { room: { solid: ["Sol & décor"] } }))[3], "####");
  });

  it("with properties as before Tiled 1.2", async () => {
    const slime = { type: "slime", x: 50, y: 96, properties: { hp: 7 }, propertytypes: { hp: "int" } };
    const game = await load({ layers: [{ ...FLOOR, properties: { platform: true } }, objects("Things", [slime])] });
    assert.deepEqual([game.data.spawns[0].params, picture(game)[3]], [{ hp: 7 }, "----"]);
  });
});

describe("A spawn's path", () => {
  const withPath = (path) => {
    const slime = { id: 1, type: "slime", x: 50, y: 96, properties: flags({ path }) };
    const lines = [
      { id: 2, x: 10, width: 20 },
      { id: 3, name: "2", x: 70, width: 20 },
    ];
    return load({ layers: [FLOOR, objects("Things", [slime, ...lines])] });
  };
  it("is the object with that id, whatever another is named", async () => {
    assert.deepEqual((await withPath(2)).data.spawns[0].path, [10, 30]);
  });
  it("warns of text that fits two objects", async () => {
    assert.match(warningsOf(await withPath("2")), /fits several objects, and object 3 is taken/);
  });
});

describe("An infinite map", () => {
  const at = (x, y, options) => {
    const ground = { type: "tilelayer", chunks: [{ ...FLOOR, x, y }] };
    const slime = { type: "slime", x: x * 32 + 50, y: y * 32 + 96 };
    return load({ infinite: true, layers: [ground, objects("Things", [slime])] }, options);
  };
  it("has the room file's spawns in Tiled's coordinates", async () => {
    const game = await at(-16, -5, { room: { spawns: [{ kind: "player", x: -462, y: -64, path: [-500] }] } });
    assert.deepEqual(spawnsOf(game), [
      ["slime", 50, 0],
      ["player", 50, 0],
    ]);
    assert.deepEqual(game.data.spawns[1].path, [12]);
  });
  it("gives Tiled's coordinates in messages", async () => {
    const room = { spawns: [{ kind: "player", x: -600, y: 96 }] };
    assert.match(await errorOf(at(-16, 0, { room })), /player at -600, 96 is outside/);
  });
  it("may be drawn far from 0, 0", async () => {
    const game = await at(1024, 1024, { room: { spawns: [{ kind: "player", x: 32800, y: 32864 }] } });
    assert.deepEqual(picture(game), ["....", "....", "....", "####"]);
    assert.deepEqual(spawnsOf(game), [
      ["slime", 50, 96],
      ["player", 32, 96],
    ]);
  });
});

describe("A map's mistakes", () => {
  const lines = JSON.stringify({ width: 4, height: 4, tilewidth: 32, tileheight: 32, layers: [FLOOR] }, null, 1).split(
    "\n",
  );
  for (const [what, edit] of Object.entries({
    "a doubled comma": (line) => `${line},`,
    "a comment": (line) => `${line} // here`,
    "a bare word": (line) => `oops ${line}`,
  })) {
    it(`give the line of ${what}`, async () => {
      const message = await errorOf(load(lines.with(11, edit(lines[11])).join("\n")));
      assert.match(message, /map.tmj:12: error: Broken JSON: [a-z ]+ at column \d+\. Mend it in a text editor/);
    });
  }

  it("give the line in a large JSON map", async () => {
    const text = lines.join("\n").replace('"tileheight": 32', `"note": "${"x".repeat(2e6)}",\n"tileheight": 0`);
    assert.match(await errorOf(load(text)), /map.tmj:6: error: tileheight is 0/);
  });

  it("include nesting without end", async () => {
    assert.match(await errorOf(load("[".repeat(1e5))), /nests deeper than 200/);
  });

  it("are a short list, however many there are", async () => {
    const object =
      '<object type="slime" x="50" y="96"><properties><property name="hq" value="1"/></properties></object>\n';
    const { warnings } = await load(tmx(`<objectgroup>\n${object.repeat(500)}</objectgroup>`));
    assert.deepEqual([warnings.length, warnings[0].line, warnings[49].line], [51, 4, 53]);
    assert.equal(warnings[50].message, "The file has more than 50 warnings.");
  });
});

describe('"Players have nowhere to start"', () => {
  const start = { type: "player", x: 50, y: 96 };
  for (const [cause, list, spawns, expected] of [
    ["a broken object", [start, { x: "far" }], [], /x is "far"/],
    ["a missing template", [{ template: "hero.tx" }], [], /no file .*hero.tx/],
    ["a misspelt kind", [], [{ kind: "playr", x: 1, y: 1 }], /Unknown kind "playr"/],
  ]) {
    it(`is not said for ${cause}`, async () => {
      const message = await errorOf(load({ layers: [FLOOR, objects("Things", list)] }, { room: { spawns } }));
      assert.match(message, expected);
      assert.doesNotMatch(message, /nowhere/);
    });
  }

  it("names the object that looks like a start, with a remedy in the room file", async () => {
    const layers = [FLOOR, objects("Things", [{ name: "Spawn Point", x: 50, y: 96 }])];
    const message = await errorOf(load({ layers }, { room: { spawns: [] } }));
    assert.match(message, /nowhere to start.*"Spawn Point".*spawns: \[\{ kind: player, x: 50, y: 96 \}\]/);
  });
});
