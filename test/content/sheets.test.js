import assert from "node:assert/strict";
import { loadGame } from "tickstate/content";
import { gameWithArt, mapWith, png, tileLayer } from "../support/editors/art.js";

const HERO = png(["RGBYRGBY", "RGBYRGBY"], 16);
const tag = (name, from, to) => ({ name, from, to, direction: "forward" });
const inRow = (names) => names.map((filename, index) => ({ filename, frame: { x: index * 16, y: 0, w: 16, h: 16 } }));
const numbered = (stem, ...numbers) => numbers.map((number) => `${stem} ${number}.aseprite`);
const sheet = (names, frameTags, more) => ({ frames: inRow(names), meta: { image: "hero.png", frameTags }, ...more });

const load = (json, look = "", files = { "hero.png": HERO }) =>
  loadGame(gameWithArt("g", { "hero.json": JSON.stringify(json), ...files }, `{ sheet: hero.json, ${look} }`));
const sheetOf = (game) => JSON.parse(game.art.get("art.json").bytes).sheets[0][1];
const warningsOf = ({ warnings }) => warnings.map(({ message }) => message).join("\n");

/** The frames that each state shows. */
async function shown(json, look) {
  const { states, animations } = sheetOf(await load(json, look));
  return Object.fromEntries(states.map(([leaf, { animation }]) => [leaf, animations[animation].any.frames]));
}

describe("An Aseprite sheet", () => {
  const twoFiles = [...numbered("legs", 0, 1, 2), ...numbered("arms", 0, 1)];

  it("packed from two files has each tag's frames from its own", async () => {
    const tags = [tag("stand", 0, 0), tag("rise", 1, 2), tag("swing", 0, 1)];
    const expected = { stand: [0], rise: [1, 2], swing: [3, 4] };
    assert.deepEqual(await shown(sheet(twoFiles, tags)), expected);
    assert.deepEqual(await shown(sheet(["0", "1", "2", "0", "1"], tags)), expected);
    const oneEach = [tag("stand", 0, 2), tag("swing", 0, 1)];
    assert.deepEqual(await shown(sheet(twoFiles, oneEach)), { stand: [0, 1, 2], swing: [3, 4] });
  });

  it("knows a tag that two files have only with its file's name", async () => {
    const json = sheet(twoFiles, [tag("stand", 0, 2), tag("stand", 0, 1)]);
    assert.match(warningsOf(await load(json)), /No tag/);
    assert.deepEqual(await shown(json, "animations: { stand: arms_stand }"), { stand: [3, 4] });
  });

  it("is refused if it does not say which file or layer a tag is for", async () => {
    const layers = [...numbered("hero (body)", 0, 1), ...numbered("hero (hat)", 0, 1)];
    for (const json of [
      sheet(twoFiles, [tag("stand", 0, 1)]),
      sheet(twoFiles, [tag("stand", 0, 2), tag("swing", 0, 0)]),
      sheet(layers, [tag("stand", 0, 1)]),
    ])
      await assert.rejects(load(json), /several files or layers.*Split Tags/);
  });

  it("split by tags has each tag's frames, though the tags overlap or one was left out", async () => {
    const names = [...numbered("hero #stand", 0, 1, 2), ...numbered("hero #rise", 0, 1), "hero #sink.aseprite"];
    const tags = [tag("swing", 0, 1), tag("stand", 2, 4), tag("rise", 3, 4), tag("sink", 7, 7)];
    const expected = { stand: [0, 1, 2], rise: [3, 4], sink: [5] };
    assert.deepEqual(await shown(sheet(names, tags)), expected);
    const ownFormat = ["stand0", "stand1", "stand2", "rise0", "rise1", "sink0"];
    assert.deepEqual(await shown(sheet(ownFormat, tags.slice(1))), expected);
  });

  it("with its empty frames left out has the rest in their tags", async () => {
    const json = sheet(numbered("hero", 0, 2, 3, 4, 5), [tag("stand", 0, 2), tag("rise", 3, 4)]);
    assert.deepEqual(await shown(json), { stand: [0, 1], rise: [2, 3] });
  });

  it("with nested tags, and frames that are named after the inner ones, is read by position", async () => {
    const json = sheet(["rise_0", "rise_1", "b_0", "b_1"], [tag("stand", 0, 3), tag("rise", 0, 1), tag("b", 2, 3)]);
    assert.deepEqual(await shown(json), { stand: [0, 1, 2, 3], rise: [0, 1] });
  });

  it("with inner padding is drawn in its place", async () => {
    const [frame, spriteSourceSize] = [
      { x: 16, y: 0, w: 14, h: 16 },
      { x: 3, y: 4, w: 10, h: 12 },
    ];
    const json = sheet([], [], { frames: [{ frame, spriteSourceSize, sourceSize: { w: 16, h: 16 } }] });
    const [{ x, y, width, height, left, top }] = sheetOf(await load(json)).frames;
    assert.deepEqual([x, y, width, height, left, top], [18, 2, 10, 12, -5, -12]);
  });

  it("finds an image that is not where it was exported to", async () => {
    for (const image of ["C:\\Users\\ann\\hero.png", "../../export/hero.png", "Sprite-0001.png", undefined])
      assert.equal(warningsOf(await load({ frames: inRow(["a"]), meta: { image } })), "", image);
    await assert.rejects(load({ frames: inRow(["a"]), meta: { image: "a/b.png" } }, "", {}), /a\/b.png is missing/);
  });

  it("has a warning if its image is of another size than was exported", async () => {
    const json = { frames: inRow(["a"]), meta: { image: "hero.png", size: { w: 64, h: 16 } } };
    assert.match(warningsOf(await load(json)), /for an image of 64 by 16, but .* is 128 by 32/);
  });
});

