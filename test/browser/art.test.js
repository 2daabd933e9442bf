import assert from "node:assert/strict";
import { aseprite, COLORS, gameWithArt, mapWith, png, tileLayer } from "../support/editors/art.js";
import { useChromium } from "../support/browser.js";
import { ROOT, write } from "../support/files.js";
import { useHost } from "../support/page-host.js";
import { listening, serveHere, start, TOKEN } from "../support/processes.js";

const [H, V, D] = [0x80000000, 0x40000000, 0x20000000];
const WIDTH = 640;
const HEIGHT = 480;

const letterOf = (pixel) => Object.keys(COLORS).find((letter) => String(COLORS[letter]) === String(pixel)) ?? "?";

/** Draws one frame at a scale of 1, with `corner` of the world at the canvas's, and gives the pixels at `points`. */
function pixels(page, points, { entities = [], now = 0, corner = [0, 0] } = {}) {
  const camera = { x: corner[0] + WIDTH / 2, y: corner[1] + HEIGHT / 2, scale: 1 };
  const usual = { id: "it", name: "it", kind: "player", team: "heroes", x: 100, y: 100, facing: 1, hp: 10, maxHp: 10 };
  const scene = { entities: entities.map((entity) => ({ ...usual, ...entity })), shots: [] };
  return page.evaluate(
    ({ scene, now, camera, points }) => {
      const { stage } = window.tickstate;
      stage.draw(scene, now, camera);
      const { data, width } = stage.screen.context.getImageData(0, 0, 640, 480);
      return points.map(([x, y]) => [...data.slice((y * width + x) * 4, (y * width + x + 1) * 4)]);
    },
    { scene, now, camera, points: points.map(([x, y]) => [x - corner[0], y - corner[1]]) },
  );
}

/** The colour in the middle of each square of 8 pixels, row by row. */
async function squares(page, left, top, columns, rows, options) {
  const points = Array.from({ length: columns * rows }, (_, index) => [
    left + (index % columns) * 8 + 4,
    top + Math.floor(index / columns) * 8 + 4,
  ]);
  const letters = (await pixels(page, points, options)).map(letterOf).join("");
  return letters.match(new RegExp(`.{${columns}}`, "g")).join(" ");
}

const inStates = (seconds, ...names) => ({ states: names.map((name) => ({ name, seconds })) });

const TMX = `<map orientation="orthogonal" width="16" height="10" tilewidth="16" tileheight="16" infinite="1" backgroundcolor="#000000">
 <tileset firstgid="1" source="sets/spaced.tsx"/>
 <group><imagelayer offsetx="-16" offsety="0"><image source="tiles.png"/></imagelayer></group>
 <layer name="ground"><properties><property name="solid" type="bool" value="true"/></properties>
  <data encoding="csv"><chunk x="-2" y="0" width="2" height="1">1,2</chunk><chunk x="4" y="9" width="1" height="1">1</chunk></data>
 </layer>
 <imagelayer visible="0"><image source="tiles.png"/></imagelayer>
 <objectgroup><object id="1" type="player" x="72" y="144"><point/></object></objectgroup>
</map>`;
const TSX = `<tileset name="spaced" tilewidth="16" tileheight="16" margin="8" spacing="8">
 <image source="spaced.png" trans="ff00ff"/>
</tileset>`;

