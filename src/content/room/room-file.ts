import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { isIdentifier, isRaw, type Raw } from "../../fsm/internal.js";
import { POSES, SHAPES } from "../../protocol/internal.js";
import { MAX_KINDS, MAX_NPCS } from "../../world/internal.js";
import { look } from "../art/look.js";
import { GAME_MODULE, isGameModule, MODULE_FILE } from "../code/bundle.js";
import { readGameModule } from "../typed/game-module.js";
import { readDocument } from "../source/document.js";
import { checkKeyCode, DIRECTIONS, KEY_CODES } from "./keys.js";
import { mapEntries } from "./maps.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import { validate } from "../source/validate.js";
import { tableEntry } from "../tables/tables.js";

export const ROOM_FILES = ["room.yaml", "room.yml", "room.json"];
const RESERVED_BUTTONS = ["cancel", "moveX", "moveY", ...Object.keys(DIRECTIONS)];
const MAX_BUTTONS = 15;
const MAX_TEAMS = 32;
const MAX_COMMANDS = 256;
const MAX_CHOICES = 1000;
const MAX_MAPS = 1000;
const SEE_DOCS = "See the room file in docs/games.md.";
/** Without quotes, YAML reads a colour as a comment. */
const COLOR = {
  error: ({ input }: { input?: unknown }) =>
    `expected # and six hex digits${input === null ? " in quotes" : ""}, such as "#4f9cf9"`,
};
const EDITION =
  "expected 2, or no such line. For a game of edition 1, delete the line, and see in CHANGELOG.md what plays differently";
const REWIND = "expected a time from 0ms to 1s, such as 500ms";
const SPACING = "expected whole pixels from 1 to 512, such as 20, or no such line";
const TIME = /^(\d+\.?\d*|\.\d+) ?(ms|s)$/;

const name = z.string().regex(/^[\p{L}_][\p{L}\p{M}\p{N}_]{0,63}$/u, "expected up to 64 letters, digits and _");
export const kindName = name.refine((kind) => !["player", "path", "zone"].includes(kind), "this name is reserved");
const listOf = (item: z.ZodString, max: number, example: string) =>
  z
    .array(item, `expected a list of names, such as ${example}`)
    .max(max, `expected at most ${max}`)
    .refine((list) => new Set(list).size === list.length, "expected each name once");
const pixels = (max: number) => z.int().min(1).max(max);
const keyCodes = z.array(z.string().meta({ enum: KEY_CODES }));
const coordinate = z.number().min(-1e8).max(1e8);
const pathPoint = z.union(
  [coordinate, z.strictObject({ x: coordinate, y: coordinate })],
  "expected an x, or a point such as { x: 96, y: 64 }",
);
const rewind = z
  .union([z.literal(0), z.string().regex(TIME, REWIND)], REWIND)
  .transform((time) => (time === 0 ? 0 : parseFloat(time) / (time.endsWith("ms") ? 1000 : 1)))
  .refine((seconds) => seconds <= 1, REWIND);

const include = z.array(z.string(), "expected a list of files, such as [poison.yaml]").optional();

