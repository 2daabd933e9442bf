import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { mapWith, tileLayer, TILES } from "../support/editors/art.js";
import { useChromium } from "../support/browser.js";
import { write } from "../support/files.js";
import { go, islesFolder, leaveIsles, visit } from "../support/games/isles.js";
import { seated } from "../support/page.js";
import { useHost } from "../support/page-host.js";
import { serveHere, TOKEN } from "../support/processes.js";
import { until } from "../support/wait.js";

describe("Characters and travel in the page, in Chromium", () => {
  const open = useChromium();
  afterEach(leaveIsles);
  const host = useHost();
  const reloadsBy = (page, label) => Promise.all([page.waitForEvent("load"), page.click(`button:text("${label}")`)]);
  const fire = (page, ...command) => page.evaluate((command) => window.tickstate.game.fire(...command), command);
  const isOn = (page, map) =>
    page.waitForFunction(
      (map) => window.tickstate?.game.status === "playing" && window.tickstate.game.mapName === map,
      map,
    );
  const storedKeys = (page) => page.evaluate(() => Object.keys(localStorage));

  it("comes back as a character, takes it over from a second tab, and keeps it beside a new one", async () => {
    const { url } = await host(islesFolder());
    const first = await seated(await open(url));
    await fire(first, "earn", { gold: 7 });
    await fire(first, "go", { map: "cave" });
    await isOn(first, "cave");

    const second = await first.openTab(url);
    await second.shows("#characters", /Ada\s*Hero\s*A new character/);
    assert.ok(await second.isHidden("#name"));
    await second.click("#join .primary");
    await isOn(second, "cave");
    await second.shows("#roster", /Ada[^]*Gold 57/);
    await first.shows("#status", "another tab");

    await reloadsBy(first, "Another character");
    await first.click("#characters label:has-text('A new character')");
    await seated(first, "Bo");
    await first.shows("#roster", /Bo[^]*Gold 50/);
    assert.equal((await storedKeys(first)).length, 2);

    await second.reload();
    await isOn(second, "cave");
    const [key] = await second.evaluate(() => [window.tickstate.game.guestKey]);
    await visit(url, { guestKey: key });
    await second.shows("#status", "another tab");
    await reloadsBy(second, "Play it here");
    await second.shows("#roster", /Ada[^]*Gold 57/);
  });

  it("explains an unknown key and a damaged character, and forgets a key only when told to", async () => {
    const state = write({});
    const { url } = await serveHere([islesFolder(), `--state=${state}`]);
    const gone = await visit(url);
    const records = () =>
      readdirSync(state, { recursive: true, withFileTypes: true }).filter(
        (entry) => entry.isFile() && /characters/.test(entry.parentPath),
      );
    await gone.leave();
    await (await visit(url, { guestKey: gone.guestKey })).leave();
    const page = await open(url);
    await page.evaluate((key) => {
      localStorage.setItem(
        `tickstate-character:isles:${key}`,
        JSON.stringify({ name: "Cy", kind: "hero", playedAt: 1 }),
      );
      localStorage.setItem(
        "tickstate-character:isles:unknown",
        JSON.stringify({ name: "Di", kind: "hero", playedAt: 2 }),
      );
    }, gone.guestKey);
    await page.reload();
    await page.click("#join .primary");
    await page.shows("#join-error", "does not have this character");
    assert.equal((await storedKeys(page)).length, 2);
    await page.click("#join-error button");
    for (const { parentPath, name } of records()) writeFileSync(join(parentPath, name), "damaged");
    await page.click("#characters label:has-text('Cy')");
    await page.click("#join .primary");
    await page.shows("#join-error", /left as it is.*whoever runs the server/);
    await seated(page, "Ed");
    assert.equal((await storedKeys(page)).length, 2);
  });

  it("follows a travel with its art, its name, the inspector, the invitation and the address", async () => {
    const floor = (tile) => mapWith([tileLayer(Array(160).fill(tile), { width: 16, height: 10 })]);
    const { url } = await host(
      islesFolder({
        "room.yaml": (text) =>
          `${text.replace("map: cave.tmj", "map: town.tmj")}labels: { pit: The deep pit }\n`.replace(
            "town: town.tmj",
            "town: white.tmj",
          ),
        "tiles.png": TILES,
        "white.tmj": floor(2),
        "code.mjs": `export const dig = () => (${floor(3)});`,
      }),
    );
    const friend = await visit(url);
    const page = await seated(await open(`${url}/?room=${friend.room.roomId}#token=${TOKEN}`));
    const standsOn = (color) =>
      page.waitForFunction((color) => {
        const { screen } = window.tickstate.stage;
        return String(screen.context.getImageData(screen.x(150), screen.y(100), 1, 1).data) === color;
      }, color);
    await standsOn("255,255,255,255");
    await page.evaluate(async () => {
      const { game, inspector } = window.tickstate;
      await inspector.select(game.me.id);
      window.notices = [];
      game.onStatus(() => window.notices.push(document.querySelector("#status").textContent));
    });

    await fire(page, "go", { map: "pit", party: "ours" });
    await page.shows("#banner", "The deep pit");
    await standsOn("0,255,255,255");
    await page.hides("#stage.faded");
    assert.deepEqual(await page.evaluate(() => window.notices), ["", ""]);
    assert.equal(await page.textContent("#toast"), "");
    assert.equal(page.url(), `${url}/?game=isles#token=${TOKEN}`);
    await page.waitForFunction(
      () => window.tickstate.stage.intents.inspected && window.tickstate.stage.selected === window.tickstate.game.me.id,
    );
    await page.click("#open-invite");
    await page.shows("#invite-link");
    assert.equal(await page.inputValue("#invite-link"), `${url}/?game=isles`);

    await fire(page, "go", { map: "town" });
    await standsOn("255,255,255,255");
    assert.equal(await page.inputValue("#invite-link"), `${url}/?game=isles&room=${friend.room.roomId}`);
  });

  it("calls a game full by the rooms of its first map alone", async () => {
    const { url } = await serveHere([islesFolder({ "room.yaml": (text) => `${text}maxPlayers: 1\n` })]);
    const isFull = async () => (await (await fetch(`${url}/games/isles.json`)).json()).isFull;
    await go(await visit(url), "cave");
    await visit(url);
    // The room that the first has left closes within a second.
    await until(isFull);
  });
});
