import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import type { Code } from "../fsm/index.js";
import { quote } from "../fsm/internal.js";
import { POSES, SHAPES } from "../protocol/internal.js";
import { LATEST_EDITION, MAX_KINDS, worldActions } from "../world/internal.js";
import { readDocument } from "./document.js";
import { checkKeyCode, KEY_CODES } from "./keys.js";
import { beside } from "./machines.js";
import { type Exports, importModule } from "./modules.js";
import { type Place, Sources } from "./sources.js";
import { validate } from "./validate.js";

export const ROOM_FILES = ["room.yaml", "room.yml", "room.json"];
export const DIRECTIONS = {
  left: ["ArrowLeft", "KeyA"],
  right: ["ArrowRight", "KeyD"],
  up: ["ArrowUp"],
  down: ["ArrowDown"],
};
const RESERVED_BUTTONS = ["cancel", "moveX", "moveY", ...Object.keys(DIRECTIONS)];
const MOST_BUTTONS = 15;
const COLOR = 'expected a colour in quotes, such as "#4f9cf9"';
const EDITION = `expected an edition that this release plays, from 1 to ${LATEST_EDITION}`;

const name = z.string().regex(/^[\p{L}_][\p{L}\p{M}\p{N}_]{0,63}$/u, "expected up to 64 letters, digits and _");
const pixels = (most: number) => z.int().min(1).max(most);
const keyCodes = z.array(z.string().meta({ enum: KEY_CODES }));
const coordinate = z.number().min(-1e8).max(1e8);

const kind = z.strictObject({
  machine: z.string().describe("The machine's file."),
  width: pixels(512).default(24),
  height: pixels(512).default(44),
  range: pixels(4096).default(400).describe("How far off it notices a player, in pixels."),
  shape: z.enum(SHAPES).optional().describe("How the page draws it."),
  color: z
    .string(COLOR)
    .regex(/^#[0-9a-fA-F]{6}$/, COLOR)
    .optional(),
  poses: z.record(z.string(), z.enum(POSES)).optional().describe("A pose for each state that is not named after one."),
});

export const roomFile = z.strictObject({
  edition: z
    .int(EDITION)
    .min(1, EDITION)
    .max(LATEST_EDITION, EDITION)
    .default(1)
    .describe("The rules that the game is played by. A new game should have the latest."),
  map: z.string().describe("A Tiled map: .tmx, .tmj or .json."),
  solid: z
    .array(z.string(), "expected a list of layers' names, such as [Ground]")
    .optional()
    .describe("The map's layers or groups that block, by name. It needs edition 2."),
  module: z
    .string()
    .optional()
    .describe("A JavaScript or TypeScript module that exports actions, guards, behaviours and tasks."),
  tickRate: z.int().min(10).max(120).default(30).describe("Ticks a second."),
  patchEvery: z.int().min(1).max(30).default(2).describe("Ticks between patches to clients."),
  maxPlayers: z.int().min(1).max(1024).default(256),
  gravity: z.int().min(1).max(30000).default(1800).describe("Pixels a second, each second."),
  view: z
    .strictObject({ width: pixels(16384), height: pixels(16384) })
    .default({ width: 1600, height: 1400 })
    .describe("The box around a player whose entities it is sent."),
  buttons: z
    .record(
      name.refine((button) => !RESERVED_BUTTONS.includes(button), "this name is reserved"),
      keyCodes,
    )
    .refine((buttons) => Object.keys(buttons).length <= MOST_BUTTONS, `expected at most ${MOST_BUTTONS} buttons`)
    .default({})
    .describe("Each button, with its keys."),
  keys: z
    .strictObject({ left: keyCodes, right: keyCodes, up: keyCodes, down: keyCodes })
    .partial()
    .default({})
    .describe("The keys for the two axes."),
  player: kind,
  npcs: z
    .record(
      name.refine((npc) => !["player", "path", "zone"].includes(npc), "this name is reserved"),
      kind,
    )
    .refine((npcs) => Object.keys(npcs).length < MAX_KINDS, `expected at most ${MAX_KINDS - 1} kinds`)
    .default({})
    .describe("Each kind of NPC. An object in the map with a kind as its class spawns one."),
  spawns: z
    .array(
      z.strictObject({
        kind: z.string(),
        x: coordinate,
        y: coordinate,
        path: z.array(coordinate).min(1).optional().describe("The x of each patrol point."),
        params: z.record(z.string(), z.union([z.number(), z.boolean(), z.string()])).optional(),
      }),
    )
    .default([])
    .describe("Spawns besides the map's."),
});

export type RoomFile = z.output<typeof roomFile>;

export function findRoomFile(folder: string): string | undefined {
  return ROOM_FILES.map((file) => join(folder, file)).find(existsSync);
}

export function readRoomFile(file: string, sources: Sources) {
  const raw = readDocument(file, sources);
  if (raw === undefined) return undefined;
  const placeOf = (path: PropertyKey[]): Place => sources.placeAlong(Object(raw), path) ?? { file, line: 1 };
  const room = validate(roomFile, raw, placeOf, sources, "See the room file in docs/games.md.");
  for (const group of ["buttons", "keys"] as const) {
    for (const [control, codes] of Object.entries(room?.[group] ?? {}))
      codes.forEach((code, index) => checkKeyCode(code, room!.edition, placeOf([group, control, index]), sources));
  }
  return { room, raw: Object(raw) as Record<string, unknown>, placeOf };
}

/** The module that a room file names, if any, and where it does. */
export function moduleOf(file: string, sources: Sources): { path: string; place?: Place } | undefined {
  const raw = Object(readDocument(file, sources));
  if (typeof raw.module !== "string") return undefined;
  return { path: beside(file, raw.module), place: sources.placeOf([raw, "module"]) };
}

/** The code of the game whose room file this is, if it has any. */
export async function readModuleOf(file: string, sources: Sources): Promise<Code | undefined> {
  const module = moduleOf(file, sources);
  return module && readModule(module.path, sources, module.place);
}

/** A game's code runs once in a process, so that a reload of its machines leaves what recordings depend on alone. */
const gameModules = new Map<string, Exports>();

export async function readModule(file: string, sources: Sources, namedAt?: Place): Promise<Code | undefined> {
  const place = namedAt ?? { file };
  const loading = new Sources();
  const exported = gameModules.get(resolve(file)) ?? (await importModule(file, loading, namedAt));
  if (!exported) {
    sources.use(file, namedAt);
    for (const read of loading.files) if (read !== file) sources.use(read, { file });
    for (const problem of loading.problems) sources.add(problem);
    return undefined;
  }
  gameModules.set(resolve(file), exported);
  const { actions, guards, behaviours, tasks } = { ...Object(exported.default), ...exported };
  const code = { actions, guards, behaviours, tasks };
  if (!actions && !guards && !behaviours && !tasks) {
    const message = `${file} exports no actions, guards, behaviours or tasks.`;
    sources.error(place, message, "Export at least one, as an object.");
  }
  for (const action of Object.keys(code.actions ?? {}).filter((action) => Object.hasOwn(worldActions, action))) {
    sources.error(place, `The action ${quote(action)} of ${file} is built in.`, "Give yours another name.");
  }
  return code;
}
