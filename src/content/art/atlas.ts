/* Reads the JSON that Aseprite and TexturePacker export. It is one format, with a few additions by each. */

import { parse } from "node:path";
import { z } from "zod";
import { isRaw } from "../../fsm/internal.js";
import type { Clip, Sheet } from "../../protocol/internal.js";
import { findBeside } from "../source/paths.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import { type Remedies, ExportedFile } from "../tiled/file.js";
import { clipsOfNames } from "./frame-names.js";
import type { Image, Images } from "./images.js";
import { MAX_FRAMES } from "./look.js";
import { clipsOfTags, tag } from "./tags.js";

const EXPORT = "Export the sheet again: from Aseprite with JSON Data and Tags, or from TexturePacker as JSON.";
const REMEDIES: Remedies = { empty: EXPORT, broken: EXPORT, wrong: EXPORT };

/** A sheet as its file has it. Each frame is a part of a `whole`, at `left` and `top`, since it may be trimmed. */
export interface SlicedSheet {
  frames: (Sheet["frames"][number] & { whole: { width: number; height: number } })[];
  tags: Map<string, Clip>;
}

const count = z.int().min(0);
const size = z.object({ w: count, h: count });
const frame = z.object({
  filename: z.string().optional(),
  frame: size.extend({ x: count, y: count }),
  rotated: z.boolean().default(false),
  spriteSourceSize: size.partial().extend({ x: z.number(), y: z.number() }).default({ x: 0, y: 0 }),
  sourceSize: size.optional(),
  duration: z.number().min(1).default(100),
});
const frames = z.custom<object>((frames) => frames instanceof Object, "expected a list or a hash of frames");
const picture = z.object({ image: z.string().optional(), size: size.optional().catch(undefined) });
const oneImage = z.object({
  frames,
  /** TexturePacker's export for PixiJS lists the frames of each animation by name. */
  animations: z.record(z.string(), z.array(z.string())).catch({}),
  meta: picture.extend({ frameTags: z.array(tag).max(MAX_FRAMES).default([]) }),
});
/** TexturePacker's export for Phaser. */
const manyImages = z.object({ textures: z.array(picture.extend({ frames })) });

export function readAtlas(
  path: string,
  namedAt: SourceLocation,
  images: Images,
  sources: Sources,
): SlicedSheet | undefined {
  const file = ExportedFile.read(path, sources, namedAt, REMEDIES);
  const written = file && parseAtlas(file);
  if (!file || !written) return undefined;
  const total = written.pages.reduce((sum, { frames }) => sum + Object.keys(frames).length, 0);
  if (total === 0 || total > MAX_FRAMES) {
    const message = `The sheet has ${total} frames.`;
    return sources.error(file.locationOf(["frames"]), message, `Export from 1 to ${MAX_FRAMES}.`);
  }

  const frames: SlicedSheet["frames"] = [];
  const names: string[] = [];
  for (const page of written.pages) {
    const image = readImage(page, file.locationOf(page.imagePath), images, sources);
    if (!image) return undefined;
    // In the order of the text, which an object does not keep for names such as "10".
    const keys = isRaw(page.frames) ? file.keysAt(page.framesPath) : [...(page.frames as unknown[]).keys()];
    for (const key of keys) {
      const read = file.parse(frame, page.frames[key as keyof object], [...page.framesPath, key]);
      if (!read) return undefined;
      const { x, y, w, h } = read.frame;
      if (x + (read.rotated ? h : w) > image.width || y + (read.rotated ? w : h) > image.height) {
        const message = `Frame ${frames.length} is not within the image, which is ${image.width} by ${image.height}.`;
        return sources.error(file.locationOf([...page.framesPath, key]), message, EXPORT);
      }
      frames.push(toFrame(read, image));
      names.push(typeof key === "string" ? key : (read.filename ?? ""));
    }
  }
  const tags =
    written.tags.length > 0
      ? clipsOfTags(written.tags, names, (...inner) => file.locationOf(["meta", "frameTags", ...inner]), sources)
      : clipsOfNames(names, written.animations);
  return tags && { frames, tags };
}

/** Either form of the file as a list of pages, each an image with its frames. */
function parseAtlas(file: ExportedFile) {
  if ("textures" in Object(file.data)) {
    const pages = file.parse(manyImages)?.textures.map((texture, index) => ({
      ...texture,
      imagePath: ["textures", index, "image"],
      framesPath: ["textures", index, "frames"],
    }));
    return pages && { pages, tags: [], animations: {} };
  }
  const written = file.parse(oneImage);
  if (!written) return undefined;
  const { frames, meta, animations } = written;
  const pages = [{ ...meta, frames, imagePath: ["meta", "image"], framesPath: ["frames"] }];
  return { pages, tags: meta.frameTags, animations };
}

/** A sheet and its image are often renamed together after the export, so the sheet's own name is tried last. */
function readImage(page: z.output<typeof picture>, at: SourceLocation, images: Images, sources: Sources) {
  const namesake = parse(at.file).name + (parse(page.image ?? "").ext || ".png");
  const path = findBeside(at.file, page.image || namesake, namesake);
  const image = images.add(path, at, "error");
  if (image && page.size && (page.size.w !== image.width || page.size.h !== image.height)) {
    const message = `The sheet is for an image of ${page.size.w} by ${page.size.h}, but ${path} is ${image.width} by ${image.height}.`;
    sources.warn(at, message, EXPORT);
  }
  return image;
}

function toFrame(written: z.output<typeof frame>, image: Image): SlicedSheet["frames"][number] {
  const { x, y, w: width, h: height } = written.frame;
  const { spriteSourceSize: part, sourceSize = written.frame, duration: ms, rotated } = written;
  // Aseprite's inner padding is counted in the frame, on every side, and not in the part of the sprite that it shows.
  const extra = width - (part.w ?? width);
  const padding = extra > 0 && extra === height - (part.h ?? height) ? extra / 2 : 0;
  return {
    image: image.index,
    x: x + padding,
    y: y + padding,
    width: width - 2 * padding,
    height: height - 2 * padding,
    ms,
    left: part.x,
    top: part.y,
    whole: { width: sourceSize.w, height: sourceSize.h },
    ...(rotated && { isRotated: true }),
  };
}
