// Outside `npm test`, because it installs from the registry.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { useChromium } from "./support/browser.js";
import { write } from "./support/files.js";
import { succeed } from "./support/install.js";
import { CLI, freePort, listening, start } from "./support/processes.js";
import { until } from "./support/wait.js";

/** Runs in the page: what Phaser shows of a kind. */
function drawn(kind) {
  const sprites = window.phaser?.scene.getScene("world")?.children?.list ?? [];
  return sprites.filter(({ texture }) => texture?.key === kind).map(({ x, anims }) => ({ x, plays: anims.getName() }));
}

describe("The Phaser template, installed and built outside the checkout,", () => {
  const folder = join(write({}), "My Quest");
  const openPage = useChromium();
  const running = new Set();
  let port;

  before(async () => {
    await succeed(write({}), process.execPath, CLI, "init", folder, "--template", "phaser");
    await succeed(folder, "npm", "install", "--no-audit", "--prefer-offline");
    await succeed(folder, "npm", "run", "build");
    port = await freePort();
  });
  afterEach(async () => {
    await stop();
    rmSync(join(folder, ".tickstate"), { recursive: true, force: true });
  });

  /** In a process group of its own, so that `stop` reaches all that it starts, as Ctrl+C does. */
  function npmRun(script) {
    const env = { TICKSTATE_PORT: port, TICKSTATE_NO_STATE: undefined, NO_COLOR: "1" };
    const started = start("npm", ["run", script], { cwd: folder, env, detached: true });
    running.add(started);
    return started;
  }

  async function stop() {
    for (const { child, exit } of running) {
      if (child.exitCode === null) process.kill(-child.pid, "SIGINT");
      await exit;
    }
    running.clear();
  }

  async function enter(url, name) {
    const page = await openPage(url, { viewport: { width: 854, height: 480 } });
    await page.addInitScript(`window.drawn = ${drawn}`);
    await page.fill("#join input", name);
    await page.keyboard.press("Enter");
    await page.waitForFunction(() => window.drawn?.("hero").length > 0);
    return page;
  }

  it("passes its own tests, and is played by two through a chat, a travel, a restart and a reload", async () => {
    assert.match(await succeed(folder, "npm", "test"), / 0 errors, 0 warnings[^]*1 passed/);
    const { url } = await listening(npmRun("start"));
    const [ada, bo] = [await enter(url, "Ada"), await enter(url, "Bo")];
    await ada.waitForFunction(() => window.drawn("hero").length === 2 && window.drawn("elder").length === 1);
    assert.equal(await ada.evaluate(() => window.client.unpredictable), undefined);

    await ada.keyboard.press("Enter");
    await ada.keyboard.type("<b>sad</b> wads");
    await ada.keyboard.press("Enter");
    await bo.shows("#lines", "Ada: <b>sad</b> wads");

    await ada.keyboard.down("ArrowUp");
    await bo.waitForFunction(() => window.drawn("hero").some(({ plays }) => plays === "walk"));
    await ada.keyboard.up("ArrowUp");
    await bo.keyboard.down("ArrowRight");
    await bo.waitForFunction(() => window.client.status === "travelling" || window.client.mapName === "cave");
    await bo.keyboard.up("ArrowRight");
    await bo.shows("#stats", /cave .* Gold 1/);
    await bo.waitForFunction(() => window.drawn("slime").length === 3 && window.drawn("elder").length === 0);
    await ada.waitForFunction(() => window.drawn("hero").length === 1);
    if (process.env.SCREENSHOTS)
      for (const [name, page] of Object.entries({ ada, bo }))
        await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    await ada.close();

    await stop();
    await bo.shows("#status", "Reconnecting");
    await listening(npmRun("start"));
    await bo.waitForFunction(() => window.client.status === "playing");
    await bo.reload();
    await bo.shows("#stats", /cave .* Gold 1/);

    await bo.evaluate(() => localStorage.setItem("guestKey:Bo", "x".repeat(window.client.guestKey.length)));
    await bo.reload();
    await bo.shows("#stats", /town .* Gold 0/);
  });

  it("serves Tickstate's own page beside the client, which has none of the rules", async () => {
    const { url } = await listening(npmRun("start"));
    const page = await openPage(`${url}/play/`);
    await page.shows("#join-title");
    const built = readdirSync(join(folder, "dist/assets")).map((name) =>
      readFileSync(join(folder, "dist/assets", name)),
    );
    assert.ok(!built.join().includes("Mind the slimes"));
  });

  it("reloads a machine, its types and the client under npm run dev", async () => {
    const dev = npmRun("dev");
    const [, url] = await until(() => /hosting game/.test(dev.stdout) && /Local: +(\S+)/.exec(dev.stdout), 60000);
    const page = await enter(url, "Ada");
    const edit = (file, from, to) => write({ [file]: (text) => text.replace(from, to) }, folder);
    edit("game/hero.yaml", /gold: 0, moveX([^]*)gold: owner/, "gold: 0, mana: 7, moveX$1gold: owner, mana: owner");
    await page.waitForFunction(() => window.client.me.params.mana === 7);
    await until(() => readFileSync(join(folder, "game/game.d.ts"), "utf8").includes("mana"));
    edit("client/hud.ts", "Gold ${params.gold}", "Mana ${params.mana}");
    await page.shows("#stats", "Mana 7");
  });

  it("does not build with a misspelt param", async () => {
    write({ "client/hud.ts": (text) => text.replace(/params\.(gold|mana)/, "params.glod") }, folder);
    await assert.rejects(succeed(folder, "npm", "run", "build"), /hud\.ts.*'glod' does not exist/);
  });
});
