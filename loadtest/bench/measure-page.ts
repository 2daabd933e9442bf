/* Opens the real page in Chromium with a crowd in view, and times its frames. CHROMIUM names the browser's file. */
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { startServer } from "../processes.js";

const WARM_UP_MS = 3000;
const CLI = new URL("../../src/cli/main.js", import.meta.url);

/** Each crowd starts within the box that the first player's screen shows. */
const CROWDS = {
  raid: { kinds: ["slime", "slime", "slime", "bat", "sentry"], left: 600, width: 280, top: 320, height: 120 },
  arena: { kinds: ["villager", "robot", "boar", "guard"], left: 1300, width: 600, top: 300, height: 270 },
  horde: { kinds: ["ghoul"], left: 660, width: 470, top: 470, height: 350 },
};

export const SCREENS = {
  "1280 by 720": { viewport: { width: 1280, height: 720 } },
  "844 by 390, at 2x": { viewport: { width: 844, height: 390 }, deviceScaleFactor: 2 },
} satisfies Record<string, BrowserContextOptions>;

export interface CrowdedPage {
  game: keyof typeof CROWDS;
  /** How many NPCs are added round the player. */
  count: number;
  screen: BrowserContextOptions;
}

/** The times are the processor's, in milliseconds a frame. */
export interface PageFigures {
  inSight: number;
  framesPerSecond: number;
  /** JavaScript, with its patches and drawing calls. */
  scriptMs: number;
  /** All that the page's main thread does, which with no GPU includes filling the canvas. */
  threadMs: number;
  /** All of the browser's processes. */
  browserMs: number;
}

interface Watched {
  framesDrawn: number;
  tickstate: {
    game: { entities: Map<string, unknown> };
    stage: { positionOf(id: string): { x: number; y: number } | undefined };
  };
}

/** Starts a server and a browser with no GPU, counts the page's frames for some seconds, and stops both. */
export function measurePage(crowded: CrowdedPage, seconds: number): Promise<PageFigures> {
  return withCrowdedPage(crowded, (page, browser) => timeFrames(page, browser, seconds));
}

/** Calls `use` once the page has joined the game and warmed up. */
export async function withCrowdedPage<Result>(
  { game, count, screen }: CrowdedPage,
  use: (page: Page, browser: Browser) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "tickstate-"));
  let server, browser;
  try {
    server = await startServer(CLI, ["serve", "--port=0", copyWithCrowd(folder, game, count)]);
    browser = await chromium.launch({
      executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
      args: ["--disable-gpu", "--disable-background-networking"],
    });
    const page = await browser.newPage(screen);
    await page.addInitScript(countFrames);
    await page.goto(server.url);
    await page.waitForFunction(() => "tickstate" in window || document.querySelector("#join:not([hidden])"));
    if (await page.isVisible("#join")) await page.click("#join button");
    await page.waitForFunction(() => "tickstate" in window);
    await sleep(WARM_UP_MS);
    return await use(page, browser);
  } finally {
    await browser?.close();
    await server?.stop();
    rmSync(folder, { recursive: true });
  }
}

function copyWithCrowd(folder: string, name: CrowdedPage["game"], count: number): string {
  const { kinds, left, width, top, height } = CROWDS[name];
  const game = join(folder, name);
  cpSync(new URL(`../../../rooms/${name}`, import.meta.url), game, { recursive: true });
  const spawns = Array.from({ length: count }, (_, index) => ({
    kind: kinds[index % kinds.length],
    x: left + Math.round((index * width) / count),
    y: top + ((index * 37) % height),
  }));
  appendFileSync(join(game, "room.yaml"), `spawns: ${JSON.stringify(spawns)}\n`);
  // Ghouls would stand still once the player had fallen.
  const ghoul = join(game, "ghoul.yaml");
  if (name === "horde") writeFileSync(ghoul, readFileSync(ghoul, "utf8").replace(/damage: \d+/, "damage: 0"));
  return game;
}

function countFrames(): void {
  const watched = Object.assign(window, { framesDrawn: 0 });
  requestAnimationFrame(function count() {
    watched.framesDrawn++;
    requestAnimationFrame(count);
  });
}

function countInSight(): number {
  const { game, stage } = (window as unknown as Watched).tickstate;
  const places = [...game.entities.keys()].map((id) => stage.positionOf(id));
  return places.filter((at) => at && at.x >= 0 && at.x <= innerWidth && at.y >= 0 && at.y <= innerHeight).length;
}

async function timeFrames(page: Page, browser: Browser, seconds: number): Promise<PageFigures> {
  const pageTools = await page.context().newCDPSession(page);
  const browserTools = await browser.newBrowserCDPSession();
  await pageTools.send("Performance.enable", { timeDomain: "threadTicks" });
  const read = async (): Promise<Record<string, number>> => {
    const frames = await page.evaluate(() => (window as unknown as Watched).framesDrawn);
    const { metrics } = await pageTools.send("Performance.getMetrics");
    const { processInfo } = await browserTools.send("SystemInfo.getProcessInfo");
    const allProcesses = processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
    return { ...Object.fromEntries(metrics.map(({ name, value }) => [name, value])), frames, allProcesses };
  };
  const before = await read();
  await sleep(seconds * 1000);
  const after = await read();
  const spent = (name: string) => after[name] - before[name];
  const msEach = (name: string) => (1000 * spent(name)) / spent("frames");
  return {
    inSight: await page.evaluate(countInSight),
    framesPerSecond: spent("frames") / spent("Timestamp"),
    scriptMs: msEach("ScriptDuration"),
    threadMs: msEach("TaskDuration"),
    browserMs: msEach("allProcesses"),
  };
}
