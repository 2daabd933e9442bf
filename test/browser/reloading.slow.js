import assert from "node:assert/strict";
import { join } from "node:path";
import { useChromium } from "../support/browser.js";
import { ARENA, arenaWith, write } from "../support/files.js";
import { seated, shipped } from "../support/page.js";
import { useHost } from "../support/page-host.js";
import { freePort, serve } from "../support/processes.js";

describe("The page through reloads and edits, in Chromium", () => {
  const open = useChromium();
  const host = useHost();
  const whoIs = async (page) => {
    await page.waitForFunction(() => window.tickstate);
    return page.evaluate(() => {
      const { me, room, players, status } = window.tickstate.game;
      return { id: me.id, name: me.name, roomId: room.roomId, players: players.size, status };
    });
  };
  const reloadsBy = (page, label) => Promise.all([page.waitForEvent("load"), page.click(`button:text("${label}")`)]);

  it("gets its player and its room back each time, and gives them up to join as another", async () => {
    const page = await seated(await open((await host(shipped("dice"))).url));
    const before = await whoIs(page);
    for (let time = 0; time < 2; time++) {
      await page.reload();
      assert.deepEqual(await whoIs(page), before);
    }
    const friend = await seated(await open(page.url()), "Bo");
    await friend.click("#open-menu");
    await reloadsBy(friend, "another name");
    await seated(friend, "Cy");
    await page.shows("#roster", "Cy");
    assert.doesNotMatch(await page.textContent("#roster"), /Bo/);
  });

  it("gives each tab a player and a name of its own, even one that has a copy of another's storage", async () => {
    const { url } = await host(shipped("dice"));
    const first = await seated(await open(url));
    await first.reload();
    const ada = await whoIs(first);
    const tabBy = async (features) =>
      (
        await Promise.all([
          first.waitForEvent("popup"),
          first.evaluate((how) => void window.open(location.href, "", how), features),
        ])
      )[0];
    const tabs = [await tabBy("noopener"), await tabBy("")];
    await tabs[0].waitForSelector("#join");
    assert.equal(await tabs[0].inputValue("#name"), "");
    for (const [index, name] of ["Bo", "Cy"].entries()) {
      await tabs[index].fill("#name", name);
      await tabs[index].click("#join button");
      await whoIs(tabs[index]);
    }
    for (const tab of [first, ...tabs]) await tab.reload();
    assert.deepEqual(await whoIs(first), { ...ada, players: 3 });
    assert.deepEqual(
      (await Promise.all(tabs.map(whoIs))).map(({ name }) => name),
      ["Bo", "Cy"],
    );
  });

  it("starts afresh, and says so, once the seat is gone", async () => {
    const { url } = await host(ARENA, { npcs: 0, reconnectSeconds: 0 });
    const [friend, page] = [await seated(await open(url)), await seated(await open(url))];
    await friend.shows("#players", "2 players");
    await page.goto(`${url}/games`);
    await friend.shows("#players", "1 player");
    await page.goto(url);
    await page.shows("#toast", "Your place was no longer held");
    assert.notEqual((await whoIs(page)).id, page.id);
  });

  const edit = (folder) => write({ "room.yaml": (text) => `${text}gravity: 1234\n` }, folder);
  async function movesToNewRoom(page) {
    await page.shows("#outdated", "The game has been edited");
    assert.equal((await whoIs(page)).id, page.id);
    await reloadsBy(page, "Join the new room");
    assert.notEqual((await whoIs(page)).roomId, page.roomId);
    assert.equal(await page.evaluate(() => window.tickstate.game.info.gravity), 1234);
    assert.ok(await page.isHidden("#outdated"));
  }

  it("offers the new room after a restart with edited settings", async () => {
    const folder = arenaWith({});
    const args = [folder, "--npcs=0", `--port=${await freePort()}`, `--state=${join(write({}), "state")}`];
    const server = await serve(args);
    const page = await seated(await open(server.url));
    server.child.kill("SIGTERM");
    await server.exit;
    edit(folder);
    await serve(args);
    await movesToNewRoom(page);
  });

  it("offers the new room when settings are edited under --watch", async () => {
    const folder = arenaWith({});
    const page = await seated(await open((await serve([folder, "--npcs=0", "--watch"])).url));
    edit(folder);
    await page.click("#stay");
    await page.hides("#outdated");
    await page.reload();
    await movesToNewRoom(page);
  });
});
