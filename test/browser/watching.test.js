import assert from "node:assert/strict";
import { useChromium } from "../support/browser.js";
import { islesFolder, leaveIsles, visit } from "../support/games/isles.js";
import { serveHere, stopAll } from "../support/processes.js";

describe("Watching in the page, in Chromium", () => {
  const open = useChromium();
  afterEach(leaveIsles);
  afterEach(stopAll);

  it("offers to watch the room of an invitation, follows its players in turn, and looks around", async () => {
    const { url } = await serveHere([islesFolder({ "room.yaml": (text) => `${text}maxPlayers: 2\n` })]);
    const ada = await visit(url, { name: "Ada" });
    const page = await open(`${url}/?room=${ada.room.roomId}`);
    await page.shows("#watch");
    const bo = await visit(url, { name: "Bo" });
    await page.reload();
    await page.shows("#status", "That room is full");
    await page.click('#status button:text("Watch")');
    await page.shows("#own-name", "Watching Ada");
    assert.equal(page.url(), `${url}/?watch=${ada.room.roomId}`);
    await page.click('button:text("Next player")');
    await page.shows("#own-name", "Watching Bo");
    await page.click("#roster li:has-text('Ada')");
    await page.shows("#own-name", "Watching Ada");

    await page.mouse.move(700, 400);
    await page.mouse.down();
    await page.mouse.move(600, 400);
    await page.mouse.up();
    await page.shows("#own-name", /^Watching$/);
    assert.equal(
      await page.evaluate(() => window.tickstate.stage.focus.x),
      ada.me.x + 100 / (await page.evaluate(() => window.tickstate.stage.screen.scale)),
    );
    await Promise.all([ada.leave(), bo.leave()]);
    await page.shows("#status", "The room has ended.");
  });
});
