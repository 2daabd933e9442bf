import assert from "node:assert/strict";
import { useChromium } from "../support/browser.js";
import { phone, seated, shipped } from "../support/page.js";
import { serveHere, stopAll } from "../support/processes.js";

describe("The realm, in Chromium", () => {
  const open = useChromium();
  afterEach(stopAll);

  it("is played on a phone by a tap, with names over heads and the Elder's words above the replies", async () => {
    const { url } = await serveHere([shipped("realm")]);
    const page = await open(url, phone(390, 700));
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
    const { x, y } = await page.evaluate(() => {
      const { game, stage } = window.tickstate;
      return stage.positionOf([...game.entities.values()].find(({ kind }) => kind === "elder").id);
    });
    await page.touchscreen.tap(x, y);
    await page.shows(".prompt", "Welcome to Emberwick");
    await page.getByRole("button", { name: "How can I help?" }).tap();
    await page.shows(".prompt", "Slimes are eating our crops");
    assert.equal(await page.locator("#commands .prompt:visible").count(), 1);
  });

  it("lets two phones chat and trade, with the words and the buttons in sight", async () => {
    const { url } = await serveHere([shipped("realm")]);
    const ada = await seated(await open(url, phone(390, 700)));
    const bo = await seated(await open(url, phone(844, 390)), "Bo");
    const tap = (page, selector, hasText) => page.locator(`${selector}:visible`, { hasText }).first().tap();
    const isInSight = async (page, selector, text) => {
      await page.shows(selector, text);
      return page
        .locator(selector, { hasText: text })
        .evaluate(
          (element) =>
            new Promise((done) =>
              new IntersectionObserver(([seen]) => done(seen.intersectionRatio > 0.95)).observe(element),
            ),
        );
    };

    await tap(ada, "#tabs button", "Say");
    await ada.keyboard.type("A potion for you.\n");
    for (const page of [ada, bo]) {
      assert.ok(await isInSight(page, "#match-lists p", "Ada A potion for you."));
      await tap(page, "#tabs button", "Trade");
      await tap(page, ".panel button", "Trade");
    }
    await tap(ada, ".panel[aria-label=put] button", "Potion");
    assert.ok(await isInSight(ada, "form[aria-label=accept]", "You give Potion 1. Bo gives nothing."));
    assert.ok(await isInSight(bo, "form[aria-label=accept]", "You give nothing. Ada gives Potion 1."));
    for (const page of [ada, bo]) await tap(page, "#commands button", "Accept");

    await bo.contains("[data-param=bag]", "Potion 4");
    assert.equal(await bo.isVisible("[data-param=bag]"), false);
    await tap(bo, "#unfold", "More");
    assert.ok(await isInSight(bo, "[data-param=bag]", "Potion 4"));
  });

  it("changes none of the page's elements while nothing happens", async () => {
    const page = await seated(await open((await serveHere([shipped("realm")])).url));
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
