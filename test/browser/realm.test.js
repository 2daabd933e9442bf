import assert from "node:assert/strict";
import { join } from "node:path";
import { useChromium } from "../support/browser.js";
import { gameWith, ROOT } from "../support/files.js";
import { seated, shipped } from "../support/page.js";
import { serve, stopAll } from "../support/processes.js";

describe("The realm, in Chromium", () => {
  const open = useChromium();
  after(stopAll);

  it("is played on a phone by a tap, with names over heads and the Elder's words above the replies", async () => {
    // The Elder is where the cards leave a gap, up and to the right of the one start.
    const place = (text) => {
      const map = JSON.parse(text);
      const objects = map.layers.at(-1).objects.filter(({ type }) => type !== "player" && type !== "merchant");
      Object.assign(objects[0], { x: 750, y: 420 });
      map.layers.at(-1).objects = [...objects, { id: 99, type: "player", x: 620, y: 540, point: true }];
      return JSON.stringify(map);
    };
    const { url } = await serve([gameWith(join(ROOT, "rooms/realm"), { "maps/town.tmj": place })]);
    const page = await open(url, { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true });
    await page.evaluate(() => {
      window.written = new Set();
      for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
        const draw = prototype.fillText;
        prototype.fillText = function (text, ...rest) {
          window.written.add(text);
          draw.call(this, text, ...rest);
        };
      }
    });
    await page.click("#join .primary");
    await page.shows("#secrets", "Walk up to the Elder");
    await page.waitForFunction(() => window.written.has("Elder"));
    await page.touchscreen.tap(290, 220);
    await page.shows(".prompt", "Welcome to Emberwick");
    await page.getByRole("button", { name: "How can I help?" }).tap();
    await page.shows(".prompt", "Slimes are eating our crops");
    assert.equal(await page.locator("#commands .prompt:visible").count(), 1);
  });

  it("changes none of the page's elements while nothing happens", async () => {
    const page = await seated(await open((await serve([shipped("realm")])).url));
    await page.shows("#banner", "Emberwick");
    await page.hides("#banner");
    const changed = await page.evaluate(async () => {
      const records = [];
      new MutationObserver((more) => records.push(...more)).observe(document.body, {
        subtree: true,
        attributes: true,
        childList: true,
      });
      for (let frame = 0; frame < 8; frame++) await new Promise(requestAnimationFrame);
      return records.map(({ target, attributeName }) => `${target.id || target.tagName} ${attributeName}`);
    });
    assert.deepEqual([...new Set(changed)], []);
  });
});
