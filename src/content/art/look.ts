import { z } from "zod";
import { SIDES } from "../../protocol/internal.js";

export const MAX_FRAMES = 4096;
const ANIMATION = "expected a tag, frames such as [0, 1] or 4-7, or { frames: 4-7, fps: 8, once: true }";

const pixels = z.int().min(1).max(4096);
const gap = z.int().min(0).max(4096).default(0);
const fps = z.number().min(0.1).max(120);
const frames = z.union([z.int().min(0), z.array(z.int().min(0)).min(1).max(MAX_FRAMES), z.string()], ANIMATION);

/** A kind's `look` in the room file. */
export const look = z.strictObject({
  sheet: z.string().describe("The JSON that Aseprite or TexturePacker exports, or with grid an image."),
  grid: z
    .strictObject({ width: pixels, height: pixels, margin: gap, spacing: gap })
    .optional()
    .describe("The size of a frame. Frames are numbered row by row from 0."),
  fps: fps.optional().describe("Frames a second: 10 for a grid, and for Aseprite what each frame says."),
  animations: z
    .record(
      z.string(),
      z.union([frames, z.strictObject({ frames, fps: fps.optional(), once: z.boolean().optional() })], ANIMATION),
    )
    .default({})
    .describe("For each state, its frames, a tag, or another of these. A tag named after a state needs no entry."),
  scale: z.number().min(0.01).max(64).default(1).describe("The world's pixels for each of the sheet's."),
  anchor: z
    .strictObject({ x: z.number(), y: z.number() })
    .optional()
    .describe("Where the feet are in a frame. By default, the middle of its bottom edge."),
  faces: z.enum(SIDES).default("right").describe("The way that it is drawn facing."),
  turns: z.boolean().default(false).describe("Whether it is turned to its heading, when seen from above."),
});

export type LookSettings = z.output<typeof look>;
