import { z } from "zod";
import type { Code, Fault } from "../../fsm/index.js";
import { quote } from "../../fsm/internal.js";
import type { Rules } from "../../world/index.js";
import { compileRules, rulesVersionOf, Simulation, type SimulationOptions } from "../../world/internal.js";
import { noteFault } from "../room/faults.js";
import { Playback } from "../recording/journal.js";
import { HASHED_PER_KIND, hashOf, LATEST_FORMAT, type RecordingHeader } from "../recording/recording.js";
import { type FilePosition, DamagedLine, type RecordReader } from "../recording/record-reader.js";

const startRecord = z.object({ start: z.string() });
const hashed = z.object({ hash: z.int() });

type OnFault = (entity: string, fault: Fault, tick: number, header: RecordingHeader) => void;

/** All that a playhead has beside its world. */
export interface PlayheadState {
  header: RecordingHeader;
  rules: Rules;
  at: FilePosition;
  /** All who have been in the world, in the order of joining. By default, those who are in it. */
  players?: string[];
  reloads: number;
  faults: [entity: string, message: string][];
}

/** A world that is moved through a recording, a record at a time. */
export class Playhead {
  readonly world: Simulation;
  readonly header: RecordingHeader;
  /** The fault of each entity that froze lately. */
  readonly faults: Map<string, string>;
  reloads: number;
  /** The last record that was applied. */
  record: object | undefined;
  private readonly playback: Playback;
  /** The hash in the last record, if it had one. */
  private recorded: { hash: number; maxPerKind?: number } | undefined;

  /** `records` must be at the position. With no saved world, that is the start of the room. */
  constructor(
    readonly records: RecordReader,
    { header, rules, players, reloads, faults }: Omit<PlayheadState, "at">,
    saved: Uint8Array | undefined,
    onFault?: OnFault,
  ) {
    this.header = header;
    this.reloads = reloads;
    this.faults = new Map(faults);
    const options: SimulationOptions = {
      seed: header.seed,
      key: header.key,
      npcs: header.npcs,
      rulesVersion: rulesVersionOf(header),
      onFault: (entity, fault) => {
        noteFault(this.faults, entity, fault.message);
        onFault?.(entity, fault, this.world?.tick ?? 0, header);
      },
      // No task is run: the recording has their results.
      takeJob: () => {},
    };
    this.world = saved ? Simulation.restore(rules, saved, options) : new Simulation(rules, options);
    this.playback = new Playback(this.world, players);
  }

  /** Reads the header, and the saved world if one follows it. */
  static open(records: RecordReader, code: Code | undefined, onFault?: OnFault): Playhead {
    const header = readHeader(records);
    atLine(records, () => checkHeader(header, code));
    const saved = header.startBytes ? readStart(records, header.startBytes) : undefined;
    return atLine(records, () => {
      const rules = compileRules(header.game, code);
      return new Playhead(records, { header, rules, reloads: 0, faults: [] }, saved, onFault);
    });
  }

  get players(): string[] {
    return this.playback.players;
  }

  position(): PlayheadState {
    const { header, reloads, players, faults, records, world } = this;
    return { header, rules: world.rules, at: { ...records.at }, players: [...players], reloads, faults: [...faults] };
  }

  /** Applies the next record, and says what it was. Undefined at the end of the file. */
  next(): "command" | "tick" | "end" | undefined {
    const record = (this.record = this.records.next());
    return record && atLine(this.records, () => this.apply(record));
  }

  /** Whether the world has the last record's hash, if that had one. */
  matches(): boolean {
    const { recorded, header, world } = this;
    return !recorded || recorded.hash === hashOf(header.format)(world, recorded.maxPerKind);
  }

  private apply(record: object): "command" | "tick" | "end" {
    this.recorded = undefined;
    if ("end" in record) {
      this.recorded = hashed.parse(record);
      return "end";
    }
    this.playback.apply(record);
    if ("op" in record) {
      if (record.op === "redefine") this.reloads++;
      return "command";
    }
    this.recorded = { hash: hashed.parse(record).hash, maxPerKind: HASHED_PER_KIND };
    return "tick";
  }
}

function readHeader(records: RecordReader): RecordingHeader {
  try {
    const header = records.next();
    if (header) return header as RecordingHeader;
  } catch (error) {
    if (!(error instanceof DamagedLine)) throw error;
  }
  throw new Error(`${records.file} is not a recording: it does not start with a whole header.`);
}

function checkHeader({ recording, format, hasCode }: RecordingHeader, code: Code | undefined): void {
  if (recording !== "tickstate") throw new Error("This is not a recording.");
  if (!Number.isInteger(format) || format < 1 || format > LATEST_FORMAT)
    throw new Error(`This has format ${quote(format)}; this release reads formats 1 to ${LATEST_FORMAT}.`);
  if (hasCode && !code) throw new Error("This game has code of its own. Name its folder with --module.");
}

function readStart(records: RecordReader, bytes: number): Buffer {
  const parts: Buffer[] = [];
  for (let read = 0; read < bytes; read += parts.at(-1)!.length) {
    const record = records.next();
    if (!record) throw new Error(`${records.file} is cut short within the saved world that it starts from.`);
    parts.push(atLine(records, () => Buffer.from(startRecord.parse(record).start, "base64")));
  }
  return Buffer.concat(parts);
}

/** Gives what `work` throws the file and line of the last record. */
function atLine<T>({ file, at }: RecordReader, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const message = error instanceof z.ZodError ? "This is not a record of a recording." : (error as Error).message;
    throw new Error(`${file}:${at.lines}: ${message}`, { cause: error });
  }
}