describe("A TexturePacker sheet", () => {
  const names = ["hero/stand_10.png", "hero/stand_2.png", "hero/rise/0001.png", "hero/stand_1.png", "hero/swing.png"];
  const expected = { stand: [3, 1, 0], rise: [2], swing: [4] };

  it("has an animation for each name, in the order of its numbers", async () => {
    assert.deepEqual(await shown(sheet(names)), expected);
    assert.deepEqual((await shown(sheet(names), "animations: { sink: hero/stand }")).sink, expected.stand);
  });

  it("is read as it is exported for Phaser and for PixiJS", async () => {
    assert.deepEqual(await shown({ textures: [{ image: "hero.png", frames: inRow(names) }] }), expected);
    const json = sheet(["a.png", "b.png"], undefined, { animations: { stand: ["b.png", "a.png"] } });
    assert.deepEqual(await shown(json), { stand: [1, 0] });
  });

  it("has a name found however its accents are written", async () => {
    const json = sheet(["a1.png", "épée1.png".normalize("NFD")]);
    assert.deepEqual(await shown(json, "animations: { swing: épée }"), { swing: [1] });
  });

  it("has a warning if no name is a state's", async () => {
    assert.match(warningsOf(await load(sheet(["hop1.png", "skip1.png"]))), /No tag of the sheet/);
  });
});

describe("An image", () => {
  const withImage = (image, look = "") => loadGame(gameWithArt("g", { "h.png": image }, `{ sheet: h.png, ${look} }`));

  it("that is cut short or has a wrong byte is an error", async () => {
    const changed = Buffer.from(HERO);
    changed[50] ^= 1;
    const gif = Buffer.from("47494638396101000100800000000000ffffff2c00000000010001000002024401003b", "hex");
    await withImage(gif);
    for (const image of [HERO.subarray(0, 33), HERO.subarray(0, -20), changed, gif.subarray(0, -3)])
      await assert.rejects(withImage(image), /h.png is damaged or cut short/);
  });

  it("that its grid does not fill has a warning", async () => {
    const warning = async (grid) => warningsOf(await withImage(HERO, `grid: { ${grid} }`));
    assert.match(await warning("width: 24, height: 16"), /128 by 32, which frames of 24 by 16 do not fill/);
    assert.match(await warning("width: 16, height: 20"), /do not fill/);
    assert.equal(await warning("width: 14, height: 14, margin: 1, spacing: 2"), "");
    assert.equal(await warning("width: 15, height: 15, spacing: 1"), "");
  });

  it("that a tileset lacks has a warning", async () => {
    const warning = async (set) => {
      const tilesets = [{ firstgid: 1, name: "set", tilewidth: 16, tileheight: 16, ...set }];
      return warningsOf(await loadGame(gameWithArt("g", { "map.tmj": mapWith([tileLayer([1])], { tilesets }) })));
    };
    assert.match(await warning({}), /"set" has no image file/);
    assert.match(await warning({ tiles: [{ id: 1, image: "tiles.png" }] }), /"set" has no image for tile 0/);
    assert.equal(await warning({ properties: [{ name: "placeholder", value: true }] }), "");
    assert.equal(await warning({ image: "../../Downloads/pack/tiles.png" }), "");
  });
});
