// Seeking in ten minutes of four players, who hold keys at random: in the arena, the raid, and an arena of 20,000 NPCs.
import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { loadGame } from "../../src/content/index.js";
import { ReplayInspector, ReplaySubject, SeekableRecording } from "../../src/game/index.js";
import { describeHardware } from "../hardware.js";
import { figure, formatTable } from "../table.js";
import { PLAYERS, record } from "./record.js";
import { drawsFrom, newFolder } from "./support.js";

const SECONDS = 600;
const SEEKS = 100;
const CASES: [game: string, npcs?: number][] = [["arena"], ["raid"], ["arena", Number(process.argv[2] ?? 20_000)]];

const folder = newFolder();
const below = drawsFrom(2);

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function measure(name: string, npcs: number | undefined): Promise<string[]> {
  const game = await loadGame(fileURLToPath(new URL(`../../../rooms/${name}`, import.meta.url)));
  const file = join(folder, "room.jsonl");
  await record(file, game, SECONDS, npcs);

  const start = performance.now();
  const recording = new SeekableRecording(file, { code: game.code });
  await recording.indexed;
  const indexMs = performance.now() - start;
  if (recording.differsAt !== undefined || recording.cutShort)
    throw new Error(`The recording of ${name} does not replay.`);

  const subject = new ReplaySubject(recording);
  const inspector = new ReplayInspector(subject);
  const ask = async (request: object) => {
    const { error } = await inspector.handle("admin", request);
    if (error) throw new Error(error);
    return JSON.stringify(inspector.inspectionFor("admin"));
  };
  await ask({ op: "look", camera: { ...game.data.spawns[0], ...game.data.view } });
  await ask({ op: "step" });
  const marksMs = await timed(async () => {
    await ask({ op: "select", entity: PLAYERS[0] });
    while (inspector.inspectionFor("admin")!.timeline!.marks!.progress !== undefined) await delay(50);
  });

  const seekTo = async (ticks: number[]) => {
    const times = [];
    for (const to of ticks) times.push(await timed(() => ask({ op: "seek", to })));
    return times.sort((a, b) => a - b);
  };
  const random = await seekTo(
    Array.from({ length: SEEKS }, () => recording.first + below(recording.last - recording.first)),
  );
  // Backwards, so that each starts from a keyframe.
  const furthest = await seekTo(
    [...recording.keyframes.slice(1).map(({ tick }) => tick - 1), recording.last].reverse(),
  );
  const row = [
    name,
    figure(subject.head.world.npcCount),
    figure(statSync(file).size / 1e6, 1),
    figure(indexMs / 1000, 1),
    figure(recording.keyframes.length),
    figure(recording.keyframeBytes / 1e6, 1),
    figure(random[SEEKS / 2]),
    figure(Math.max(...random, ...furthest)),
    figure(marksMs / 1000, 1),
  ];
  inspector.close("admin");
  recording.close();
  return row;
}

const rows = [
  ["", "NPCs", "File, MB", "Indexing, s", "Keyframes", "Theirs, MB", "Seek p50, ms", "Worst, ms", "Marks, s"],
];
for (const [name, npcs] of CASES) rows.push(await measure(name, npcs));
console.log(`${describeHardware()}\n\n${formatTable(rows)}`);
process.exit();