export const kind = z.strictObject({
  machine: z.string().describe("The machine's file."),
  include: include.describe("The files of machines to add to its own, as further regions."),
  width: pixels(512).default(24),
  height: pixels(512).default(44),
  range: pixels(4096).default(400).describe("How far off it notices a player, in pixels."),
  shape: z.enum(SHAPES).optional().describe("How the page draws it."),
  color: z
    .string(COLOR)
    .regex(/^#[0-9a-fA-F]{6}$/, COLOR)
    .optional(),
  poses: z.record(z.string(), z.enum(POSES)).optional().describe("A pose for each state that is not named after one."),
  look: look.optional().describe("Its sprite sheet, which the page draws in place of its shape."),
  team: z
    .string()
    .optional()
    .describe("By default, monsters for an NPC; heroes or the smallest of teams for a player."),
  gravity: z.int().min(0).max(30000).optional().describe("In place of the room's. With 0 it flies."),
  spacing: z
    .int(SPACING)
    .min(1, SPACING)
    .max(512, SPACING)
    .optional()
    .describe("How far its members keep from the middles of others that have spacing."),
  fieldOfView: z
    .int()
    .min(1)
    .max(360)
    .optional()
    .describe("It notices only enemies within this many degrees about the way it faces, with no wall between."),
  touches: listOf(z.string(), MAX_KINDS, "[monsters, enemies]")
    .optional()
    .describe("The groups for which touch fires. By default an NPC feels players, and a player nobody."),
});

const npcKind = kind
  .partial({ machine: true })
  .extend({ table: z.string().optional().describe("A table, each of whose rows is a kind. This is then their group.") })
  .meta({ anyOf: [{ required: ["machine"] }, { required: ["table"] }] });

const mapFile = z.string().optional().describe("A Tiled map: .tmx, .tmj or .json.");
const match = z.string().optional().describe("The file of the one machine that runs the room.");
const maxPlayers = z.int().min(1).max(1024);
const solid = z
  .array(z.string(), "expected a list of layers' names, such as [Ground]")
  .optional()
  .describe("The map's layers or groups that block, by name.");
const spawns = z
  .array(
    z.strictObject({
      kind: z.string(),
      name: z.string().min(1).optional().describe("By which machines reach it, as they do an object of the map."),
      x: coordinate.optional(),
      y: coordinate.optional(),
      path: z.array(pathPoint).min(1).optional().describe("Each patrol point. Seen from the side, its x is enough."),
      params: z
        .record(z.string(), z.union([z.number(), z.boolean(), z.string(), z.array(z.unknown()), z.looseObject({})]))
        .optional(),
    }),
  )
  .default([])
  .describe("Spawns besides the map's.");

const mapSettings = z.strictObject({
  map: mapFile,
  generate: z
    .string()
    .optional()
    .describe("A function of the module, which makes a map in Tiled's JSON for each room."),
  match,
  solid,
  spawns,
  maxPlayers: maxPlayers.optional(),
});

export const roomFile = z.strictObject({
  edition: z
    .int(EDITION)
    .min(2, EDITION)
    .max(2, EDITION)
    .optional()
    .describe("The number of this file's format. It may be left out."),
  world: z
    .enum(["side", "top", "none"])
    .optional()
    .describe("side, the default, has gravity and floors; top is seen from above; none has no map."),
  aim: z.boolean().optional().describe("Whether players aim, as with a mouse. Their machines then have the sense aim."),
  pointer: z
    .boolean()
    .optional()
    .describe(
      "Whether players point, with a mouse or a tap. Their machines then have the senses pointerX and pointerY.",
    ),
  rewind: rewind
    .optional()
    .describe("How far back a player's hits may be judged: 500ms by default, up to 1s. 0ms is off."),
  map: mapFile,
  maps: z
    .record(
      name,
      z.union([z.string(), mapSettings], "expected a file, or settings such as { map: cave.tmj, match: cave.yaml }"),
    )
    .refine((maps) => Object.keys(maps).length > 0, "expected at least one map")
    .refine((maps) => Object.keys(maps).length <= MAX_MAPS, `expected at most ${MAX_MAPS} maps`)
    .optional()
    .describe("Each map, in place of map. A new player starts on the first."),
  match,
  teams: listOf(kindName, MAX_TEAMS, "[red, blue]").optional().describe("Each player joins the smallest."),
  commands: listOf(z.string(), MAX_COMMANDS, "[ready]").optional().describe("The triggers that a client may fire."),
  solid,
  module: z
    .string()
    .optional()
    .describe("A JavaScript or TypeScript module that exports actions, guards, behaviours, tasks, onJoin and onLeave."),
  shared: z.string().optional().describe("A module of actions, guards and behaviours that clients run too."),
  about: z.string().max(2000).optional().describe("How to play, in plain text. The page shows it."),
  labels: z
    .record(z.string(), z.string('expected text, or "" to hide it').max(200))
    .optional()
    .describe("What the page calls a state, a param, a button, a command, a field, a kind, a team or a text value."),
  choices: z
    .record(
      z.string(),
      z.union(
        [z.string(), z.array(z.union([z.string(), z.number()])).max(MAX_CHOICES)],
        "expected the name of a table, a param or a group, or a list such as [rock, paper]",
      ),
    )
    .optional()
    .describe(
      "For a command's field, such as buy.item: the table, synced param, group or values that it is picked from.",
    ),
  showScores: z
    .array(z.string())
    .optional()
    .describe("The leaf states of the match in which a small screen too lists the players."),
  showStates: z.boolean().optional().describe("Whether players see each NPC's states over its head, as admins do."),
  maxSpawned: z.int().min(0).max(MAX_NPCS).optional().describe("How many NPCs machines may add; 10000 by default."),
  tickRate: z.int().min(10).max(120).default(30).describe("Ticks a second."),
  patchEvery: z.int().min(1).max(30).default(2).describe("Ticks between patches to clients."),
  maxPlayers: maxPlayers.default(256),
  maxSpectators: z.int().min(0).max(1024).optional().describe("How many may watch one room; 16 by default."),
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
    .refine((buttons) => Object.keys(buttons).length <= MAX_BUTTONS, `expected at most ${MAX_BUTTONS} buttons`)
    .default({})
    .describe("Each button, with its keys."),
  keys: z
    .strictObject({ left: keyCodes, right: keyCodes, up: keyCodes, down: keyCodes })
    .partial()
    .default({})
    .describe("The keys for the two axes."),
  tables: z
    .record(
      name.refine((table) => isIdentifier(table) && table !== "__proto__", "this name is reserved"),
      z.union([z.string(), tableEntry], "expected a file, or { file, public }"),
    )
    .optional()
    .describe("Each table that expressions read, with its file: CSV, TSV, YAML or JSON."),
  include: include.describe("The files of machines to add to that of every player and NPC, as further regions."),
  player: kind.optional(),
  players: z
    .record(
      name.refine((kind) => !["path", "zone"].includes(kind), "this name is reserved"),
      kind,
    )
    .refine((players) => Object.keys(players).length > 0, "expected at least one class")
    .optional()
    .describe("Each class of player, in place of player. The first is the default."),
  npcs: z
    .record(kindName, npcKind)
    .refine((npcs) => Object.keys(npcs).length < MAX_KINDS, `expected at most ${MAX_KINDS - 1} kinds`)
    .default({})
    .describe("Each kind of NPC. An object in the map with a kind as its class spawns one."),
  spawns,
});

export type RoomFile = z.output<typeof roomFile>;

export type MapSettings = z.output<typeof mapSettings>;

/** A map's settings, with the room's for those that it leaves out. */
export function settingsOfMap(room: RoomFile, name: string): MapSettings {
  const own = room.maps?.[name];
  const { map, match, solid, spawns, maxPlayers } = room;
  return { map, match, solid, spawns, maxPlayers, ...(typeof own === "string" ? { map: own } : own) };
}

export type KindSettings = Omit<z.output<typeof kind>, "machine" | "include">;

export interface CheckedRoom {
  room: RoomFile;
  raw: Raw;
  locationOf(path: PropertyKey[]): SourceLocation;
}

/** A room file as it was read. `room` is undefined if a setting is wrong. */
export type UncheckedRoom = Omit<CheckedRoom, "room"> & { room: RoomFile | undefined };

/** A game's room file, or the `game.ts` that stands in its place. */
export function findRoomFile(folder: string): string | undefined {
  const module = join(folder, GAME_MODULE);
  return ROOM_FILES.map((file) => join(folder, file)).find(existsSync) ?? (isGameModule(module) ? module : undefined);
}

/** What `findRoomFile` found, as plain data that is not yet checked. Undefined if it cannot be read. */
export async function readRoomData(file: string, sources: Sources): Promise<unknown> {
  return MODULE_FILE.test(file) ? readGameModule(file, sources) : readDocument(file, sources);
}

export async function readRoomFile(file: string, sources: Sources): Promise<UncheckedRoom | undefined> {
  const raw = await readRoomData(file, sources);
  if (raw === undefined) return undefined;
  const locationOf = (path: PropertyKey[]): SourceLocation =>
    sources.locationAtPath(Object(raw), path) ?? { file, line: 1 };
  const room = validate(roomFile, raw, locationOf, sources, SEE_DOCS);
  for (const group of ["buttons", "keys"] as const) {
    for (const [control, codes] of Object.entries(room?.[group] ?? {}))
      codes.forEach((code, index) => checkKeyCode(code, locationOf([group, control, index]), sources));
  }
  const isWhole = isRaw(raw) && checkNeeded(raw, locationOf, sources);
  return { room: isWhole ? room : undefined, raw: Object(raw), locationOf };
}

/** Checks the keys that depend on others. Returns true if there is no problem. */
function checkNeeded(raw: Raw, locationOf: CheckedRoom["locationOf"], sources: Sources): boolean {
  const problems: [path: PropertyKey[], message: string, remedy: string][] = [];
  const need = (value: unknown, ...path: PropertyKey[]) => {
    if (value === undefined) problems.push([path, `${path.join(".")} is missing.`, SEE_DOCS]);
  };
  if (raw.world === "none") {
    if (raw.aim === true) problems.push([["aim"], "With world: none there are no bodies to aim.", "Remove aim."]);
    if (raw.pointer === true)
      problems.push([["pointer"], "With world: none there is nothing to point at.", "Remove pointer."]);
  }
  for (const key of ["map", "spawns"].filter((key) => key in raw && "maps" in raw))
    problems.push([[key], `There are both ${key} and maps.`, "Move it into one of the maps."]);
  for (const { settings, pathOf } of mapEntries(raw)) {
    if (raw.world === "none") {
      for (const key of ["map", "generate", "solid"].filter((key) => settings[key] !== undefined))
        problems.push([pathOf(key), "With world: none there is no map.", `Remove ${key}.`]);
      continue;
    }
    need(settings.map ?? settings.generate, ...pathOf("map"));
    if (settings.map !== undefined && settings.generate !== undefined && "maps" in raw)
      problems.push([pathOf("generate"), "There are both map and generate.", "Remove one."]);
    for (const [index, spawn] of (Array.isArray(settings.spawns) ? settings.spawns : []).entries()) {
      if (!isRaw(spawn)) continue;
      const path = [...pathOf("spawns"), index];
      for (const axis of ["x", "y"]) need(spawn[axis], ...path, axis);
      if (raw.world === "top" && Array.isArray(spawn.path) && spawn.path.some((point) => typeof point === "number")) {
        const remedy = "Write each as { x: 96, y: 64 }.";
        problems.push([[...path, "path"], "With world: top a patrol point needs both x and y.", remedy]);
      }
    }
  }
  for (const [name, settings] of Object.entries(isRaw(raw.npcs) ? raw.npcs : {}))
    if (isRaw(settings)) need("machine" in settings ? settings.machine : settings.table, "npcs", name, "machine");
  if (!("players" in raw)) need(raw.player, "player");
  else if ("player" in raw) problems.push([["player"], "There are both player and players.", "Move it into players."]);
  const [players, npcs] = [raw.players ?? { player: raw.player }, raw.npcs].map(
    (all) => Object.keys(Object(all)).length,
  );
  if (npcs < MAX_KINDS && players + npcs + Number("match" in raw) > MAX_KINDS)
    problems.push([["npcs"], `Classes, NPCs and the match come to more than ${MAX_KINDS} kinds.`, "Merge some."]);

  for (const [path, message, remedy] of problems) sources.error(locationOf(path), message, remedy);
  return problems.length === 0;
}
