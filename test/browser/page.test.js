import assert from "node:assert/strict";
import { useChromium } from "../support/browser.js";
import { ARENA, arenaWith } from "../support/files.js";
import { keep, parlour } from "../support/games/keep.js";
import { useHost } from "../support/page-host.js";
import { TOKEN } from "../support/processes.js";

describe("The page, in Chromium", () => {
  const newPage = useChromium();
  const host = useHost();
  const open = async (url, fillIn) => {
    const page = await newPage(url, { viewport: { width: 1280, height: 560 } });
    await fillIn?.(page);
    await page.waitForFunction(() => window.tickstate);
    await page.evaluate(() => {
      window.heard = [];
      window.tickstate.game.onTransition(({ entity, to }) => window.heard.push(`${entity.id} ${to}`));
    });
    page.id = await page.evaluate(() => window.tickstate.game.me.id);
    page.hears = (id, state) => page.waitForFunction((entry) => window.heard.includes(entry), `${id} ${state}`);
    return page;
  };
  const clickOn = async (page, id) => {
    await page.click("#pause");
    await page.contains("#pause", "Resume");
    const { x, y } = await page.evaluate((entity) => window.tickstate.stage.positionOf(entity), id);
    await page.mouse.click(x, y);
    await page.contains("#entity-name", id);
    await page.click("#pause");
  };
  const walkRightTo = async (page, x) => {
    await page.keyboard.down("KeyD");
    await page.waitForFunction((goal) => window.tickstate.game.predicted.x > goal, x);
    await page.keyboard.up("KeyD");
  };

  const joinAs = (kind, name) => async (page) => {
    await page.check(`#classes [value="${kind}"]`);
    await page.fill("#name", name);
    await page.keyboard.press("Enter");
  };

  it("lets two pages see each other jump with Space and use both skills with Ctrl", async () => {
    const { url } = await host();
    const [friend, page] = [await open(url), await open(url)];
    for (const one of [friend, page]) await one.contains("#players", "2 players");
    assert.equal(await page.isVisible("#inspector"), false);

    await page.keyboard.press("Space");
    await friend.hears(page.id, "jump");
    for (const [mark, skill] of [
      ["Slash", "skill1"],
      ["Blast", "skill2"],
    ]) {
      await page.waitForFunction(() => window.tickstate.game.predicted.states.includes("ready"));
      await page.keyboard.down("ControlLeft");
      await page.contains("#meter:not([hidden]) .reached", mark);
      assert.deepEqual(await page.locator("#meter-marks span").allTextContents(), ["Slash", "Blast"]);
      await page.keyboard.up("ControlLeft");
      await friend.hears(page.id, skill);
    }
    assert.equal((await friend.evaluate(() => window.heard)).filter((entry) => entry === `${page.id} jump`).length, 1);
  });

  it("cancels a charge on losing focus", async () => {
    const page = await open((await host()).url);
    await page.keyboard.down("ControlLeft");
    await page.contains("#meter .reached", "Slash");
    await page.evaluate(() => window.dispatchEvent(new Event("blur")));
    await page.hears(page.id, "ready");
    assert.ok(!(await page.evaluate(() => window.heard)).some((entry) => entry.includes("skill")));
  });

  it("follows a guard in the inspector, and a tuning edit changes what it does", async () => {
    const page = await open(`${(await host(ARENA, { seed: 1 })).url}/#token=${TOKEN}`);
    const sight = page.locator('[data-kind="guard"] input[name="sight"]');
    const setSight = async (value) => {
      await sight.fill(value);
      await sight.press("Enter");
    };
    await page.click('[data-kind="guard"] summary');
    await setSight("0");
    await walkRightTo(page, 2000);
    await clickOn(page, "guard-0");
    await page.contains("#log li", /idle -> patrol|patrol -> idle/);
    await page.contains('#graph .active[data-state="calm"]');
    assert.ok(!(await page.evaluate(() => window.heard)).includes("guard-0 chase"));

    await setSight("399");
    await page.contains("#log li", /-> chase: distance \(\d+\) < sight \(399\)/);
    await page.contains('#graph .active[data-state="attack"]');
    await page.fill('#params input[name="hp"]', "0");
    await page.keyboard.press("Enter");
    await page.contains('#graph .active[data-state="dead"]');
    await page.click('[data-kind="guard"] button:has-text("Spawn 10") >> nth=0');
    await page.contains('[data-kind="guard"] summary', "guard × 14");
  });

  it("shows names as text, draws a kind that it knows nothing of, and marks a frozen entity", async () => {
    const name = "<img src=x onerror=alert(1)>";
    const folder = arenaWith({
      "room.yaml":
        "map: map.tmj\nplayer: { machine: player.yaml }\nnpcs: { odd: { machine: odd.yaml } }\nspawns: [{ kind: odd, x: 1700, y: 576 }]",
      "odd.yaml": `id: odd\nparams: { n: 0 }\nstates: { constructor: { transitions: [{ to: "${name}", after: 0.1s }] }, "${name}": { enter: [{ set: { n: 0 / 0 } }] } }`,
    });
    const page = await open(`${(await host(folder)).url}/#token=${TOKEN}`);
    await clickOn(page, "odd-0");
    await page.contains("#graph.faulted .leaf.active text", name);
    await page.contains("#fault", "would become NaN");
    assert.equal(await page.locator("img").count(), 0);
  });

  it("asks for class and name, predicts with shared code, and lets an admin inspect the match", async () => {
    const name = "<img src=x>";
    const page = await open(`${(await host(keep())).url}/#token=${TOKEN}`, async (form) => {
      await joinAs("knight", "Nobody")(form);
      await form.shows("#join-error", "Nobody may not <b>enter</b>.");
      await joinAs("mage", name)(form);
    });
    await page.contains("#roster li", /<img src=x>.*Mage.*Red.*Level 1/);
    await page.contains("#prediction", /^Predicted/);
    await page.click("#commands [aria-label=start] button");
    await page.contains("#match", /Play 0:0\d\s*Round 1/);
    await walkRightTo(page, 1650);
    await page.click("#select-match");
    await page.contains('#graph .active[data-state="play"]');
    await page.locator("#kinds > details").evaluateAll((kinds) => kinds.forEach((kind) => (kind.open = true)));
    for (const input of ["start.player", "in(match.play)"])
      assert.ok(await page.locator(`#inspector input[name="${input}"]`).first().isDisabled());
    assert.equal(await page.locator("img").count(), 0);
  });

  it("plays a game with no world by its commands, and says when one is refused", async () => {
    const page = await open((await host(parlour())).url, joinAs("knight", "Ada"));
    await page.getByLabel("price").fill("2");
    await page.keyboard.press("Enter");
    await page.contains("#secrets", "Gold 1");
    await page.keyboard.press("Enter");
    await page.contains("#answer", '"Buy" is not allowed now.');
    await page.contains("#npcs li", /Door \d+Shut/);
    assert.equal(await page.isVisible("#stage"), false);
  });
});
