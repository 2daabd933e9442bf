/* Frames a second of the real page in Chromium, with a crowd in view. It takes the seconds and one game's name.
   CHROMIUM names the browser's file. */
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";
import { describeHardware } from "../hardware.js";
import { startServer } from "../processes.js";

const CROWD = 500;
const WARM_UP_MS = 3000;
const SECONDS = Number(process.argv[2] ?? 10);
const CLI = new URL("../../src/cli/main.js", import.meta.url);

/** Each crowd starts within the box that the first player's screen shows. */
const GAMES = [
  { name: "raid", kinds: ["slime", "slime", "slime", "bat", "sentry"], left: 600, width: 280, top: 320, height: 120 },
  { name: "arena", kinds: ["villager", "robot", "boar", "guard"], left: 1300, width: 600, top: 300, height: 270 },
  { name: "horde", kinds: ["ghoul"], left: 660, width: 470, top: 470, height: 350, count: 2500 },
];
const SCREENS: Record<string, BrowserContextOptions> = {
  "1280 by 720": { viewport: { width: 1280, height: 720 } },
  "844 by 390, at 2x": { viewport: { width: 844, height: 390 }, deviceScaleFactor: 2 },
};

interface Watched {
  framesDrawn: number;
  tickstate: {
    game: { entities: Map<string, unknown> };
    stage: { positionOf(id: string): { x: number; y: number } | undefined };
  };
}

function crowded(
  folder: string,
  { name, kinds, left, width, top, height, count = CROWD }: (typeof GAMES)[number],
): string {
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

async function measure(browser: Browser, url: string, screen: BrowserContextOptions) {
  const page = await browser.newPage(screen);
  await page.addInitScript(countFrames);
  await page.goto(url);
  await page.waitForFunction(() => "tickstate" in window || document.querySelector("#join:not([hidden])"));
  if (await page.isVisible("#join")) await page.click("#join button");
  await page.waitForFunction(() => "tickstate" in window);
  await sleep(WARM_UP_MS);

  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const read = async (): Promise<Record<string, number>> => {
    const frames = await page.evaluate(() => (window as unknown as Watched).framesDrawn);
    const { metrics } = await tools.send("Performance.getMetrics");
    return { ...Object.fromEntries(metrics.map(({ name, value }) => [name, value])), frames };
  };
  const before = await read();
  await sleep(SECONDS * 1000);
  const after = await read();
  const inSight = await page.evaluate(countInSight);
  await page.close();
  const spent = (name: string) => after[name] - before[name];
  const msEach = (name: string) => Number(((1000 * spent(name)) / spent("frames")).toFixed(1));
  return {
    "in sight": inSight,
    "frames/s": Number((spent("frames") / spent("Timestamp")).toFixed(1)),
    "script ms": msEach("ScriptDuration"),
    "thread ms": msEach("TaskDuration"),
    load: Number(loadavg()[0].toFixed(1)),
  };
}

const folder = mkdtempSync(join(tmpdir(), "tickstate-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--disable-gpu", "--disable-background-networking"],
});
try {
  const rows = [];
  for (const game of GAMES.filter(({ name }) => name === (process.argv[3] ?? name))) {
    const path = crowded(folder, game);
    for (const [screen, options] of Object.entries(SCREENS)) {
      const server = await startServer(CLI, ["serve", "--port=0", path]);
      const figures = await measure(browser, server.url, options).finally(() => server.stop());
      rows.push({ game: game.name, screen, ...figures });
    }
  }
  console.log(`${describeHardware()}, Chromium ${browser.version()} with no GPU`);
  console.table(rows);
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
