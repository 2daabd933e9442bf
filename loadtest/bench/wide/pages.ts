import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { chromium } from "playwright-core";
import { connect } from "../../../src/client/index.js";
import { Child } from "../../processes.js";
import { figure } from "../../table.js";
import { measurePage, SCREENS } from "../measure-page.js";
import { CLI, PATIENT } from "../support.js";
import { bySize, type Case, FRAME_MS, type Group, SECOND_MS, sizesFrom } from "./case.js";
import { GAME, writeGame } from "./game.js";

const SECONDS = 1.5;
const TOKEN = "the token of a benchmark";

interface InspectorWindow {
  tickstate: { inspector: { select(entity: string): Promise<void> } };
}

/** The main thread's CPU until the page shows an NPC's machine, and then for each second of watching it. */
const inspected = bySize(async (kinds) => {
  const args = ["serve", writeGame({ kinds, tiles: 10_000, npcs: 1000 }), "--port=0", PATIENT];
  const server = new Child(CLI, args, { TICKSTATE_ADMIN_TOKEN: TOKEN });
  const url = `http://127.0.0.1:${(await server.ask<{ port: number }>("port")).port}`;
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: ["--disable-gpu", "--disable-background-networking"],
  });
  try {
    const game = await connect(url, GAME);
    const page = await browser.newPage(SCREENS["1280 by 720"]);
    const tools = await page.context().newCDPSession(page);
    await tools.send("Performance.enable", { timeDomain: "threadTicks" });
    const threadMs = async () => {
      const { metrics } = await tools.send("Performance.getMetrics");
      return 1000 * metrics.find(({ name }) => name === "TaskDuration")!.value;
    };
    await page.goto(`${url}/inspector/?room=${game.room.roomId}#token=${encodeURIComponent(TOKEN)}`);
    await page.waitForFunction(() => "tickstate" in window);
    await page.evaluate(() => (window as unknown as InspectorWindow).tickstate.inspector.select("beast0-0"));
    await page.waitForSelector("#inspector svg :text('hunting')", { state: "attached" });
    const [opening, before, start] = [await threadMs(), await page.textContent("#inspector"), performance.now()];
    await delay(SECONDS * SECOND_MS);
    const watching = (((await threadMs()) - opening) * SECOND_MS) / (performance.now() - start);
    assert.notEqual(await page.textContent("#inspector"), before, "The inspector stood still.");
    await game.leave();
    return { opening, watching };
  } finally {
    await browser.close();
    await server.stop();
  }
});

export const pages: Group = {
  title:
    "the CPU of Chromium's main thread, for a frame of the game, to open the inspector, and for a second of watching",
  cases: [
    {
      name: "playing",
      sizes: sizesFrom(5),
      unit: "NPCs",
      budgetMs: FRAME_MS,
      async measure(count) {
        const figures = await measurePage({ game: "arena", count, screen: SCREENS["1280 by 720"] }, SECONDS);
        assert.ok(figures.inSight > count / 2, `Only ${figures.inSight} were in sight.`);
        return { ms: figures.threadMs, note: `${figure(figures.framesPerSecond)} frames a second` };
      },
    },
    ...(["opening", "watching"] as const).map((name): Case => ({
      name: `inspector ${name}`,
      sizes: sizesFrom(10),
      unit: "kinds",
      budgetMs: SECOND_MS,
      measure: async (kinds) => ({ ms: (await inspected(kinds))[name] }),
    })),
  ],
};
