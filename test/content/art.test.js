import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { loadGame } from "tickstate/content";
import { aseprite, gameWithArt, mapWith, png, tileLayer, TILES } from "../support/editors/art.js";
import { ROOT } from "../support/files.js";
import { joinRoom, serveHere, stopAll } from "../support/processes.js";

const HERO = png(["RGBY"], 16);
const GRID = "sheet: hero.png, grid: { width: 16, height: 16 }";
const SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="48" height="16"><script>alert(1)</script></svg>';

const artOf = (game) => JSON.parse(game.art.get("art.json").bytes);
const withSheet = (look, json) => gameWithArt("g", { "hero.png": HERO, ...(json && { "hero.json": json }) }, look);

/** Each problem as "severity file:line message remedy", with no folders. */
async function problemsOf(folder) {
  const problems = await loadGame(folder).then(
    ({ warnings }) => warnings,
    (error) => error.problems ?? Promise.reject(error),
  );
  return problems.map(({ severity, file, line, message, remedy }) =>
    `${severity} ${file}:${line} ${message} ${remedy}`.replaceAll(`${folder}/`, ""),
  );
}

describe("A game's art", () => {
  afterEach(stopAll);

  it("is no part of the game's data", async () => {
    const [plain, drawn] = await Promise.all([withSheet(), withSheet(`{ ${GRID} }`)].map((folder) => loadGame(folder)));
    assert.equal(artOf(drawn).sheets.length, 1);
    assert.deepEqual(drawn.data, plain.data);
  });

  it("is there for each kind of the raid, and not for the arena, whose tileset is a placeholder", async () => {
    const [raid, arena] = await Promise.all(["raid", "arena"].map((name) => loadGame(join(ROOT, "rooms", name))));
    assert.deepEqual(
      [...artOf(raid).sheets.map(([kind]) => kind), "match"],
      raid.data.kinds.map(({ name }) => name),
    );
    assert.deepEqual(artOf(arena), { images: [], sheets: [], showStates: true });
  });

  it("plays Aseprite's tags in their directions, from a list or a hash", async () => {
    const tags = [
      { name: "Stand", from: 0, to: 2, direction: "pingpong" },
      { name: "rise", from: 1, to: 3, direction: "reverse" },
      { name: "sink", from: 0, to: 2, direction: "pingpong_reverse", repeat: "3" },
      { name: "swing", from: 2, to: 3, direction: "forward", repeat: "2" },
    ];
    const hash = (frames) => Object.fromEntries(frames.map((frame, index) => [`#${10 - index}`, frame]));
    for (const json of [aseprite(4, tags), aseprite(4, tags, hash).replaceAll("#", "")]) {
      const [[, sheet]] = artOf(await loadGame(withSheet("{ sheet: hero.json }", json))).sheets;
      assert.deepEqual(
        sheet.frames.map(({ x }) => x),
        [0, 16, 32, 48],
      );
      assert.deepEqual(
        Object.fromEntries(sheet.states.map(([leaf, { animation }]) => [leaf, sheet.animations[animation].any])),
        {
          stand: { frames: [0, 1, 2, 1], once: false },
          rise: { frames: [3, 2, 1], once: false },
          sink: { frames: [2, 1, 0, 1, 2, 1, 0], once: true },
          swing: { frames: [2, 3, 2, 3], once: true },
        },
      );
    }
  });

  const tags = [
    { name: "stand", from: 0, to: 1 },
    { name: "slash", from: 2, to: 3 },
  ];
  const JSON_SHEET = "{ sheet: hero.json }";
  for (const [what, look, json, expected] of [
    ["a missing sheet", "{ sheet: nobody.png }", "", /^error room.yaml:4 The image nobody.png is missing. Check/],
    ["a sheet that is no image", "{ sheet: hero.yaml }", "", /^error room.yaml:4 .* is not a PNG.* Export it/],
    ["Aseprite's own file", "{ sheet: hero.aseprite }", "", /^error room.yaml:4 .* Export Sprite Sheet/],
    ["a grid larger than the image", "{ sheet: hero.png, grid: { width: 16, height: 32 } }", "", /holds 0 frames/],
    ["a frame past the last", `{ ${GRID}, animations: { stand: 2-4 } }`, "", /no frame 4 for "stand". Use 0 to 3/],
    ["a wrong state", `{ ${GRID}, animations: { stnad: 1 } }`, "", /^warning room.yaml:4 .* no state "stnad".*"stand"/],
    ["animations in a circle", `{ ${GRID}, animations: { rise: rise } }`, "", /^error .* no tag or animation "rise"/],
    ["a wrong tag", "{ sheet: hero.json, animations: { swing: slsh } }", aseprite(4, tags), /^error .*"slsh".*"slash"/],
    ["tags of no state", JSON_SHEET, aseprite(4, tags).replace("stand", "Tag"), /^warning room.yaml:4 No tag/],
    ["a tag past the last frame", JSON_SHEET, aseprite(3, tags), /^error hero.json:\d\d The tag "slash"/],
    ["a frame outside the image", JSON_SHEET, aseprite(5, tags), /^error hero.json:\d\d Frame 4 is not within/],
    ["broken JSON", JSON_SHEET, '{\n"frames": [,', /^error hero.json:2 Broken JSON.* Aseprite/],
    ["JSON that is no sheet", JSON_SHEET, '{ "frames": [] }', /^error hero.json:1 meta is missing/],
  ]) {
    it(`reports ${what}`, async () => {
      assert.match((await problemsOf(withSheet(look, json))).join("\n"), expected);
    });
  }

  it("only warns of what is wrong with a map's pictures, and has the page draw the walls in their place", async () => {
    const sky = { type: "imagelayer", image: "sky.png", opacity: "much", tintcolor: 7 };
    const folder = gameWithArt("g", { "sky.png": HERO, "map.tmj": mapWith([sky, tileLayer([1, 9])]) });
    assert.match((await problemsOf(folder)).join("\n"), /^warning map.tmj:11 The map uses tile 8 of "tiles"/);
    rmSync(join(folder, "tiles.png"));
    assert.deepEqual(await problemsOf(folder), [
      "warning map.tmj:11 The image tiles.png is missing. Check its name and folder.",
    ]);
    assert.deepEqual(
      artOf(await loadGame(folder)).map.layers.map(({ type }) => type),
      ["image", "walls"],
    );
  });

  it("serves the images that the game shows, and nothing else of its folder", async () => {
    const layers = [
      tileLayer([1]),
      { type: "imagelayer", image: "secret.png", visible: false },
      { type: "imagelayer", image: "script.png" },
      { type: "imagelayer", image: "room.yaml" },
    ];
    const folder = gameWithArt("g", { "map.tmj": mapWith(layers), "secret.png": HERO, "script.png": SVG });
    const { url, port } = await serveHere([folder]);
    const { images } = await (await fetch(`${url}/games/g/art.json`)).json();
    assert.equal(images.length, 1);
    const image = await fetch(`${url}/games/g/${images[0].path}`);
    assert.deepEqual(Buffer.from(await image.arrayBuffer()), TILES);
    assert.equal(image.headers.get("Content-Type"), "image/png");
    assert.equal(image.headers.get("X-Content-Type-Options"), "nosniff");

    const names = ["room.yaml", "tiles.png", "secret.png", "script.png", "../room.yaml", "..%2Froom.yaml", "__proto__"];
    for (const path of [...names, join(folder, "room.yaml")].flatMap((name) => [name, `art/${name}`])) {
      // Unlike fetch, this sends the path as it is.
      const response = await new Promise((resolve) =>
        get({ host: "127.0.0.1", port, path: `/games/g/${path}` }, resolve),
      );
      assert.equal(response.resume().statusCode, 404, path);
    }
    const reply = await (await joinRoom(url, { name: "g" })).request("game");
    assert.match(reply, /tileWidth/);
    assert.doesNotMatch(reply, /png/);
  });
});
