import assert from "node:assert/strict";
import { loadGame } from "tickstate/content";
import { useChromium } from "../support/browser.js";
import { gameWith } from "../support/files.js";
import { seated } from "../support/page.js";
import { useHost } from "../support/page-host.js";
import { CLI, listening, start, stopAll, TOKEN } from "../support/processes.js";
import { record } from "../support/recordings.js";
import { smallFolder } from "../support/games/small-game.js";

/** 640 by 352, with a floor at 320, and a wall from 288, 224 to 320, 320. */
const ROWS = Array.from({ length: 11 }, (_, row) =>
  row === 10 ? "#".repeat(20) : row >= 7 ? ".........#.........." : ".".repeat(20),
);
const SIZE = { width: 24, height: 24 };

/** The guard stands at 200, 320 and faces the wall. It creeps towards a point, which from above is behind that wall. */
function folderOf(world) {
  const goal = { x: world === "top" ? 420 : 260, y: 320, speed: 1 };
  const guard = { params: { hasTarget: false }, enter: [{ moveTo: goal }], update: [{ turnTo: 0 }] };
  const rogue = { triggers: ["hide"], transitions: [{ on: "hide", do: [{ showTo: "allies" }] }] };
  const game = {
    world,
    rows: ROWS,
    commands: ["hide"],
    player: { machine: rogue, ...SIZE },
    npcs: { guard: { machine: guard, ...SIZE, range: 200, fieldOfView: 120 } },
    spawns: [
      { kind: "player", x: 100, y: 320 },
      { kind: "guard", x: 200, y: 320 },
    ],
  };
  return gameWith(smallFolder(game), {}, `watch-${world}`);
}

/** The red, green and blue that the stage has at a point of the world. */
const colorAt = (page, x, y) =>
  page.evaluate(
    async ([x, y]) => {
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
      const { screen } = window.tickstate.stage ?? window.tickstate.view.stage;
      return [...screen.context.getImageData(screen.x(x), screen.y(y), 1, 1).data.slice(0, 3)];
    },
    [x, y],
  );

/** Compares points of one height, which without a cone have the same colour. */
async function checkCone(page, world) {
  const redAt = async (x, y) => (await colorAt(page, x, y))[0];
  const [behind, inside, beyond] = [await redAt(150, 208), await redAt(275, 208), await redAt(430, 208)];
  assert.ok(inside > behind + 15 && inside > beyond + 15, `${behind}, ${inside}, ${beyond}`);
  assert.ok((await redAt(340, 272)) < (await redAt(275, 272)) - 15, "the wall does not cut the cone");
  await page.waitForFunction(() => (window.tickstate.stage ?? window.tickstate.view.stage).intents.inspected?.way);
  const [red, , blue] = await colorAt(page, world === "top" ? 420 + 7 : 260 + 7, 308);
  assert.ok(blue > 150 && blue > red, "the way has no end");
}

describe("Perception, in Chromium", () => {
  const open = useChromium();
  const host = useHost();
  afterEach(stopAll);

  for (const world of ["top", "side"]) {
    it(`draws a cone and a way for an admin, and a hidden player faintly, with world: ${world}`, async () => {
      const { url } = await host(folderOf(world));
      const page = await seated(await open(`${url}/#token=${TOKEN}`));
      await page.waitForFunction(() => window.tickstate.stage.positionOf("guard-0"));
      await page.evaluate(() => window.tickstate.inspector.select("guard-0"));
      await page.shows("#entity-name", "guard-0");
      const brightness = async () => (await colorAt(page, 100, 310)).reduce((sum, part) => sum + part);
      const seen = await brightness();
      await page.evaluate(() => window.tickstate.game.fire("hide"));
      await page.waitForFunction(() => window.tickstate.game.scene().entities.some(({ hidden }) => hidden));
      await checkCone(page, world);
      assert.ok((await brightness()) < 0.75 * seen);
    });
  }

  it("draws them in a recording", async () => {
    const file = await record(await loadGame(folderOf("top")), { ticks: 10 });
    const server = await listening(start(process.execPath, [CLI, "replay", file, "--serve", "--port=0"]));
    const page = await open(/http\S+/.exec(server.stdout)[0].replace("<TICKSTATE_ADMIN_TOKEN>", TOKEN));
    await page.shows("#timeline-status", "select an entity");
    await page.fill("#tick", "5");
    await page.press("#tick", "Enter");
    await page.shows("#clock", /^tick 5$/);
    await page.fill("#search", "guard-0");
    await page.click('#found [value="guard-0"]');
    await page.shows("#entity-name", "guard-0");
    await page.waitForFunction(() => window.tickstate?.view.stage?.positionOf("guard-0"));
    await checkCone(page, "top");
  });
});
