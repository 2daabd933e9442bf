/*
 * Aseprite writes a tag's frames as they are numbered in its own file. The sheet has them elsewhere if it was packed
 * from several files, split by tags or layers, or exported without empty frames. The frames' names tell which.
 */

import { z } from "zod";
import { quote } from "../../fsm/internal.js";
import type { Clip } from "../../protocol/internal.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import { type NamedFrame, splitName, wordsOf } from "./frame-names.js";
import { MAX_FRAMES } from "./look.js";

const MAX_REPEATS = 100;
/** By default a frame is named `title (layer) #tag number.aseprite`, with only the parts that are needed. */
const DEFAULT_NAME = /\.ase(prite)?$/i;

export const tag = z.object({
  name: z.string(),
  from: z.int().min(0),
  to: z.int().min(0),
  direction: z.enum(["forward", "reverse", "pingpong", "pingpong_reverse"]).default("forward"),
  /** Aseprite writes it as text. 0 is for ever. */
  repeat: z.coerce.number().int().min(0).default(0),
});

type Tag = z.output<typeof tag>;

/** Neighbouring frames whose names count up from one stem: one file, one layer or one tag. */
type Sequence = NamedFrame[];

/** A tag with the indexes of its frames in the sheet. `file` is set if the sheet has several. */
interface PlacedTag {
  tag: Tag;
  frames: number[];
  file?: string;
}

export function clipsOfTags(
  tags: Tag[],
  names: string[],
  locationOf: (...path: number[]) => SourceLocation,
  sources: Sources,
): Map<string, Clip> | undefined {
  const placed = placeTags(tags, names);
  if (!placed) {
    const message = "The frames are of several files or layers, and the sheet does not say which each tag is for.";
    const remedy = "Export each file by itself or with Split Tags, and without Split Layers.";
    return sources.error(locationOf(), message, remedy);
  }
  const clips = new Map<string, Clip>();
  for (const { tag, frames, file } of placed) {
    if (frames.length === 0) {
      const message = `The tag ${quote(tag.name)} is frames ${tag.from} to ${tag.to}, which the sheet does not have.`;
      return sources.error(locationOf(tags.indexOf(tag)), message, "Export all frames, and turn Ignore Empty off.");
    }
    // A name that several files have is known only with its file's.
    const isShared = placed.some((other) => other.tag.name === tag.name && other.file !== file);
    for (const name of [...(isShared ? [] : [tag.name]), ...(file ? [`${file}_${tag.name}`] : [])])
      if (!clips.has(name)) clips.set(name, clipOf(tag, frames));
  }
  return clips;
}

/** Undefined if the names leave it open. */
function placeTags(tags: Tag[], names: string[]): PlacedTag[] | undefined {
  const frames = names.map(splitName);
  const sequences = splitWhere(
    frames,
    (frame, last) => frame.stem !== last.stem || (frame.number ?? Infinity) <= (last.number ?? -1),
  );
  const hasDefaultNames = names.every((name) => DEFAULT_NAME.test(name));
  const isSplitByTag = sequences.every((sequence) => tags.some((tag) => endsWithTag(sequence, tag)));
  if (isSplitByTag) {
    const byName = placeByName(tags, sequences);
    const isExact =
      byName?.length === tags.length && byName.every(({ tag, frames }) => frames.length === tag.to - tag.from + 1);
    if (isExact || frames.every(({ stem }) => stem.includes(" #"))) return byName;
  }

  const end = Math.max(...tags.map(({ to }) => to + 1));
  const byPosition = tags.map((tag) => ({ tag, frames: framesOf(tag, frames, false) }));
  if (sequences.length === 1) {
    const hasGaps = end > frames.length || frames.at(-1)!.number! - frames[0].number! >= frames.length;
    return hasDefaultNames && hasGaps ? tags.map((tag) => ({ tag, frames: framesOf(tag, frames, true) })) : byPosition;
  }
  // A file's tags are in order, so one that starts again may be the next file's first.
  const groups = splitWhere(tags, (tag, last) => tag.from <= last.from);
  if (!hasDefaultNames && (groups.length === 1 || end >= frames.length)) return byPosition;
  return placeByFile(groups, sequences, hasDefaultNames);
}

