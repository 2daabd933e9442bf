import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { SourceLocation } from "../content/internal.js";
import { Recorder } from "../game/internal.js";
import { type Event, keyOf, type Move, movesUntil, Play } from "./play/play.js";
import { shrink } from "./search/shrink.js";
import type { Subject } from "./subject.js";

const MAX_NAME_LENGTH = 60;
/** In place of the time, so that the same search writes the same file. */
const STARTED_AT = new Date(0);

/** A broken rule or a reached goal, with a way to it. */
export interface Finding extends Event {
  /** Of its rule, if that is in explore.yaml. */
  location?: SourceLocation;
  moves: Move[];
  /** False if the moves, played from the start with no restore, do not show it. */
  repeats: boolean;
}

export function playThrough(subject: Subject, moves: Move[]): Play {
  const play = new Play(subject);
  for (const move of moves) play.apply(move);
  return play;
}

/** The same event by fewer and plainer moves, as far as these steps get it. */
export async function shrinkFinding(
  subject: Subject,
  found: Event & { moves: Move[] },
  steps: number,
): Promise<Finding> {
  const key = keyOf(found);
  let [event, spent]: [Event, number] = [found, 0];
  const trial = async (moves: Move[]) => {
    const play = new Play(subject);
    let played = 0;
    while (played < moves.length && (played === 0 || !play.events.has(key))) play.apply(moves[played++]);
    spent += play.steps + 1;
    if (!play.events.has(key) || play.world.players.seats < subject.plan.players.least) return undefined;
    event = play.events.get(key)!;
    // A command may cause it before the first tick of its move.
    const earlier = moves.slice(0, played - 1);
    const start = earlier.reduce((sum, { ticks }) => sum + ticks, 0);
    return [...earlier, ...movesUntil([moves[played - 1]], event.tick, start)];
  };
  // Only a difference after a restore needs the restores, and it may need the whole of its last move.
  const first = await trial(
    found.kind === "restore" ? found.moves : found.moves.map((move) => ({ ...move, restores: false })),
  );
  const moves = first ? await shrink(first, trial, () => spent >= steps) : found.moves;
  const rules = found.kind === "always" || found.kind === "reach" ? subject.plan[found.kind] : [];
  return { ...event, location: rules.find(({ name }) => name === found.name)?.location, moves, repeats: !!first };
}

/** Writes each as a recording, and gives the files. */
export async function writeFindings(subject: Subject, findings: Finding[], folder: string): Promise<string[]> {
  const files: string[] = [];
  for (const { kind, name, moves } of findings) {
    mkdirSync(folder, { recursive: true });
    const words = `${kind} ${name}`.toLowerCase().match(/[\p{L}\p{N}]+/gu)!;
    const stem = join(folder, [...words.join("-")].slice(0, MAX_NAME_LENGTH).join(""));
    let file = `${stem}.jsonl`;
    for (let copy = 2; files.includes(file); copy++) file = `${stem}-${copy}.jsonl`;
    files.push(file);

    const play = new Play(subject);
    let failure: Error | undefined;
    const recorder = new Recorder(file, play.world, undefined, (error) => (failure = error), STARTED_AT);
    play.observer = recorder;
    for (const move of moves) play.apply({ ...move, restores: false });
    await recorder.close();
    if (failure) throw new Error(`Cannot write ${file}: ${failure.message}`);
  }
  return files;
}
