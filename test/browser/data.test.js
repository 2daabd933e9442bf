import assert from "node:assert/strict";
import { useChromium } from "../support/browser.js";
import { marketFolder } from "../support/games/market.js";
import { useHost } from "../support/page-host.js";
import { play, TOKEN } from "../support/processes.js";
import { FLAT, tiledMap } from "../support/games/small-game.js";
import { until } from "../support/wait.js";

describe("Text, lists and maps, in Chromium", () => {
  const open = useChromium();
  const host = useHost();

  it("shops, plays a card, talks and chats with no code written for it", async () => {
    const stage = "map: map.tmj\nspawns: [{ kind: player, x: 64, y: 128 }]";
    const { url } = await host(
      marketFolder((room) => room.replace("world: none", stage), { "map.tmj": tiledMap(FLAT) }),
    );
    const friend = await play(url, { name: "market", options: { name: "Bo" } });
    const page = await open(url);
    await page.click("#join .primary");
    const option = (command, value) => `form[aria-label=${command}] button[value="${value}"]`;
    const openPanel = async (command) => {
      await page.shows("#tabs button", command);
      if (await page.isHidden(`form[aria-label=${command}]`)) await page.click(`#tabs button:text("${command}")`);
    };
    await openPanel("buy");
    await page.shows(option("buy", "sword"), "Price 40");
    assert.equal(await page.isDisabled(option("buy", "halberd")), true);
    await page.click(option("buy", "potion"));
    await page.shows("#secrets [data-param=bag]", "Healing potion 3");
    await openPanel("play");
    await page.click(option("play", "QD"));
    await page.shows("#match-lists td", "QD");
    await page.hides(option("play", "QD"));
    await openPanel("choose");
    await page.click(option("choose", "quest"));
    await page.shows(option("choose", "accept"), "I will do it");
    await openPanel("give");
    await page.selectOption("form[aria-label=give] select", "Bo");
    await page.click("form[aria-label=give] .primary");
    await page.shows("#secrets [data-param=owed]", "Bo 1");

    for (let line = 0; line < 12; line++) await friend.fire("say", { text: line < 11 ? "<i>bye</i>" : "bye" });
    await openPanel("say");
    const box = "form[aria-label=say] input";
    await page.press(box, "Enter");
    await page.shows("#answer", "Write something first.");
    const x = () => page.evaluate(() => window.tickstate.game.predicted.x);
    const before = await x();
    await page.fill(box, "d".repeat(41));
    await page.shows("form[aria-label=say] small", "41/40");
    await page.fill(box, "");
    await page.locator(box).pressSequentially("ddd d", { delay: 50 });
    await page.press(box, "Enter");
    await page.contains("[data-param=chat] p", "ddd d");
    await page.waitForFunction((box) => document.querySelector(box).value === "", box);
    assert.equal(await x(), before);
    const lines = await page.locator("[data-param=chat] p").allTextContents();
    assert.deepEqual(lines.slice(-3, -1), ["Bo <i>bye</i>", "Bo bye"]);
    const isAtEnd = (log) =>
      log.scrollHeight > log.clientHeight &&
      log.lastChild.getBoundingClientRect().bottom < log.getBoundingClientRect().bottom + 2;
    assert.equal(await page.locator("[role=log]").evaluate(isAtEnd), true);
  });

  it("edits the entries of a map and fires with text in the inspector", async () => {
    const { url } = await host(marketFolder());
    const game = await play(url, { name: "market" });
    const page = await open(`${url}/inspector/?room=${game.room.roomId}#token=${TOKEN}`);
    await page.click(`#found [value="${game.me.id}"]`);
    await page.click("[data-name=bag] summary");
    const potions = page.locator("[data-name=bag] li", { hasText: "potion" }).locator("input");
    await potions.fill("many");
    await potions.press("Enter");
    await page.shows("[data-name=bag] [role=alert]", "Type a number");
    assert.equal(await potions.inputValue(), "many");
    await potions.fill("7");
    await potions.press("Enter");
    await page.fill("[data-name=bag] .new > input", "rope");
    await page.click("[data-name=bag] .new button");
    await page.locator("[data-name=bag] li", { hasText: "iron_ore" }).getByText("Remove").click();
    await page.selectOption("#trigger", "buy");
    await page.fill("#trigger-fields input", "sword");
    await page.click("#fire");
    await until(() => game.me.params.bag.sword === 1);
    assert.deepEqual(game.me.params.bag, { potion: 7, rope: 1, sword: 1 });
  });
});
