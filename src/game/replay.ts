import { createReadStream } from "node:fs";
import { z } from "zod";
import type { Code, TransitionEvent } from "../fsm/index.js";
import { quote } from "../fsm/internal.js";
import { World, type WorldOptions } from "../world/index.js";
import { compileRules } from "../world/internal.js";
import { Playback } from "./journal.js";
import { type Hash, HASHED_PER_KIND, hashOf, LATEST_FORMAT, type RecordingHeader } from "./recording.js";

const LONGEST_LINE = 64 * 1024 * 1024;

const startRecord = z.object({ start: z.string() });
const hashed = z.object({ hash: z.int() });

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
  if (!run.hasStarted) throw new Error(`${file} is cut short within the saved world that it starts from.`);
  return run.result;
}

class Replay {
  readonly result: ReplayResult = { ticks: 0, players: [], complete: false, sawEntity: false };
  private world!: World;
  private playback!: Playback;
  private readonly hash: Hash;
  private readonly startParts: Buffer[] = [];
  private startBytes = 0;

  constructor(
    private readonly header: RecordingHeader,
    private readonly options: ReplayOptions,
  ) {
    const { recording, format, hasCode } = header;
    if (recording !== "tickstate") throw new Error("This is not a recording.");
    const hash = hashOf(format);
    if (!hash) throw new Error(`This has format ${quote(format)}; this release reads formats 1 to ${LATEST_FORMAT}.`);
    this.hash = hash;
    if (hasCode && !options.code) throw new Error("This game has code of its own. Name its folder with --module.");
    if (!header.startBytes) this.start(undefined);
  }

  get hasStarted(): boolean {
    return this.playback !== undefined;
  }

  apply(record: object): void {
    const { world, result } = this;
    if (!this.hasStarted) return this.addToStart(Buffer.from(startRecord.parse(record).start, "base64"));
    if ("end" in record) {
      result.complete = true;
      if (hashed.parse(record).hash !== this.hash(world)) result.differsAt = world.tick;
      return;
    }
    this.playback.apply(record);
    if ("op" in record) return this.follow();
    result.ticks++;
    if (hashed.parse(record).hash !== this.hash(world, HASHED_PER_KIND)) result.differsAt = world.tick;
  }

  private addToStart(part: Buffer): void {
    this.startParts.push(part);
    this.startBytes += part.length;
    if (this.startBytes >= this.header.startBytes!) this.start(Buffer.concat(this.startParts.splice(0)));
  }

  private start(saved: Uint8Array | undefined): void {
    const { header, options } = this;
    const rules = compileRules(header.game, options.code);
    const worldOptions: WorldOptions = {
      seed: header.seed,
      npcs: header.npcs,
      onFault: (entity, { state, message }) => {
        if (entity === options.entity)
          options.onTransition?.({ from: state, to: "(frozen)", reason: message }, this.world?.tick ?? 0, header);
      },
      // No task is run: the recording has their results.
      takeJob: () => {},
    };
    this.world = saved ? World.restore(rules, saved, worldOptions) : new World(rules, worldOptions);
    this.playback = new Playback(this.world);
    this.result.players = this.playback.players;
    this.follow();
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
