import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { imageSize } from "image-size";
import type { Art, Color } from "../../protocol/internal.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import { IS_WHOLE } from "./damage.js";

const MAX_BYTES = 16 * 1024 * 1024;
const MAX_BYTES_IN_ALL = 128 * 1024 * 1024;
const MAX_PIXELS_PER_SIDE = 16384;
/** SVG is left out, because a browser runs its scripts. */
const TYPES: Record<string, string> = {
  png: "image/png",
  jpg: "image/jpeg",
  gif: "image/gif",
  webp: "image/webp",
  bmp: "image/bmp",
};

export interface ArtFile {
  type: string;
  bytes: Buffer;
}

/** `index` is its position in the art's list of images. */
export interface Image {
  index: number;
  width: number;
  height: number;
}

type ReadResult = { path: string; width: number; height: number } | { message: string; remedy: string };

/**
 * The images that a game names. Each is held in memory under a hash of its bytes, so that no request ever reaches
 * the disk, and a browser may keep it for good.
 */
export class Images {
  readonly list: Art["images"] = [];
  readonly files = new Map<string, ArtFile>();
  private readonly read = new Map<string, ReadResult>();
  private readonly indices = new Map<string, number>();
  private bytes = 0;

  constructor(private readonly sources: Sources) {}

  /** What is wrong with the file is reported as `severity`, where it is named. */
  add(file: string, namedAt: SourceLocation, severity: "error" | "warning", transparent?: Color): Image | undefined {
    this.sources.use(file, namedAt);
    if (!this.read.has(file)) this.read.set(file, this.readFile(file));
    const read = this.read.get(file)!;
    if ("message" in read) return void this.sources.add({ severity, ...read }, namedAt);
    const { path, width, height } = read;
    const key = `${path} ${transparent}`;
    if (!this.indices.has(key)) this.indices.set(key, this.list.push({ path, transparent }) - 1);
    return { index: this.indices.get(key)!, width, height };
  }

  private readFile(file: string): ReadResult {
    const wrong = (what: string, remedy: string) => ({ message: `The image ${file} ${what}.`, remedy });
    let bytes;
    try {
      const stats = statSync(file);
      if (!stats.isFile()) return wrong("is not a file", "Name a file.");
      if (stats.size > MAX_BYTES) return wrong(`is larger than ${MAX_BYTES / 2 ** 20} MiB`, "Split it.");
      if (this.bytes + stats.size > MAX_BYTES_IN_ALL)
        return wrong(`takes the game's images past ${MAX_BYTES_IN_ALL / 2 ** 20} MiB`, "Use fewer or smaller ones.");
      bytes = readFileSync(file);
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code === "ENOENT") return wrong("is missing", "Check its name and folder.");
      return wrong(`cannot be read (${message})`, "Make it readable.");
    }
    const { type = "", width = 0, height = 0 } = measure(bytes) ?? {};
    if (!Object.hasOwn(TYPES, type) || !(width > 0 && height > 0))
      return wrong("is not a PNG, JPEG, GIF, WebP or BMP", "Export it as a PNG.");
    if (!IS_WHOLE[type](bytes)) return wrong("is damaged or cut short", "Export or copy it again.");
    if (Math.max(width, height) > MAX_PIXELS_PER_SIDE)
      return wrong(`is ${width} by ${height}`, `Keep each side within ${MAX_PIXELS_PER_SIDE} pixels.`);
    const path = `art/${createHash("sha256").update(bytes).digest("hex").slice(0, 20)}.${type}`;
    this.files.set(path, { type: TYPES[type], bytes });
    this.bytes += bytes.length;
    return { path, width, height };
  }
}

function measure(bytes: Buffer) {
  try {
    return imageSize(bytes);
  } catch {
    return undefined;
  }
}