const GAMES = {
  tiles: {
    "tall.png": png(["RR", "GG", "BB", "YY"]),
    "map.tmj": mapWith(
      [
        tileLayer([1, 1 + H, 1 + V, 1 + D, 1 + D + H, 1 + D + V, 1 + D + H + V]),
        tileLayer([2, 2, 2], { offsety: 16 }),
        tileLayer([3], { offsety: 16, visible: false }),
        {
          type: "group",
          offsetx: 16,
          offsety: 8,
          tintcolor: "#ffff00",
          layers: [tileLayer([2], { offsety: 8, tintcolor: "#00ffff" })],
        },
        { type: "group", opacity: 0.5, layers: [tileLayer([2], { offsety: 32, opacity: 0.5 })] },
        tileLayer([10, 0, 10 + D], { y: 4 }),
        tileLayer([20], { y: 6 }),
        {
          type: "objectgroup",
          objects: [
            { id: 3, gid: 1, x: 160, y: 64, width: 32, height: 32, rotation: 90 },
            { id: 4, gid: 2, x: 192, y: 80, visible: false },
            { id: 5, gid: 2, x: 192, y: 96, type: "player" },
          ],
        },
        { type: "imagelayer", image: "tiles.png", offsety: 160, repeatx: true, parallaxx: 0.5 },
        tileLayer([3], { offsetx: 92, offsety: 84, properties: [{ name: "foreground", value: true }] }),
      ],
      {
        parallaxoriginx: WIDTH / 2,
        tilesets: [
          { firstgid: 1, image: "tiles.png", tilewidth: 16, tileheight: 16 },
          { firstgid: 10, tileoffset: { x: 8, y: 0 }, tiles: [{ id: 0, image: "tall.png" }] },
          {
            ...{ firstgid: 20, image: "tiles.png", tilewidth: 16, tileheight: 16 },
            tiles: [
              {
                id: 0,
                animation: [
                  { tileid: 1, duration: 100 },
                  { tileid: 2, duration: 300 },
                ],
              },
            ],
          },
        ],
      },
    ),
  },
  xml: { "map.tmj": TMX, "sets/spaced.tsx": TSX, "sets/spaced.png": png(["WWWWWW", "WRRWGM", "WRRWGG"]) },
};

