import { dirname, join } from "node:path";
import { fraction, mix, quote } from "../../fsm/internal.js";
import type { Sources } from "../source/sources.js";
import { ExportedFile, MAX_MAP_BYTES } from "../tiled/file.js";

const MAX_SECONDS = 5;
const REMEDY = "Return a map as Tiled writes it in JSON.";

/** A function of a game's module. `random` gives numbers from 0 up to 1, the same ones for the same seed. */
export type Generator = (random: () => number) => unknown;

/** Runs a generator, and gives its map as if it were a file beside the room file. Throws, with the cause, if there is none. */
export async function generateFile(
  { name, generator }: { name: string; generator: Generator },
  seed: number,
  roomFile: string,
  sources: Sources,
): Promise<ExportedFile | undefined> {
  let draws = 0;
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error(`It took more than ${MAX_SECONDS} s.`)), MAX_SECONDS * 1000);
  });
  try {
    const map = await Promise.race([generator(() => fraction(mix(mix(0, seed), draws++))), late]);
    if (typeof map !== "object" || map === null) throw new Error(`It returned ${quote(map)}. ${REMEDY}`);
    const text = JSON.stringify(map);
    if (text.length > MAX_MAP_BYTES) throw new Error(`Its map is larger than ${MAX_MAP_BYTES / 1024} KiB.`);
    const remedies = { empty: REMEDY, broken: REMEDY, wrong: REMEDY };
    return ExportedFile.fromText(join(dirname(roomFile), `${name}()`), text, sources, remedies);
  } finally {
    clearTimeout(timer);
  }
}
