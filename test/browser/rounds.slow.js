import assert from "node:assert/strict";
import { useChromium } from "../support/browser.js";
import { gameWith, need, write } from "../support/files.js";
import { phone, seated, shipped, smallTargets } from "../support/page.js";
import { useHost } from "../support/page-host.js";
import { play, run, serve } from "../support/processes.js";

describe("The page through a round, in Chromium", () => {
  const open = useChromium();
  const host = useHost();
  const lights = (page, ...commands) =>
    page.waitForFunction((wanted) => {
      const lit = [...document.querySelectorAll("#commands form:has(button:enabled)")];
      return lit.map(({ ariaLabel }) => ariaLabel).join() === wanted;
    }, commands.join());

  it("lights only the moves of the dice game that can be made, and says what it waits for", async () => {
    const { url } = await host(shipped("dice"));
    const [ada, bo] = [await seated(await open(url, phone(320, 568))), await seated(await open(url), "Bo")];
    await lights(ada, "ready");
    await ada.shows("#match", /^\s*Press Ready to play\s*$/);
    await ada.click("[aria-label=ready] button");
    await lights(ada);
    await bo.shows("#match", /Waiting for everyone to press Ready\s*\d+ s left/);
    await bo.click("[aria-label=ready] button");

    await lights(ada, "bid");
    await bo.shows("#match", /Ada to bid or call[^]*Round 1/);
    await lights(bo);
    await ada.getByLabel("face").fill("7");
    await ada.click("[aria-label=bid] button");
    await ada.shows("#answer", "Faces go from 2 to 6, and 9 dice are in play.");
    await ada.getByLabel("face").fill("6");
    await ada.click("[aria-label=bid] button");
    await lights(bo, "bid", "liar");
    await lights(ada);
  });

  it("does not say that a command failed when only its answer was lost", async () => {
    const page = await seated(await open((await host(shipped("dice"))).url));
    await lights(page, "ready");
    await page.evaluate(() => {
      document.querySelector("[aria-label=ready] button").click();
      window.tickstate.game.room.connection.close(3000);
    });
    await page.shows("#answer", '"Ready": The command may or may not have been played');
    await page.hides("#status");
    await page.waitForFunction(() => window.tickstate.game.me.states[0] !== "watching");
  });

  it("says that a command was played and not saved while the disk is full", async function () {
    const prlimit = need(this, "util-linux", "prlimit");
    const server = await serve([shipped("dice"), `--state=${write({})}`]);
    const page = await seated(await open(server.url));
    await run(prlimit, [`--pid=${server.child.pid}`, "--fsize=1:"]);
    await page.click("[aria-label=ready] button");
    await page.shows("#answer", '"Ready" was played, but the server could not save it');
    await page.shows("#npcs", "Robot");
  });

  it("shows the winner and everyone's scores on a phone, and then clears the stage", async () => {
    const { url, step } = await host(
      gameWith(shipped("skirmish"), { "match.yaml": (text) => text.replace("6s", "60s") }),
    );
    const page = await open(url, phone(320, 568));
    await page.shows("#join");
    assert.deepEqual(await smallTargets(page), []);
    await seated(page);
    assert.ok(await page.isHidden("#roster"));
    const { admin } = await play(url, { name: "skirmish" });
    await admin({ op: "tune", kind: "match", name: "goal", value: 1 });
    await admin({ op: "fire", entity: "match", trigger: "scored", fields: { isRed: true } });
    await page.shows("#banner", "Red wins!");
    await page.shows("#match", /Blue 0Red 1/);
    await page.shows("#roster", /Ada[^]*Kills 0/);
    step(1800);
    await page.hides("#roster");
    for (const dialog of ["menu", "invite"]) {
      await page.click(`#open-${dialog}`);
      await page.shows(`#${dialog}`);
      assert.deepEqual(await smallTargets(page), []);
      await page.keyboard.press("Escape");
    }
  });

  it("announces a state that enters itself again only once, and times it from its start", async () => {
    const match =
      "id: match\nstates:\n  wait: { transitions: [{ to: hunt, after: 60s }] }\n  hunt: { transitions: [{ to: hunt, reenter: true, after: 1s }] }";
    const { url, step } = await host(
      gameWith(shipped("arena"), { "match.yaml": match, "room.yaml": (text) => `${text}match: match.yaml\n` }),
      { npcs: 0 },
    );
    const page = await seated(await open(url));
    await page.shows("#match", "Wait");
    step(1800 - (await page.evaluate(() => window.tickstate.game.tick)));
    await page.shows("#banner", "Hunt");
    await page.hides("#banner");
    await page.shows("#match", /Hunt 0:(?!0[0-2])/);
  });
});
