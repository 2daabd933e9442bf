import assert from "node:assert/strict";
import { useChromium } from "../support/browser.js";
import { ARENA, arenaWith, gameWith } from "../support/files.js";
import { seated, shipped } from "../support/page.js";
import { useHost } from "../support/page-host.js";
import { joinRoom, play, serveHere, TOKEN } from "../support/processes.js";
import { startProxy } from "../support/proxy.js";

const MARKUP = "<img src=x>";

describe("Getting into the page, and back in, in Chromium", () => {
  const open = useChromium();
  const host = useHost();
  const reloadsBy = (page, label) => Promise.all([page.waitForEvent("load"), page.click(`button:text("${label}")`)]);

  it("invites a friend to the same room by a link with no token, which is copied with no clipboard API", async () => {
    const { url } = await serveHere(["--npcs=0"]);
    const page = await seated(await open(`${url}/#token=${TOKEN}&auth=secret`));
    await page.click("#open-invite");
    await page.shows("#invite-note", /only on this computer.*--host 0\.0\.0\.0/);
    const link = await page.inputValue("#invite-link");
    assert.equal(link, `${url}/?game=arena&room=${page.roomId}`);
    await page.evaluate(() => {
      delete Navigator.prototype.clipboard;
      addEventListener("copy", ({ target }) => (window.copied = target.value.slice(0, target.selectionEnd)));
    });
    await page.click("#copy");
    await page.shows("#copied", "Copied.");
    assert.equal(await page.evaluate(() => window.copied), link);
    await page.keyboard.press("Escape");

    const friend = await seated(await open(link), MARKUP);
    await page.shows("#toast", `${MARKUP} joined.`);
    for (const one of [page, friend]) await one.shows("#roster", /Player 1.*<img src=x>/);
    assert.equal(await page.locator("img").count(), 0);

    await friend.click("#open-menu");
    await reloadsBy(friend, "another name");
    await friend.shows("#join");
    assert.equal(await friend.inputValue("#name"), MARKUP);
    await seated(friend, "Bo");
    await page.shows("#roster", /Player 1\s*Bo\s*$/);
  });

  it("puts the machine's address on the network in place of localhost", async () => {
    const { url, port } = await host(ARENA, { npcs: 0 });
    const page = await seated(await open(url));
    await page.route("**/lan", (route) => route.fulfill({ json: ["192.0.2.7", "192.0.2.8"] }));
    await page.click("#open-invite");
    await page.shows("#invite-code svg");
    const link = (host) => `http://${host}:${port}/?game=arena&room=${page.roomId}`;
    assert.equal(await page.inputValue("#invite-link"), link("192.0.2.7"));
    await page.selectOption("#invite-hosts", "192.0.2.8");
    assert.equal(await page.getAttribute("#share", "href"), `mailto:?body=${encodeURIComponent(link("192.0.2.8"))}`);
  });

  it("names a room by its own game, and leads on from a room that has ended or a game that is not there", async () => {
    const { url } = await serveHere([shipped("arena"), shipped("raid")]);
    const { roomId } = await joinRoom(url, { name: "raid" });
    const page = await open(`${url}/?game=arena&room=${roomId}`);
    await page.shows("#join", /Raid[^]*Knight/);
    assert.deepEqual([(await seated(page)).roomId, await page.title()], [roomId, "raid · Tickstate"]);

    await page.goto(`${url}/?game=arena&room=ended`);
    await page.shows("#status", "That room has ended.");
    assert.ok(await page.isHidden("#join"));
    await reloadsBy(page, "Join another room");
    await seated(page);

    await page.goto(`${url}/?game=${encodeURIComponent(MARKUP)}`);
    await page.shows("#status", `There is no game "${MARKUP}" here.`);
    await reloadsBy(page, "Play another game");
    await seated(page);
  });

  it("says full of a room, of every room, and of the server", async () => {
    const folder = arenaWith({ "room.yaml": (text) => text.replace("maxPlayers: 256", "maxPlayers: 1") });
    const { url } = await serveHere([folder, "--max-rooms=2"]);
    const { roomId } = await joinRoom(url);
    const page = await open(`${url}/?room=${roomId}`);
    await page.shows("#status", "That room is full");
    assert.ok(await page.isHidden("#join"));
    await reloadsBy(page, "Join another room");
    await page.shows("#toast", "Every room was full");
    const last = await open(url);
    await last.shows("#status p", /^The server is full\.$/);
    await last.shows("#status button", "Try again");
  });

  it("shows no button for a command that the state of the match rules out", async () => {
    const { url, port, step } = await host(shipped("raid"));
    const proxy = await startProxy(port);
    const first = await seated(await open(url));
    await first.click("#commands button");
    await first.shows("#match", "Starting in");
    step(150);
    const late = await seated(await open(proxy.url), "Bo");
    await late.shows("#match", "Kill the warden");
    assert.ok(await late.isHidden("#commands form"));
    await late.shows("#roster", "Bo");
    await late.waitForFunction(() => !document.querySelector("#roster").textContent.includes("Not ready"));
    await late.context().setOffline(true);
    proxy.cut();
    await late.shows("#status", "Connection lost");
    await late.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    assert.ok(await late.isHidden("#commands form"));
  });

  it("tells of a hit, death, a pause and a round's result in the game's own words", async () => {
    const folder = gameWith(shipped("skirmish"), {
      "room.yaml": (text) =>
        text.replace("Red wins!", `"${MARKUP} {redScore} to {blueScore}"`).replace(/ {2}play:.*\n/, ""),
    });
    const { url } = await host(folder, { npcs: 0 });
    const page = await seated(await open(url));
    const { admin, room } = await play(url, { name: "skirmish" });
    room.onMessage("inspection", () => {});
    const setHp = (value) => admin({ op: "set", entity: page.id, param: "hp", value });
    await page.shows("#match", /Play 0:0\d\s*Blue 0Red 0Round 1/);
    await page.evaluate(() => (document.querySelector("#hurt").animate = () => (window.flashed = true)));
    await setHp(60);
    await page.shows("#hp-text", "60");
    assert.ok(await page.evaluate(() => window.flashed));
    await setHp(0);
    await page.shows("#banner", "You died");
    assert.equal(await page.textContent("#vitals").then((text) => text.replace(/\s/g, "")), "Ada♥0");

    await admin({ op: "open" });
    await admin({ op: "pause" });
    await page.shows("#banner", "Paused");
    await admin({ op: "tune", kind: "match", name: "goal", value: 1 });
    await admin({ op: "fire", entity: "match", trigger: "scored", fields: { isRed: true } });
    await admin({ op: "resume" });
    await page.shows("#banner", `${MARKUP} 1 to 0`);
    assert.equal(await page.locator("img").count(), 0);
  });
});
