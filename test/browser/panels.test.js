import assert from "node:assert/strict";
import { useChromium } from "../support/browser.js";
import { marketFolder } from "../support/games/market.js";
import { phone, seated, shipped, smallTargets } from "../support/page.js";
import { useHost } from "../support/page-host.js";
import { play } from "../support/processes.js";
import { FLAT, tiledMap } from "../support/games/small-game.js";

/** Runs in the page. The points of a grid at which a tap is taken by something that draws nothing, or lands near the player. */
function blockedTaps() {
  const { game, stage } = window.tickstate;
  const me = stage.positionOf(game.me.id);
  const { width, height } = stage.screen.canvas.getBoundingClientRect();
  const blocked = new Set();
  for (let x = 2; x < width; x += 10) {
    for (let y = 2; y < height; y += 10) {
      const hit = document.elementFromPoint(x, y);
      const isNear = Math.hypot(x - me.x, y - me.y) < 30;
      if (hit.id !== "stage" && (isNear || !hit.closest("button, .panel, .stick, #board")))
        blocked.add(hit.id || hit.outerHTML);
    }
  }
  return [...blocked];
}

describe("The panels of a game with many commands, in Chromium", () => {
  const open = useChromium();
  const host = useHost();

  it("open by themselves for a dialogue, with what is said over the answers", async () => {
    const { url } = await host(shipped("realm"));
    const page = await seated(await open(url, phone(390, 780)));
    await page.evaluate(() => {
      const { game } = window.tickstate;
      const { x, y } = [...game.entities.values()].find(({ kind }) => kind === "elder");
      const send = game.send.bind(game);
      game.send = () => send({ go: true, pointerX: x, pointerY: y });
    });
    await page.shows(".panel[aria-label=answer] .prompt", "Welcome");
    assert.deepEqual(await page.evaluate(blockedTaps), []);
  });

  for (const size of [
    [390, 780],
    [780, 390],
  ]) {
    it(`leave the player and the taps free at ${size.join("×")}, and hint at what is out of sight`, async () => {
      const stage = "world: top\nmap: map.tmj\nspawns: [{ kind: player, x: 64, y: 96 }]";
      const { url } = await host(
        marketFolder((room) => room.replace("world: none", stage), { "map.tmj": tiledMap(FLAT) }),
      );
      await (await play(url, { name: "market" })).fire("say", { text: "Hello there." });
      const page = await seated(await open(url, phone(...size)));
      await page.shows("#tabs button", "Say");
      assert.equal(await page.locator(".panel:visible").count(), 0);
      const tabs = await page.locator("#tabs button:visible").all();
      assert.ok(tabs.length >= 5);
      for (const tab of tabs) {
        await tab.tap();
        const panel = page.locator(".panel:visible");
        const { y, height } = await panel.boundingBox();
        assert.ok(y >= 0 && y + height <= size[1]);
        assert.ok(await panel.evaluate((one) => one.scrollHeight <= one.clientHeight + 4 || one.matches(".more")));
        assert.deepEqual([await page.evaluate(blockedTaps), await smallTargets(page)], [[], []]);
      }
      await tabs.at(-1).tap();
      await page.hides(".panel:visible");
    });
  }
});
