import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { loadGame } from "../../dist/src/content/index.js";
import { replay } from "../../dist/src/game/index.js";
import { Recorder } from "../../dist/src/game/recording/recorder.js";
import { World } from "../../dist/src/world/index.js";
import { MOMENTS_PER_TICK } from "../../dist/src/world/internal.js";
import { useChromium } from "../support/browser.js";
import { ROOT, write } from "../support/files.js";
import { useHost } from "../support/page-host.js";
import { TOKEN } from "../support/processes.js";
import { seeded } from "../support/generated/random.js";

const SKIRMISH = join(ROOT, "rooms/skirmish");
const TICKS = 900;

/** Six players, who run at the nearest enemy, shoot roughly at it, dash, and see the others a few ticks late. */
async function recordSkirmish(file) {
  const game = await loadGame(SKIRMISH);
  const random = seeded(1);
  const world = new World(game, { seed: 1 });
  const recorder = new Recorder(file, world, undefined, assert.ifError);
  const players = ["a", "b", "c", "d", "e", "f"];
  for (const player of players) {
    world.join(player, { seed: players.indexOf(player) });
    recorder.command({ op: "join", player, seed: players.indexOf(player) });
  }
  const frameOf = (player) => {
    const me = world.entity(player);
    const [{ dx, dy }] = players
      .map((other) => world.entity(other))
      .filter(({ team }) => team !== me.team)
      .map(({ x, y }) => ({ dx: x - me.x, dy: y - me.y }))
      .sort((a, b) => Math.hypot(a.dx, a.dy) - Math.hypot(b.dx, b.dy));
    const press = (button, share) => Number(random.chance(share)) << game.data.buttons.indexOf(button);
    return {
      moveX: Math.sign(dx),
      moveY: Math.sign(Math.round(dy + 300 * Math.sin(world.tick / 40 + me.ref))),
      buttons: press("fire", 0.5) | press("dash", 0.02),
      aim: (Math.round((Math.atan2(dy, dx) * 180) / Math.PI) + 355 + random.below(11)) % 360,
      moment: Math.max(0, world.tick * MOMENTS_PER_TICK - random.below(6 * MOMENTS_PER_TICK)),
    };
  };
  while (world.tick < TICKS) {
    const frames = players.map((player) => [player, frameOf(player)]);
    world.step(frames);
    recorder.tick(frames);
  }
  await recorder.close();
  return world;
}

/** `Playhead` as a script for a page, which has no files. */
async function bundleReplay() {
  const stub = write({ "fs.js": "export let readSync;" });
  const { outputFiles } = await build({
    entryPoints: [join(ROOT, "dist/src/game/replay/playhead.js")],
    alias: { "node:fs": join(stub, "fs.js") },
    bundle: true,
    globalName: "bundled",
    write: false,
  });
  return outputFiles[0].text;
}

describe("The skirmish, in Chromium", () => {
  const open = useChromium();
  const host = useHost();

  it("aims and fires with the mouse over the stage, and leaves the mouse to the page elsewhere", async () => {
    const page = await open(`${(await host(SKIRMISH, { seed: 1 })).url}/#token=${TOKEN}`);
    await page.click("#join button");
    await page.waitForFunction(() => window.tickstate?.stage.positionOf(window.tickstate.game.me.id));
    await page.evaluate(() => {
      const { game } = window.tickstate;
      Object.assign(window, { entered: [], shots: new Map(), menus: [] });
      game.onEffect(({ to }) => window.entered.push(to));
      game.room.onStateChange(({ shots }) => shots?.forEach(({ vx, vy }, id) => window.shots.set(id, { vx, vy })));
      addEventListener("contextmenu", (event) => window.menus.push(event), true);
    });
    const hints = await page.locator("#controls > span").allTextContents();
    assert.match(hints[0], /W.*A.*S.*D.*Move/);
    assert.deepEqual(hints.slice(1), ["MouseAim", "Left clickJFire", "SpaceRight clickDash"]);

    // Anything that these clicks fired would be predicted before the server confirms the aim below.
    for (const button of ["left", "right"]) {
      await page.click("#inspector", { button, position: { x: 4, y: 4 } });
      await page.click("#roster", { button, position: { x: 4, y: 4 } });
    }
    const me = await page.evaluate(() => window.tickstate.stage.positionOf(window.tickstate.game.me.id));
    const aimAt = async (dx, dy, degrees) => {
      await page.mouse.move(me.x + dx, me.y + dy);
      await page.waitForFunction((aim) => {
        const { room, me } = window.tickstate.game;
        return Math.abs(room.state.entities.get(me.id).aim - aim) <= 1;
      }, degrees);
    };
    const acts = () => page.evaluate(() => window.entered.filter((state) => /firing|dashing/.test(state)));
    await aimAt(-60, 60, 135);
    assert.deepEqual(await acts(), []);

    await aimAt(20, 150, 82);
    await page.mouse.down();
    await page.mouse.up();
    await page.waitForFunction(() => window.shots.size > 0);
    const [{ vx, vy }] = await page.evaluate(() => [...window.shots.values()]);
    assert.ok(Math.hypot(vx - 111, vy - 792) < 25, `The shot flies at ${vx}, ${vy}`);

    await page.mouse.click(me.x + 20, me.y + 150, { button: "right" });
    await page.waitForFunction(() => window.entered.includes("dashing"));
    const refused = await page.evaluate(() => window.menus.map((event) => event.defaultPrevented));
    assert.deepEqual(refused, [false, false, true]);
  });

  it("replays a recording with the same hashes as Node", async () => {
    const file = join(write({}), "skirmish.jsonl");
    const { params } = (await recordSkirmish(file)).match;
    assert.ok(params.round > 1 || params.redScore + params.blueScore >= 5, "Too few shots hit to prove anything");
    const inNode = replay(file);
    assert.deepEqual([inNode.ticks, inNode.complete, inNode.differsAt], [TICKS, true, undefined]);

    const page = await open("about:blank");
    await page.addScriptTag({ content: await bundleReplay() });
    const inChromium = (text) =>
      page.evaluate((lines) => {
        const head = window.bundled.Playhead.open({ at: {}, next: () => JSON.parse(lines.shift()) });
        while (lines.length > 0 && head.matches()) head.next();
        return [head.world.tick, head.matches()];
      }, text.trim().split("\n"));
    const text = readFileSync(file, "utf8");
    assert.deepEqual(await inChromium(text), [TICKS, true]);
    const damaged = text.replace(/("tick":40,.*"hash":)-?\d+/, (_, start) => `${start}0`);
    assert.deepEqual(await inChromium(damaged), [40, false]);
  });
});
