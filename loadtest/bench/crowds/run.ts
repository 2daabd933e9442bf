// Times one crowd in a process of its own, so that no other has trained the compiler. It prints the CPU of a tick, in ms.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { detourHorde } from "./detour.js";
import { type Guards, plainGuards } from "./guards.js";
import { plainHealers } from "./healers.js";
import { PlainBattle } from "./loop.js";
import { plainProjectiles } from "./projectiles.js";
import { type Battle, playerMove } from "./scenes.js";

export type Run =
  /** `root` is a built checkout of Tickstate. */
  | { root: string; folder: string; players?: number }
  | { loop: Battle; isLazy?: boolean }
  | { detour: number }
  | { guards: Guards }
  | { archers: number }
  | { healers: number };

const WARM_UP_TICKS = 150;
const TICKS = 150;
/** A small crowd runs for more ticks, so that it is as warm as a large one and its time can be measured. */
const MIN_MS = 700;
/** A slow one runs for fewer. */
const MAX_MS = 3000;

async function tickOf(run: Run): Promise<() => void> {
  if ("detour" in run) return detourHorde(run.detour);
  if ("guards" in run) return plainGuards(run.guards);
  if ("healers" in run) return plainHealers(run.healers);
  if ("archers" in run) return plainProjectiles(run.archers);
  if ("loop" in run) {
    const battle = new PlainBattle(run.loop, run.isLazy ?? false);
    return () => battle.step();
  }
  const load = (part: string) => import(pathToFileURL(join(run.root, "dist/src", part, "index.js")).href);
  const [{ loadGame }, { World }] = [await load("content"), await load("world")];
  const world = new World(await loadGame(run.folder), { seed: 1 });
  for (const { kind, x, y } of JSON.parse(readFileSync(join(run.folder, "more.json"), "utf8")))
    world.spawn(kind, 1, x, y);
  const players = Array.from({ length: run.players ?? 0 }, (_, index) => `player${index}`);
  for (const id of players) world.join(id);
  let tick = 0;
  return () => {
    world.step(players.map((id, index) => [id, playerMove(index, tick)]));
    tick++;
  };
}

function cpuMsPerTick(tick: () => void, ticks: number): number {
  const start = process.cpuUsage();
  let [count, ms] = [0, 0];
  while (ms < MAX_MS && (count < ticks || ms < MIN_MS)) {
    for (let i = 0; i < 10; i++) tick();
    count += 10;
    const { user, system } = process.cpuUsage(start);
    ms = (user + system) / 1000;
  }
  return ms / count;
}

const tick = await tickOf(JSON.parse(process.argv[2]));
cpuMsPerTick(tick, WARM_UP_TICKS);
console.log(cpuMsPerTick(tick, TICKS));
