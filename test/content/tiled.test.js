import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, gzipSync } from "node:zlib";
import { loadGame } from "tickstate/content";
import { png } from "../support/editors/art.js";
import { fixture, gameWith } from "../support/files.js";

// Tiled's exports are of this copy of the arena, which never changes.
const ARENA = fixture("release-f1b2f30/arena");
const arenaWith = (files) => gameWith(ARENA, { "tiles.png": png(["RG"], 32), ...files });

const worldOf = ({ data: { map, spawns }, warnings }) => JSON.parse(JSON.stringify({ map, spawns, warnings }));
const expected = worldOf(await loadGame(arenaWith()));

function edited(edit, others = {}) {
  const change = (text) => {
    const map = JSON.parse(text);
    edit(map, map.layers[0], map.layers[1].objects);
    return JSON.stringify(map, null, 1);
  };
  return loadGame(arenaWith({ "map.tmj": change, ...others }));
}
const packed = (compression, pack) => (_map, ground) =>
  Object.assign(ground, {
    encoding: "base64",
    compression,
    data: pack(Buffer.from(Uint32Array.from(ground.data).buffer)).toString("base64"),
  });
const ofKind = (objects, kind) => objects.filter(({ type }) => type === kind);

describe("The arena's map gives the same world", () => {
  // These files are Tiled's own exports of that map.
  const exports = Object.fromEntries(
    readdirSync(fixture("tiled")).map((name) => [name, readFileSync(join(fixture("tiled"), name))]),
  );
  for (const name of Object.keys(exports).filter((file) => /\.(tmx|tmj|json)$/.test(file))) {
    it(`as Tiled saves it in ${name}`, async () => {
      const folder = arenaWith({ ...exports, "room.yaml": (text) => text.replace("map.tmj", name) });
      assert.deepEqual(worldOf(await loadGame(folder)), expected);
    });
  }

  for (const [form, [edit, others]] of Object.entries({
    "in base64": [packed("", (bytes) => bytes)],
    "in zlib": [packed("zlib", deflateSync)],
    "in gzip": [packed("gzip", gzipSync)],
    "with flipped tiles": [(_, ground) => (ground.data = ground.data.map((gid, i) => gid && gid + (i % 8) * 2 ** 29))],
    "with class for type": [
      (_, __, objects) => objects.forEach((object) => ((object.class = object.type), delete object.type)),
    ],
    "with an external tileset": [
      (map) => (map.tilesets = [{ firstgid: 1, source: "sets\\t.tsj" }]),
      {
        "sets/t.tsj":
          '{ "properties": { "placeholder": true }, "tiles": [{ "id": 1, "properties": [{ "name": "platform", "type": "bool", "value": true }] }] }',
      },
    ],
    "with scenery": [
      (map, ground) =>
        map.layers.push(
          { ...ground, offsetx: 5, data: ground.data.map(() => 1), properties: [{ name: "solid", value: false }] },
          { type: "imagelayer" },
        ),
    ],
    "in groups whose offsets add up": [
      (map, ground, objects) => {
        objects.forEach((object) => (object.x -= 70));
        map.layers = [
          {
            type: "group",
            offsetx: 64,
            layers: [
              { ...ground, offsetx: -64 },
              { type: "group", offsetx: 6, layers: [map.layers[1]] },
            ],
          },
        ];
      },
    ],
    "as an infinite map drawn left of and above the origin": [
      (map, ground, objects) => {
        objects.forEach((object) => (object.x -= 32 * 30));
        Object.assign(map, { infinite: true, width: 30 });
        Object.assign(ground, {
          chunks: [{ x: -30, y: 0, width: 100, height: 20, data: ground.data }],
          data: undefined,
        });
      },
    ],
    "with spawns as boxes and tiles, a little into the floor": [
      (_, __, objects) => {
        for (const boar of ofKind(objects, "boar"))
          Object.assign(boar, { x: boar.x - 20, y: boar.y - 27.6, width: 40, height: 30 });
        for (const robot of ofKind(objects, "robot"))
          Object.assign(robot, { gid: 1, x: robot.x - 16, width: 32, height: 32 });
      },
    ],
    "with objects made from a template": [
      (_, __, objects) =>
        ofKind(objects, "boar").forEach((boar) => Object.assign(boar, { type: undefined, template: "boar.tx" })),
      { "boar.tx": '<?xml version="1.0"?><template><object type="boar"><point/></object></template>' },
    ],
    "with a number typed as text": [
      (_, __, objects) =>
        objects.forEach(
          ({ properties }) =>
            properties?.[0].name === "hp" && Object.assign(properties[0], { type: "string", value: "150" }),
        ),
    ],
  })) {
    it(form, async () => assert.deepEqual(worldOf(await edited(edit, others)), expected));
  }

  it("and that world has the map's paths, zones and params", () => {
    assert.deepEqual(
      expected.spawns.filter(({ params }) => params),
      [
        {
          kind: "guard",
          x: 1600,
          y: 320,
          path: [1376, 1856],
          zone: { left: 1280, top: 224, right: 1952, bottom: 324 },
          params: { hp: 150 },
        },
      ],
    );
  });
});

describe("A map that cannot be used says why", () => {
  for (const [message, edit] of Object.entries({
    '"isometric" maps are not supported': (map) => (map.orientation = "isometric"),
    'compressed with "zstd"': packed("zstd", (bytes) => bytes),
    "has 1999 tiles where its size says 2000": (_, ground) => ground.data.pop(),
    "cannot be unpacked": packed("zlib", () => deflateSync(Buffer.alloc(5e7))),
    "part of a tile": (_, ground) => (ground.offsety = 5),
    "larger than 1000000 tiles": (map) => (map.width = 900_000),
    "nowhere to start": (_, __, objects) => objects.shift(),
    "outside the map": (_, __, objects) => (objects[0].x = -50),
    "zone 999 of this guard is not in the map": (_, __, objects) =>
      (ofKind(objects, "guard")[0].properties[1].value = 999),
    '"hp" takes a number': (_, __, objects) => (objects[0].properties = [{ name: "hp", type: "bool", value: true }]),
  })) {
    it(message, () =>
      assert.rejects(edited(edit), (error) => /:\d+: error/.test(error.message) && error.message.includes(message)),
    );
  }
});
