import { existsSync } from "node:fs";
import { win32 } from "node:path";
import { z } from "zod";
import { isRaw, quote } from "../../fsm/internal.js";
import type { Clip, Frame } from "../../protocol/internal.js";
import { resolveBeside } from "../machines/machines.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import { type Remedies, ExportedFile } from "../tiled/file.js";
import type { Images } from "./images.js";
import { MAX_FRAMES } from "./look.js";

const EXPORT = "Export the sprite sheet from Aseprite again, with JSON Data and Tags.";
const ASEPRITE: Remedies = { empty: EXPORT, broken: EXPORT, wrong: EXPORT };
const MAX_REPEATS = 100;

/** A sheet as its file has it. Each frame is a part of a `whole`, at `left` and `top`, since it may be trimmed. */
export interface SlicedSheet {
  frames: (Frame & { left: number; top: number; whole: { width: number; height: number } })[];
  tags: Map<string, Clip>;
}

const count = z.int().min(0);
const size = z.object({ w: count, h: count });
const frame = z.object({
  frame: size.extend({ x: count, y: count }),
  rotated: z.literal(false).optional(),
  spriteSourceSize: z.object({ x: z.number(), y: z.number() }).default({ x: 0, y: 0 }),
  sourceSize: size.optional(),
  duration: z.number().min(1).default(100),
});
const tag = z.object({
  name: z.string(),
  from: count,
  to: count,
  direction: z.enum(["forward", "reverse", "pingpong", "pingpong_reverse"]).default("forward"),
  /** Aseprite writes it as text. 0 is for ever. */
  repeat: z.coerce.number().int().min(0).default(0),
});
const sheet = z.object({
  frames: z.custom<object>((frames) => frames instanceof Object, "expected a list or a hash of frames"),
  meta: z.object({ image: z.string(), frameTags: z.array(tag).max(MAX_FRAMES).default([]) }),
});

export function readAseprite(
  path: string,
  namedAt: SourceLocation,
  images: Images,
  sources: Sources,
): SlicedSheet | undefined {
  const file = ExportedFile.read(path, sources, namedAt, ASEPRITE);
  const written = file?.parse(sheet);
  if (!file || !written) return undefined;
  // In the order of the text, which an object does not keep for names such as "10".
  const keys = isRaw(written.frames) ? file.keysAt(["frames"]) : [...(written.frames as unknown[]).keys()];
  if (keys.length === 0 || keys.length > MAX_FRAMES) {
    const message = `The sheet has ${keys.length} frames.`;
    return sources.error(file.locationOf(["frames"]), message, `Export from 1 to ${MAX_FRAMES}.`);
  }
  const image = images.add(findImage(path, written.meta.image), file.locationOf(["meta", "image"]), "error");
  if (!image) return undefined;

  const frames: SlicedSheet["frames"] = [];
  for (const key of keys) {
    const read = file.parse(frame, written.frames[key as keyof object], ["frames", key]);
    if (!read) return undefined;
    const { x, y, w: width, h: height } = read.frame;
    if (x + width > image.width || y + height > image.height) {
      const message = `Frame ${frames.length} is not within the image, which is ${image.width} by ${image.height}.`;
      return sources.error(file.locationOf(["frames", key]), message, EXPORT);
    }
    const { spriteSourceSize: corner, sourceSize = read.frame, duration: ms } = read;
    const whole = { width: sourceSize.w, height: sourceSize.h };
    frames.push({ image: image.index, x, y, width, height, ms, left: corner.x, top: corner.y, whole });
  }

  const tags = new Map<string, Clip>();
  for (const [index, each] of written.meta.frameTags.entries()) {
    if (each.from > each.to || each.to >= frames.length) {
      const message = `The tag ${quote(each.name)} is frames ${each.from} to ${each.to}, but the sheet has 0 to ${frames.length - 1}.`;
      return sources.error(file.locationOf(["meta", "frameTags", index]), message, `${EXPORT} Turn Ignore Empty off.`);
    }
    if (!tags.has(each.name)) tags.set(each.name, clipOf(each));
  }
  return { frames, tags };
}

/** Some versions of Aseprite write the image's absolute path on the artist's machine. */
function findImage(sheet: string, written: string): string {
  const path = resolveBeside(sheet, written);
  return win32.isAbsolute(written) && !existsSync(path) ? resolveBeside(sheet, win32.basename(written)) : path;
}

/** As in Aseprite, each pass of a ping-pong counts as one repeat, and the frame at a turn is shown once. */
function clipOf({ from, to, direction, repeat }: z.output<typeof tag>): Clip {
  const first = Array.from({ length: to - from + 1 }, (_, index) => from + index);
  if (direction.endsWith("reverse")) first.reverse();
  const isPingPong = direction.startsWith("pingpong");
  if (repeat === 0) return { frames: isPingPong ? [...first, ...first.slice(1, -1).reverse()] : first, once: false };
  const passes = Array.from({ length: Math.min(repeat, MAX_REPEATS) }, (_, pass) =>
    isPingPong && pass > 0 ? (pass % 2 ? first.toReversed() : first).slice(1) : first,
  );
  return { frames: passes.flat().slice(0, MAX_FRAMES), once: true };
}
