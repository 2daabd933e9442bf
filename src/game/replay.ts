import { createReadStream } from "node:fs";
import { z } from "zod";
import type { Code, TransitionEvent } from "../fsm/index.js";
import { quote } from "../fsm/internal.js";
import { World } from "../world/index.js";
import { compileRules, loadKeyframe } from "../world/internal.js";
import { applyCommand, command } from "./commands.js";
import { type Hash, HASHED_PER_KIND, hashOf, LATEST_FORMAT, type RecordingHeader } from "./recording.js";

const LONGEST_LINE = 64 * 1024 * 1024;

const byFrame = z.array(z.int().nullable()).optional();
const tickRecord = z.object({
  tick: z.int(),
  frames: z.array(z.int()),
  aims: byFrame,
  moments: byFrame,
  hash: z.int(),
});
const endRecord = z.object({ end: z.int(), hash: z.int() });

export interface ReplayOptions {
  code?: Code;
  entity?: string;
  onTransition?(event: Pick<TransitionEvent, "from" | "to" | "reason">, tick: number, header: RecordingHeader): void;
}

export interface ReplayResult {
  ticks: number;
  players: string[];
  /** The first tick whose hash is not the recorded one. */
  differsAt?: number;
  /** False if the server stopped without closing the file. */
  complete: boolean;
  sawEntity: boolean;
}

export async function replay(file: string, options: ReplayOptions = {}): Promise<ReplayResult> {
  let run: Replay | undefined;
  let number = 0;
  for await (const { text, whole } of linesOf(file)) {
    number++;
    if (text === "") continue;
    let record: object;
    try {
      record = Object(JSON.parse(text));
    } catch {
      if (!run) break;
      // Only the last line can have been cut short by a kill or a full disk.
      if (whole)
        throw new Error(`${file}:${number}: This line is damaged. The ${run.result.ticks} ticks before it match.`);
      break;
    }
    try {
      if (run) run.apply(record);
      else run = new Replay(record as RecordingHeader, options);
    } catch (error) {
      const message = error instanceof z.ZodError ? "This is not a record of a recording." : (error as Error).message;
      throw new Error(`${file}:${number}: ${message}`, { cause: error });
    }
    if (run.result.differsAt !== undefined) break;
  }
  if (!run) throw new Error(`${file} is not a recording: it does not start with a whole header.`);
  return run.result;
}

class Replay {
  readonly result: ReplayResult = { ticks: 0, players: [], complete: false, sawEntity: false };
  private readonly world: World;
  private readonly hash: Hash;

  constructor(
    private readonly header: RecordingHeader,
    private readonly options: ReplayOptions,
  ) {
    const { recording, format, hasCode, game, seed, npcs, start } = header;
    if (recording !== "tickstate") throw new Error("This is not a recording.");
    const hash = hashOf(format);
    if (!hash) throw new Error(`This has format ${quote(format)}; this release reads formats 1 to ${LATEST_FORMAT}.`);
    this.hash = hash;
    if (hasCode && !options.code) throw new Error("This game has code of its own. Name its folder with --module.");
    const onFault = (entity: string, { state, message }: { state: string; message: string }) => {
      if (entity === options.entity)
        options.onTransition?.({ from: state, to: "(frozen)", reason: message }, this.world?.tick ?? 0, header);
    };
    // No task is run: the recording has their results.
    this.world = new World(compileRules(game, options.code), {
      seed,
      npcs,
      onFault,
      takeJob: () => {},
      unpopulated: start !== undefined,
    });
    if (start) loadKeyframe(this.world, start);
    this.result.players.push(...this.world.players.keys());
    this.follow();
  }

  apply(record: object): void {
    const { world, result } = this;
    if ("op" in record) {
      const parsed = command.parse(record);
      if (parsed.op === "join") result.players.push(parsed.player);
      applyCommand(world, parsed, this.header.game, this.options.code);
      this.follow();
    } else if ("end" in record) {
      result.complete = true;
      if (endRecord.parse(record).hash !== this.hash(world)) result.differsAt = world.tick;
    } else {
      const { tick, frames, aims, moments, hash } = tickRecord.parse(record);
      if (tick !== world.tick + 1) throw new Error(`Tick ${tick} follows tick ${world.tick}; lines are missing.`);
      world.step(
        Array.from({ length: frames.length / 4 }, (_, i) => {
          const [seat, moveX, moveY, buttons] = frames.slice(i * 4, i * 4 + 4);
          return [
            result.players[seat],
            { moveX, moveY, buttons, aim: aims?.[i] ?? undefined, moment: moments?.[i] ?? undefined },
          ] as const;
        }),
      );
      result.ticks++;
      if (hash !== this.hash(world, HASHED_PER_KIND)) result.differsAt = tick;
    }
  }

  private follow(): void {
    const { entity, onTransition } = this.options;
    const found = entity === undefined || this.result.sawEntity ? undefined : this.world.find(entity);
    if (!found) return;
    this.result.sawEntity = true;
    found.population.onTransition((event) => onTransition?.(event, this.world.tick, this.header), found.id);
  }
}

async function* linesOf(file: string): AsyncGenerator<{ text: string; whole: boolean }> {
  let rest = "";
  for await (const chunk of createReadStream(file, "utf8") as AsyncIterable<string>) {
    const lines = chunk.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    if (rest.length > LONGEST_LINE) throw new Error(`${file} has a line longer than ${LONGEST_LINE} characters.`);
    for (const line of lines) yield { text: line.trim(), whole: true };
  }
  yield { text: rest.trim(), whole: false };
}
