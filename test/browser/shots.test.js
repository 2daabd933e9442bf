import assert from "node:assert/strict";
import { flightsIn, GUN, RANGE, shotRange } from "../client/shot-range.js";
import { COLORS, png } from "../support/editors/art.js";
import { useChromium } from "../support/browser.js";
import { useHost } from "../support/page-host.js";
import { seated } from "../support/page.js";
import { startProxy } from "../support/proxy.js";
import { smallFolder } from "../support/games/small-game.js";

/** Each is 16 by 8, and its art, if any, 32 by 32: a red nose and a blue tail on top, and green below. */
function launchers(world) {
  const flyer = { width: 16, height: 8, gravity: 0, machine: { states: { flying: {} } } };
  const arrow = { ...flyer, gravity: undefined, look: { sheet: "arrow.png", grid: { width: 32, height: 32 } } };
  const fire = (kind, angle) => ({ shoot: { kind, angle, speed: 300 } });
  const transitions = [{ on: "fire", do: [fire("arrow", 300), fire("bolt", 225)] }];
  return smallFolder({
    world,
    rows: [...Array(12).fill(".".repeat(20)), "#".repeat(20)],
    buttons: { fire: ["KeyJ"] },
    player: { machine: { triggers: ["fire"], states: { ready: { transitions } } } },
    npcs: { arrow, bolt: { ...flyer, color: "#ff0000" }, rock: { ...flyer, height: 32, shape: "potion" } },
    spawns: [{ kind: "player", x: 320, y: 384 }],
    files: { "arrow.png": png(["BBRR", "BBRR", "GGGG", "GGGG"]) },
  });
}

/** Draws a projectile with its middle at 200, 200, and gives the pixels at these offsets from there. */
function pixelsOf(page, kind, heading, offsets) {
  return page.evaluate(
    ({ kind, heading, offsets }) => {
      const { stage, game } = window.tickstate;
      const y = 200 + game.kinds.find(({ name }) => name === kind).height / 2;
      const states = [{ name: "flying", seconds: 0 }];
      const sprite = { id: "it", name: "it", kind, x: 200, y, facing: 1, hp: 0, maxHp: 0, states };
      stage.draw({ entities: [{ ...sprite, projectile: true, heading }], shots: [] }, 0, { x: 320, y: 240, scale: 1 });
      const { screen } = stage;
      return offsets.map(([x, y]) => `${screen.context.getImageData(screen.x(200 + x), screen.y(200 + y), 1, 1).data}`);
    },
    { kind, heading, offsets },
  );
}

describe("Shots, in Chromium", () => {
  const open = useChromium();
  const host = useHost();

  /** Keeps the scene after each frame that is sent. */
  const recordScenes = (page) =>
    page.evaluate(() => {
      const { game } = window.tickstate;
      const send = game.send.bind(game);
      window.scenes = [];
      game.send = (controls) => {
        send(controls);
        window.scenes.push({ ...game.scene(), isPress: controls.fire });
      };
    });

  /** Keeps the page's own scenes too. A shot is at its end in just one scene, whoever asks for that. */
  const recordDrawnScenes = (page) =>
    page.evaluate(() => {
      const { game } = window.tickstate;
      const scene = game.scene.bind(game);
      // `recordScenes` gives no time, and keeps its own.
      game.scene = (now) => {
        const drawn = scene(now);
        if (now !== undefined) window.scenes.push(drawn);
        return drawn;
      };
    });

  it("draws an own shot from the frame of the press to its range, at 150 ms each way", async () => {
    const proxy = await startProxy((await host(shotRange({ aim: false }))).port, { delay: 150 });
    const page = await seated(await open(proxy.url));
    await recordScenes(page);
    await recordDrawnScenes(page);
    await page.keyboard.press("KeyJ");
    await page.waitForFunction(() => window.scenes.some(({ shots }) => shots[0]) && !window.scenes.at(-1).shots[0]);
    const scenes = await page.evaluate(() => window.scenes);
    const [flight, ...others] = flightsIn(scenes);
    assert.deepEqual([flight[0].frame, others], [scenes.findIndex(({ isPress }) => isPress), []]);
    assert.ok(flight[0].x < GUN.x + 20 && flight.at(-1).x === GUN.x + RANGE, `${flight.map(({ x }) => x)}`);
    proxy.cut();
  });

  for (const world of ["side", "top"]) {
    it(`turns a projectile to its heading, in a ${world} world`, async () => {
      const page = await seated(await open((await host(launchers(world))).url));
      await page.waitForFunction(() => window.tickstate.stage.art.isReady);
      await recordScenes(page);
      await page.keyboard.press("KeyJ");
      await page.waitForFunction(() => window.scenes.filter(({ entities }) => entities.length === 3).length > 30);
      const sprites = await page.evaluate(() => window.scenes.flatMap(({ entities }) => entities));
      const headings = (kind) => sprites.filter((one) => one.kind === kind && one.projectile).map((one) => one.heading);
      assert.deepEqual([...new Set(headings("bolt"))], [225]);
      // From the side it falls in an arc, and stays pointing into the floor.
      const last = headings("arrow").at(-1);
      assert.ok(world === "top" ? last === 300 : last > 30 && last < 90, `${headings("arrow")}`);

      const corners = [-12, 12].flatMap((y) => [-12, 12].map((x) => [x, y]));
      const letterOf = (pixel) => Object.keys(COLORS).find((letter) => `${COLORS[letter]}` === pixel) ?? "?";
      const art = async (heading) => (await pixelsOf(page, "arrow", heading, corners)).map(letterOf).join("");
      assert.deepEqual(
        [await art(0), await art(90), await art(180)],
        ["BRGG", "GBGR", world === "top" ? "GGRB" : "RBGG"],
      );

      const isRed = async (heading) =>
        (
          await pixelsOf(page, "bolt", heading, [
            [6, 0],
            [0, 6],
          ])
        ).map((pixel) => letterOf(pixel) === "R");
      assert.deepEqual(
        [await isRed(0), await isRed(90)],
        [
          [true, false],
          [false, true],
        ],
      );

      // A shape that is turned a quarter has the same colours a quarter further round.
      const upright = await pixelsOf(page, "rock", 0, [[0, 10]]);
      assert.deepEqual(await pixelsOf(page, "rock", 90, [[-10, 0]]), upright);
      assert.notDeepEqual(await pixelsOf(page, "rock", 90, [[0, 10]]), upright);
    });
  }
});