/** Each sequence is one tag. Tags with none were not exported. */
function placeByName(tags: Tag[], sequences: Sequence[]): PlacedTag[] | undefined {
  const unused = new Set(tags.toSorted((a, b) => b.name.length - a.name.length));
  const placed: PlacedTag[] = [];
  for (const sequence of sequences) {
    const tag = [...unused].find((tag) => endsWithTag(sequence, tag));
    if (!tag) return undefined;
    unused.delete(tag);
    const title = wordsOf(sequence[0].stem).slice(0, -wordsOf(tag.name).length);
    placed.push({ tag, frames: sequence.map(({ index }) => index), file: title.join("_") });
  }
  return placed.every(({ file }) => file === placed[0].file) ? placed.map((one) => ({ ...one, file: "" })) : placed;
}

/** Each sequence is one file, and each group its tags. */
function placeByFile(groups: Tag[][], files: Sequence[], byNumber: boolean): PlacedTag[] | undefined {
  if (groups.length !== files.length) return undefined;
  // A tag within the one before it may as well be nested in that. It starts a file only if the tags fill that file.
  const isInDoubt = groups.slice(1).some((group, index) => {
    const [first, last] = [group[0], groups[index].at(-1)!];
    const mayBeNested = first.from === last.from && first.to <= last.to;
    return mayBeNested && !group.some(({ to }) => to === files[index + 1].length - 1);
  });
  const placed = groups.flatMap((group, index) => {
    const file = wordsOf(files[index][0].stem).join("_") || `${index + 1}`;
    return group.map((tag) => ({ tag, file, frames: framesOf(tag, files[index], byNumber) }));
  });
  return isInDoubt || placed.some(({ frames }) => frames.length === 0) ? undefined : placed;
}

/** Empty if the tag runs past the last frame. Going `byNumber` allows for frames that were left out. */
function framesOf({ from, to }: Tag, sequence: Sequence, byNumber: boolean): number[] {
  const numbers = sequence.map(({ number }, position) => (byNumber && sequence.length > 1 ? number! : position));
  if (to > numbers.at(-1)!) return [];
  return sequence.filter((_, at) => numbers[at] >= from && numbers[at] <= to).map(({ index }) => index);
}

function endsWithTag([{ stem, number }, second]: Sequence, { name }: Tag): boolean {
  // The name of a tag's only frame may have no number, and then the digits are the tag's own.
  const endings = second || number === undefined ? [stem] : [stem, `${stem}${number}`];
  return endings.some((text) => ` ${wordsOf(text).join(" ")}`.endsWith(` ${wordsOf(name).join(" ")}`));
}

function splitWhere<T>(items: T[], startsAnother: (item: T, last: T) => boolean): T[][] {
  const parts: T[][] = [];
  items.forEach((item, index) => {
    if (index === 0 || startsAnother(item, items[index - 1])) parts.push([]);
    parts.at(-1)!.push(item);
  });
  return parts;
}

/** As in Aseprite, each pass of a ping-pong counts as one repeat, and the frame at a turn is shown once. */
function clipOf({ direction, repeat }: Tag, frames: number[]): Clip {
  const first = direction.endsWith("reverse") ? frames.toReversed() : frames;
  const isPingPong = direction.startsWith("pingpong");
  if (repeat === 0) return { frames: isPingPong ? [...first, ...first.slice(1, -1).reverse()] : first, once: false };
  const passes = Array.from({ length: Math.min(repeat, MAX_REPEATS) }, (_, pass) =>
    isPingPong && pass > 0 ? (pass % 2 ? first.toReversed() : first).slice(1) : first,
  );
  return { frames: passes.flat().slice(0, MAX_FRAMES), once: true };
}