describe("Art, in Chromium", () => {
  const open = useChromium();
  const host = useHost();

  async function play(url, viewport = { width: WIDTH, height: HEIGHT }) {
    const page = await open(url, { viewport });
    await page.waitForFunction(() => window.tickstate?.stage.art.isReady);
    // The stage is then the whole window.
    await page.evaluate(() => (document.querySelector("#controls").style.display = "none"));
    return page;
  }

  /** With the page's own frames stopped, so that a test alone says what time it is. */
  async function still(folder, options) {
    const page = await play((await host(folder, options)).url);
    await page.evaluate(() => new Promise((done) => (window.requestAnimationFrame = () => done())));
    return page;
  }

  it("draws a map's layers as Tiled does", async () => {
    const page = await still(gameWithArt("tiles", GAMES.tiles));
    assert.equal(await squares(page, 0, 96, 1, 1, { now: 1e6 + 50 }), "W", "an animation");
    assert.equal(await squares(page, 0, 96, 1, 1, { now: 1e6 + 350 }), "C");
    assert.equal(await squares(page, 0, 0, 14, 2), "RGGRBYRBBRGYYG BYYBRGGYYGRBBR", "flips");
    assert.equal(await squares(page, 0, 16, 6, 1), "WWGGWW", "order, visibility, offsets and tints");
    const [[grey]] = await pixels(page, [[4, 36]]);
    assert.ok(Math.abs(grey - 64) <= 1, `a quarter of white is ${grey}`);
    assert.equal(await squares(page, 0, 48, 9, 4), "KRRKKKKKK KGGKKKKKK KBBKKRGBY KYYKKRGBY", "tall tiles, offset");
    assert.equal(await squares(page, 160, 64, 5, 4), "BBRRK BBRRK YYGGK YYGGK", "objects, but not spawns");
    assert.equal(await squares(page, 0, 160, 8, 1), "RGWWCCRG", "a repeat");
    assert.equal(await squares(page, 32, 160, 8, 1, { corner: [32, 0] }), "WWCCRGWW", "parallax");
    assert.equal(await squares(page, 96, 84, 1, 1, { entities: [inStates(0, "stand")] }), "C", "a foreground");
  });

  it("draws an infinite XML map with a spaced tileset and a transparent colour, in each copy", async () => {
    const npcs = "npcs: { it: { machine: hero.yaml } }\nspawns: [{ kind: it, x: 72, y: 144 }]\n";
    const page = await still(gameWithArt("xml", GAMES.xml, undefined, npcs), { npcs: 200 });
    const { columns, copies } = await page.evaluate(() => window.tickstate.game.map);
    assert.ok(copies > 1);
    for (const left of [0, (copies - 1) * columns * 16])
      assert.equal(await squares(page, left, 0, 9, 2, { corner: [left, 0] }), "RRGGWWCCK RRGGWWCCK");
  });

  it("shows each state's animation, a parent's, or else idle or walk", async () => {
    const tags = ["idle", "walk", "air", "swing"].map((name, from) => ({ name, from, to: from + Number(from === 3) }));
    const trimmed = { frame: { x: 80, y: 0, w: 8, h: 8 }, spriteSourceSize: { x: 8, y: 8 } };
    const json = aseprite(6, [...tags, { name: "dead", from: 4, to: 5 }], (frames) => [
      ...frames.slice(0, 3),
      { ...frames[3], duration: 300 },
      frames[4],
      { ...frames[5], ...trimmed },
    ]);
    const files = { "hero.png": png(["RWGGBBYYCCMM", "RWGGBBYYCCMM"]), "hero.json": json };
    const page = await still(gameWithArt("sheet", files, "{ sheet: hero.json }"));
    let now = 1e6;
    const show = (entity) => squares(page, 92, 84, 2, 2, { entities: [entity], now: (now += 1000) });
    assert.equal(await show(inStates(0, "stand", "free")), "RW RW");
    assert.equal(await show({ ...inStates(0, "stand", "free"), facing: -1 }), "WR WR");
    assert.equal(await show({ ...inStates(0, "stand", "free"), x: 101 }), "GG GG");
    assert.equal(await show(inStates(0, "sink", "free")), "BB BB");
    assert.equal(await show(inStates(0.25, "sink", "swing")), "YY YY");
    assert.equal(await show(inStates(0.35, "sink", "swing")), "CC CC");
    assert.equal(await show(inStates(0.45, "sink", "swing")), "YY YY");
    assert.equal(await show(inStates(9.05, "dead")), "KK KM");
  });

  it("draws a frame upright that was packed on its side", async () => {
    const frames = { "stand.png": { frame: { x: 0, y: 0, w: 16, h: 24 }, rotated: true } };
    const files = { "hero.png": png(["CBR", "MYG"]), "hero.json": JSON.stringify({ frames, meta: {} }) };
    const page = await still(gameWithArt("rotated", files, "{ sheet: hero.json }"));
    assert.equal(await squares(page, 92, 76, 2, 3, { entities: [inStates(0, "stand", "free")] }), "RG BY CM");
  });

  it("picks a grid's frames by heading when seen from above", async () => {
    const animations = "{ idle_down: 1, idle_up: 2, idle_right: 0 }";
    const look = `{ sheet: hero.png, grid: { width: 8, height: 4 }, scale: 2, animations: ${animations} }`;
    const page = await still(gameWithArt("above", { "hero.png": png(["RWGGBB"], 4) }, look, "world: top\n"));
    const shown = [];
    for (const heading of [0, 80, 190, 270])
      shown.push(await squares(page, 92, 92, 2, 1, { entities: [{ ...inStates(0, "stand"), heading }] }));
    assert.deepEqual(shown, ["RW", "GG", "WR", "BB"]);
  });

  it("shows health, a hit and a name over a head, and states only to an admin", async () => {
    const page = await still(gameWithArt("hits", { "hero.png": png(["B"], 16) }, "{ sheet: hero.png }"));
    const it = inStates(0, "stand");
    const above = Array.from({ length: 80 * 24 }, (_, index) => [60 + (index % 80), 18 + Math.floor(index / 80)]);
    const ink = async (entity) =>
      (await pixels(page, above, { entities: [entity] })).filter((pixel) => letterOf(pixel) !== "K").length;
    assert.equal(await ink(it), 0);
    assert.ok((await ink({ ...it, name: "<b>Ada</b>" })) > 100);

    const points = [
      [100, 92],
      [88, 46],
      [112, 46],
    ];
    const at = (now, hp) => pixels(page, points, { entities: [{ ...it, hp }], now });
    const [green, red] = [
      [123, 211, 137, 255],
      [255, 107, 122, 255],
    ];
    assert.deepEqual(await at(1e6, 10), [COLORS.B, green, green]);
    assert.deepEqual((await at(1e6 + 16, 3)).slice(0, 2), [[204, 204, 255, 255], red]);
    const [body, , end] = await at(1e6 + 2000, 3);
    assert.deepEqual([body, end[0] < 20], [COLORS.B, true]);

    await page.evaluate(() => window.tickstate.stage.onSelect(() => {}));
    assert.ok((await ink({ ...it, id: "other", name: "other" })) > 50);
  });

  /** What one frame writes over heads: each text, with its height in the world. */
  const written = (page, entities) =>
    page
      .evaluate(() => {
        window.texts = [];
        window.tickstate.stage.labels.write = (color, size, text, x, y, lift) => window.texts.push([text, y - lift]);
      })
      .then(() => pixels(page, [], { entities }))
      .then(() => page.evaluate(() => window.texts));

  for (const [settings, expected] of [
    ["", []],
    ["showStates: true\n", ["sink"]],
  ]) {
    it(`shows a player ${settings ? "only NPCs' states with showStates" : "no states in a game with no art"}`, async () => {
      const npcs = "npcs: { imp: { machine: hero.yaml } }\n";
      const page = await still(
        gameWithArt(
          "plain",
          { "map.tmj": mapWith([], { tilesets: [], backgroundcolor: undefined }) },
          undefined,
          npcs + settings,
        ),
      );
      const imp = { ...inStates(0, "sink"), id: "imp-0", name: "imp-0", kind: "imp" };
      const texts = await written(page, [inStates(0, "stand"), imp]);
      assert.deepEqual(
        texts.map(([text]) => text),
        expected,
      );
    });
  }

  it("shows the states of parts, and not the region of a machine that has none of its own", async () => {
    const settings = "npcs: { imp: { machine: hero.yaml } }\nshowStates: true\n";
    const page = await still(gameWithArt("parts", {}, undefined, settings));
    const over = async (...states) => {
      const imp = { ...inStates(0, ...states), id: "imp-0", name: "imp-0", kind: "imp" };
      return (await written(page, [inStates(0, "stand"), imp])).map(([text]) => text);
    };
    assert.deepEqual(await over("sink", "ill"), ["sink + ill"]);
    assert.deepEqual(await over("imp itself", "ill"), ["ill"]);
  });

  it("leaves out an NPC's states where they would lie mostly over another's, unless it is selected", async () => {
    const settings = "npcs: { imp: { machine: hero.yaml } }\nshowStates: true\n";
    const page = await still(gameWithArt("crowd", {}, undefined, settings));
    const imp = (id, ref, x, y) => ({ ...inStates(0, id), id, name: id, ref, kind: "imp", x, y });
    const crowd = [
      imp("under", 2, 104, 102),
      imp("first", 1, 100, 100),
      imp("beside", 3, 126, 100),
      imp("below", 4, 100, 112),
    ];
    const texts = async () => (await written(page, crowd)).map(([text]) => text);
    assert.deepEqual(await texts(), ["first", "beside", "below"]);
    await page.evaluate(() => (window.tickstate.stage.selected = "under"));
    assert.deepEqual(await texts(), ["first", "under", "beside", "below"]);
  });

  it("repeats a pose's looping effect on the side that is faced, and ends one that plays once", async () => {
    const page = await still(gameWithArt("effects", {}, undefined, "  shape: flag\n"));
    const points = Array.from({ length: 1200 }, (_, index) => [122 + (index % 40), 70 + Math.floor(index / 40)]);
    const beside = async (state, seconds, facing = 1) =>
      String(await pixels(page, points, { entities: [{ ...inStates(seconds, state), facing }] }));
    const bare = await beside("none", 0);
    assert.notEqual(await beside("work", 0.1), bare);
    assert.notEqual(await beside("work", 0.15), await beside("work", 0.1));
    assert.equal(await beside("work", 2.1), await beside("work", 0.1));
    assert.equal(await beside("work", 0.1, -1), bare);
    assert.notEqual(await beside("attack", 0.2), bare);
    assert.equal(await beside("attack", 0.4), bare);
  });

  it("stacks the names of players who bunch, and leaves out those of a crowd", async () => {
    const page = await still(gameWithArt("bunch"));
    const at = (...xs) =>
      xs.map((x, index) => ({ ...inStates(0, "stand"), id: `p${index}`, ref: index, name: `Player ${index}`, x }));
    const heights = async (entities) => (await written(page, entities)).map(([, y]) => y);
    assert.deepEqual(await heights(at(100, 110, 300, 90)), [40, 27, 40, 14]);
    assert.deepEqual(await written(page, at(100, 110).reverse()), await written(page, at(100, 110)));
    assert.equal((await heights(at(...Array(30).fill(100)))).length, 6);
  });

  it("shows enough round the player on any screen, and no more than the server sends", async () => {
    const { url } = await host(gameWithArt("wide", { "map.tmj": mapWith([tileLayer([1])], { width: 400 }) }));
    const page = await play(url);
    for (const [width, height] of [
      [320, 568],
      [568, 320],
      [320, 900],
      [2560, 900],
    ]) {
      await page.setViewportSize({ width, height });
      const { left, right, top, bottom } = await page.evaluate(() => {
        const { stage, game } = window.tickstate;
        stage.draw(game.scene(), performance.now());
        const [{ view }, { x, y }] = [stage.screen, game.me];
        return { left: x - view.left, right: view.right - x, top: y - view.top, bottom: view.bottom - y };
      });
      const shown = `${width} by ${height} shows ${[left, right, top, bottom]}`;
      assert.ok(left + right >= (height > 800 ? 400 : 639) && top + bottom >= 470, shown);
      assert.ok(Math.max(left, right) <= 800 && Math.max(top, bottom) <= 700, shown);
    }
  });

  const hasColor = (page, color) =>
    page.waitForFunction(
      (wanted) => {
        const canvas = document.querySelector("canvas");
        if (!canvas?.width) return false;
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return new Uint32Array(data.buffer).includes(new Uint32Array(new Uint8Array(wanted).buffer)[0]);
      },
      color,
      { polling: 100 },
    );

  it("takes a changed image under --watch", async () => {
    const folder = gameWithArt("watched");
    const page = await play((await serveHere([folder, "--watch"])).url);
    await hasColor(page, COLORS.R);
    write({ "tiles.png": png(["MM", "MM"]) }, folder);
    await hasColor(page, COLORS.M);
  });

  it("draws a game that is mounted under a path and another name, for a player and for an admin", async () => {
    const folder = gameWithArt("my gäme", { "hero.png": png(["M"], 16) }, "{ sheet: hero.png }");
    const script = `import { Server } from "@colyseus/core";
      import { WebSocketTransport } from "@colyseus/ws-transport";
      import { mountGame } from "tickstate/game";
      const server = new Server({ transport: new WebSocketTransport(), greet: false });
      await mountGame(server, ${JSON.stringify(folder)}, { name: "keep", path: "/play/keep" });
      await server.listen(0, "127.0.0.1");
      console.log("http://127.0.0.1:" + server.transport.server.address().port + "/");`;
    const { url } = await listening(start(process.execPath, ["--input-type=module", "-e", script], { cwd: ROOT }));
    const page = await play(`${url}/play/keep/`);
    await hasColor(page, COLORS.M);
    const room = await page.evaluate(() => window.tickstate.game.room.roomId);
    await hasColor(await open(`${url}/inspector/?room=${room}#token=${TOKEN}`), COLORS.M);
  });
});
