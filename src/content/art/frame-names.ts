import type { Clip } from "../../protocol/internal.js";

const EXTENSION = /\.(ase|aseprite|png|gif|jpe?g|webp|bmp|tga|tiff?|psd|svg)$/i;
const SEPARATORS = /[\s/\\_.#()-]+/;

/** A frame of a sheet. One named `hero/walk_03.png` has the stem `hero/walk_` and the number 3. */
export interface NamedFrame {
  index: number;
  stem: string;
  number: number | undefined;
}

export function splitName(name: string, index: number): NamedFrame {
  const bare = name.replace(EXTENSION, "");
  const digits = /(?<!\d)(\d+)\)?$/.exec(bare);
  return { index, stem: bare.slice(0, digits?.index), number: digits ? Number(digits[1]) : undefined };
}

export function wordsOf(text: string): string[] {
  return text.split(SEPARATORS).filter(Boolean);
}

/**
 * The animations of a sheet with no tags: those that it lists, and one for each stem of its frames' names. Each is also
 * known without the words that all start with, so that `hero/walk` beside `hero/idle` is `walk`.
 */
export function clipsOfNames(names: string[], listed: Record<string, string[]>): Map<string, Clip> {
  const found = new Map<string, number[]>();
  const frames = names.map(splitName).sort((a, b) => (a.number ?? -1) - (b.number ?? -1));
  for (const { index, stem } of frames) {
    const name = wordsOf(stem).join("_");
    if (name) found.set(name, [...(found.get(name) ?? []), index]);
  }
  const indexes = new Map(names.map((name, index) => [name, index]));
  for (const [name, list] of Object.entries(listed)) {
    const known = list.flatMap((frame) => indexes.get(frame) ?? []);
    if (known.length > 0) found.set(wordsOf(name).join("_"), known);
  }

  const all = [...found.keys()].map(wordsOf);
  let shared = 0;
  while (all.length > 1 && all.every((words) => words.length > shared + 1 && words[shared] === all[0][shared]))
    shared++;
  const short = [...found].map(([name, frames]) => [wordsOf(name).slice(shared).join("_"), frames] as const);
  return new Map([...short, ...found].map(([name, frames]) => [name, { frames, once: false }]));
}
