/* Frames a second of the real page in Chromium, with a crowd in view. It takes the seconds and one game's name. */
import { loadavg } from "node:os";
import { describeHardware } from "../hardware.js";
import { measurePage, SCREENS } from "./measure-page.js";

const SECONDS = Number(process.argv[2] ?? 10);
const GAMES = [
  { game: "raid", count: 500 },
  { game: "arena", count: 500 },
  { game: "horde", count: 2500 },
] as const;

const rounded = (value: number) => Number(value.toFixed(1));

const rows = [];
for (const { game, count } of GAMES.filter(({ game }) => game === (process.argv[3] ?? game))) {
  for (const [name, screen] of Object.entries(SCREENS)) {
    const figures = await measurePage({ game, count, screen }, SECONDS);
    rows.push({
      game,
      screen: name,
      "in sight": figures.inSight,
      "frames/s": rounded(figures.framesPerSecond),
      "script ms": rounded(figures.scriptMs),
      "thread ms": rounded(figures.threadMs),
      "browser ms": rounded(figures.browserMs),
      load: rounded(loadavg()[0]),
    });
  }
}
console.log(`${describeHardware()}, Chromium with no GPU`);
console.table(rows);
