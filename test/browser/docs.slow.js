import assert from "node:assert/strict";
import { join } from "node:path";
import { useChromium } from "../support/browser.js";
import { write } from "../support/files.js";
import { seated } from "../support/page.js";
import { useHost } from "../support/page-host.js";
import { tickstateIn } from "../support/processes.js";
import { followSamples } from "../support/samples.js";

/** The folder of a game as a reader has it, on coming to the sample of the file `before`, or else to the page's end. */
async function gameOf(page, game, before) {
  const folder = write({});
  for (const { name, commands } of followSamples(page, folder)) {
    if (before && name === before) break;
    for (const args of commands) if (args[0] === "init") assert.equal((await tickstateIn(folder, ...args)).code, 0);
  }
  return join(folder, game);
}

const RECIPES = "docs/recipes.md";

describe("The games of the tutorial and the recipes, in Chromium", () => {
  const open = useChromium();
  const host = useHost();
  const play = async (folder) => {
    const { url, step } = await host(folder);
    return Object.assign(await seated(await open(url)), { step });
  };
  const passes = (page, x) => page.waitForFunction((goal) => window.tickstate.game.me.x > goal, x);
  /** Fires, and goes right over the block as far as `x`. The page presses its own keys, so that load cannot make it late. */
  const fightUpTo = (page, x) =>
    page.evaluate((goal) => {
      const hold = (code, isDown) => dispatchEvent(new KeyboardEvent(isDown ? "keydown" : "keyup", { code }));
      let turn = 0;
      hold("KeyJ", true);
      setInterval(() => {
        const { x } = window.tickstate.game.predicted;
        hold("KeyD", x < goal);
        hold("Space", x === 500 && turn++ % 2 === 0);
      }, 50);
    }, x);
  /** Jumps whenever it can, until the returned call is made. */
  async function keepJumping(page) {
    const timer = await page.evaluate(() => {
      let type;
      const toggle = () =>
        dispatchEvent(new KeyboardEvent((type = type === "keydown" ? "keyup" : "keydown"), { code: "Space" }));
      return setInterval(toggle, 50);
    });
    return () => page.evaluate((id) => (clearInterval(id), dispatchEvent(new Event("blur"))), timer);
  }

  it("announces the tutorial's hunt once, and lets it be won", async () => {
    const page = await play(await gameOf("docs/tutorial.md", "dungeon"));
    await page.click("#commands button");
    await page.shows("#banner", "Hunt");
    await page.hides("#banner");
    await page.shows("#match", /Hunt 0:(?!0[0-2])\d\d\s*Seconds left [1-5]\d/);
    assert.ok(await page.isHidden("#commands form"));

    await fightUpTo(page, 900);
    await page.shows("#match", "Wins 1");
  });

  it("pays for the coin, and scores a kill", async () => {
    const page = await play(await gameOf(RECIPES, "keep", "keep/accounts.mjs"));
    await fightUpTo(page, 560);
    await page.shows("#secrets", "Gold 5");
    await page.shows("#roster", "Kills 1");
  });

  it("tells a player with no account to sign in", async () => {
    const page = await open((await host(await gameOf(RECIPES, "keep"))).url);
    await page.shows("#status", "Sign in first.");
  });

  it("draws the door as one, which cannot be jumped, and which the lever opens", async () => {
    const page = await play(await gameOf(RECIPES, "gate"));
    const shapes = await page.evaluate(() => window.tickstate.game.kinds.map(({ look }) => look.shape));
    assert.deepEqual(shapes.slice(-2), ["door", "lever"]);
    const stopJumping = await keepJumping(page);
    await page.keyboard.down("KeyD");
    // The second jump starts from the platform.
    await page.waitForFunction(() => window.entered.filter((state) => state === "jump").length > 4);
    assert.ok((await page.evaluate(() => window.tickstate.game.me.x)) < 304);
    await stopJumping();
    await page.keyboard.up("KeyD");
    await page.keyboard.down("KeyA");
    await page.waitForFunction(() => window.tickstate.game.entities.get("door-0").states[0] === "open");
    await page.keyboard.up("KeyA");
    await page.keyboard.down("KeyD");
    await passes(page, 400);
  });
});
