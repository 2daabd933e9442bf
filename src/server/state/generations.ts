import { decodeLines } from "./lines.js";

/*
 * A room is kept in numbered generations. `world.<n>` is a snapshot, and `log.<n>` is what happened after it, as lines
 * of a checksum, a space and a `LogLine` in JSON. This is kept-room format 2. It differs from format 1 in that a
 * snapshot may refer to the room's other parts.
 */
export const FORMAT = 2;

/** What a room stores beside its world. Its loader knows the other keys. */
export interface Metadata {
  /** The name of its room type. */
  game: string;
}

export interface LogLine {
  /** In a log's first line. */
  format?: number;
  /** In a log's first line: the size of the log before it, if nothing is missing between that and this one. */
  follows?: number;
  entries?: object[];
  /** The room's metadata as of the end of this line. Left out while it stays the same. */
  facts?: Metadata;
}

/** A snapshot that may be damaged, and all that is known to have happened since. */
export interface Generation {
  number: number;
  snapshot: Buffer;
  entries: object[];
  metadata: Metadata;
  /** Reads one of the room's other parts. A missing one is empty. */
  read(part: string): Promise<Buffer>;
}

/** NaN for a part that is neither a snapshot nor a log. */
export function generationOf(part: string): number {
  return Number(/^(?:world|log)\.(\d+)$/.exec(part)?.[1]);
}

function decodeLog(log: Buffer): { lines: LogLine[]; bytes: number } {
  const { lines, bytes } = decodeLines<LogLine>(log);
  if (lines.length > 0 && lines[0].format !== 1 && lines[0].format !== FORMAT)
    throw new Error(`The room is kept in format ${lines[0].format}; this release reads formats 1 to ${FORMAT}.`);
  return { lines, bytes };
}

/** Newest first. Each includes the logs of later generations, up to the first gap. */
export async function* readGenerations(
  parts: string[],
  read: (part: string) => Promise<Buffer>,
): AsyncGenerator<Generation> {
  const numbers = parts.filter((part) => part.startsWith("log.")).map(generationOf);
  let later: { number: number; lines: LogLine[] } | undefined;
  for (const number of numbers.filter(Number.isInteger).sort((a, b) => b - a)) {
    const own = decodeLog(await read(`log.${number}`));
    if (own.lines.length === 0) continue;
    const goesOn = later?.number === number + 1 && later.lines[0].follows === own.bytes;
    const lines: LogLine[] = goesOn ? [...own.lines, ...later!.lines] : own.lines;
    later = { number, lines };
    if (!parts.includes(`world.${number}`)) continue;
    yield {
      number,
      snapshot: await read(`world.${number}`),
      entries: lines.flatMap(({ entries = [] }) => entries),
      metadata: lines.findLast(({ facts }) => facts)!.facts!,
      read: async (part) => (parts.includes(part) ? read(part) : Buffer.alloc(0)),
    };
  }
}
