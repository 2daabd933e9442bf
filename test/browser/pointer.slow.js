import assert from "node:assert/strict";
import { useChromium } from "../support/browser.js";
import { BEYOND, clickFolder, START } from "../support/games/click-game.js";
import { useHost } from "../support/page-host.js";

const PHONE = { viewport: { width: 390, height: 740 }, deviceScaleFactor: 2.5, hasTouch: true, isMobile: true };

/** Where a point of the world is drawn, in the window's pixels. */
const spotOf = (page, point) =>
  page.evaluate(({ x, y }) => {
    const { screen } = window.tickstate.stage;
    const { left, top } = screen.canvas.getBoundingClientRect();
    return { x: left + screen.x(x) / devicePixelRatio, y: top + screen.y(y) / devicePixelRatio };
  }, point);

/** Waits until the player stands near a point, and the camera is at rest on it. */
const standsAt = (page, point) =>
  page.waitForFunction(({ x, y }) => {
    const { game, stage } = window.tickstate;
    const { left, right, top, bottom } = stage.screen.view;
    const offCentre = Math.hypot((left + right) / 2 - game.me.x, (top + bottom) / 2 - game.me.y);
    return game.me.states[0] === "standing" && Math.hypot(game.me.x - x, game.me.y - y) < 4 && offCentre < 1;
  }, point);

describe("Click-to-move, in Chromium", () => {
  const open = useChromium();
  const host = useHost();
  async function play(options) {
    const page = await open((await host(clickFolder())).url, options);
    await page.waitForFunction(() => window.tickstate?.stage.positionOf(window.tickstate.game.me.id));
    await standsAt(page, START);
    return page;
  }

  it("goes round a wall to a click, and follows a held mouse as the camera moves", async () => {
    const page = await play({ viewport: { width: 900, height: 420 }, deviceScaleFactor: 1.5 });
    assert.deepEqual((await page.locator("#controls > span").allTextContents()).slice(1, 3), [
      "MousePoint",
      "Left clickGo",
    ]);
    const spot = await spotOf(page, BEYOND);
    await page.mouse.click(spot.x, spot.y);
    await page.mouse.move(spot.x - 300, spot.y + 90);
    await standsAt(page, BEYOND);

    const below = await spotOf(page, { x: BEYOND.x, y: BEYOND.y + 60 });
    await page.mouse.move(below.x, below.y);
    await page.mouse.down();
    await page.waitForFunction((y) => window.tickstate.game.me.y > y, BEYOND.y + 200);
  });

  it("goes to a tap, follows a finger, and leaves the stick and the other buttons working", async () => {
    const page = await play(PHONE);
    assert.deepEqual(await page.locator("#touch button").allTextContents(), ["Wave"]);
    const spot = await spotOf(page, BEYOND);
    await page.touchscreen.tap(spot.x, spot.y);
    await standsAt(page, BEYOND);
    const pointerX = await page.evaluate(() => window.tickstate.game.room.input().data.pointerX);
    assert.ok(Math.abs(pointerX - BEYOND.x) < 4, `The pointer has drifted to ${pointerX}.`);

    const session = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
    const finger = async (dx, dy) => ({ id: 1, ...(await spotOf(page, { x: BEYOND.x + dx, y: BEYOND.y + dy })) });
    const [first, second] = [await finger(0, 0), await finger(0, 60)];
    await touch("touchStart", first);
    await touch("touchMove", second);
    await page.waitForFunction((y) => window.tickstate.game.me.y > y, BEYOND.y + 200);

    const within = async (id, selector, share) => {
      const { x, y, width, height } = await page.locator(selector).boundingBox();
      return { id, x: x + width * share, y: y + height / 2 };
    };
    const [stick, wave] = [await within(2, ".stick", 0.95), await within(3, "#touch button", 0.5)];
    await touch("touchStart", second, stick);
    await touch("touchStart", second, stick, wave);
    const sends = (moveX, buttons) =>
      page.waitForFunction(
        (frame) =>
          Object.entries(frame).every(([key, value]) => window.tickstate.game.room.input().data[key] === value),
        { moveX, buttons },
      );
    await sends(1, 0b110);
    await touch("touchEnd", second);
    await sends(1, 0b100);
  });
});
