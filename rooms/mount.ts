import { mkdir } from "node:fs/promises";
import type { RequestListener } from "node:http";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { RegisteredHandler, Server } from "@colyseus/core";
import { z } from "zod";
import { loadGame } from "../src/content/index.js";
import { formatProblem, quote } from "../src/fsm/internal.js";
import { withGameRoutes } from "../src/game/index.js";
import { mountInspector } from "../src/inspect/index.js";
import { adminTokenOf, currentServer, log, mount, type RoomClass, withPage } from "../src/server/internal.js";
import { defineGameRoom, gameRoom as roomClassOf } from "./game-room.js";
import type { HostedGame, RoomSettings } from "./hosted-game.js";

const PAGE = fileURLToPath(new URL("../page", import.meta.url));

/** The options of `gameRoom` and `mountGame`. Each is the flag of `tickstate serve` with that name, and has its default. */
export interface GameOptions {
  /** How many NPCs each room starts with. By default, those of the game's spawns. */
  npcs?: number;
  /** Makes every room draw the same random numbers. By default each room has a random seed. */
  seed?: number;
  /** A folder in which each room is recorded. */
  record?: string;
  /** How long a dropped client's seat is held; 20 by default. */
  reconnectSeconds?: number;
  /** The most entities that one client is sent; 4,096 by default. */
  maxViewEntities?: number;
  /** The most NPCs in all rooms of the process together; 4,000,000 by default. */
  maxNpcs?: number;
  /** Opens the page's inspector. By default the server's, or else TICKSTATE_ADMIN_TOKEN. With none, nobody gets in. */
  adminToken?: string;
}

/** The options of `mountGame`. */
export interface MountOptions extends GameOptions {
  /** The name of the room; the folder's by default. */
  name?: string;
  /** The path of the page; `/<name>` by default. */
  path?: string;
  /**
   * A folder or a Redis URL in which the game's rooms outlive the process. It must be given before the server listens,
   * and all games of a server that have it share one. By default rooms are not kept, since the server's disk and
   * shutdown are yours to arrange.
   */
  state?: string;
}

const gameOptions = z.strictObject({
  npcs: z.int().min(0).optional(),
  seed: z.int().optional(),
  record: z.string().optional(),
  reconnectSeconds: z.number().min(0).max(3600).default(20),
  maxViewEntities: z.int().min(1).max(16_384).default(4096),
  maxNpcs: z.int().min(0).default(4_000_000),
  adminToken: z.string().optional(),
});
const mountOptions = gameOptions.extend({ state: z.string().optional() });

/**
 * The Room class that hosts a game folder. Throws a `DefinitionError` that lists the folder's problems.
 * ```ts
 * server.define("dungeon", await gameRoom("dungeon"));
 * ```
 */
export async function gameRoom(folder: string, options: GameOptions = {}): Promise<RoomClass> {
  const settings = settingsOf(gameOptions, options);
  return roomClassOf(await hostGame(folder, settings), settings);
}

function settingsOf(schema: z.ZodType<RoomSettings>, options: GameOptions): RoomSettings {
  const { data: settings, error } = schema.safeParse(options);
  if (error) throw new TypeError(`The game's options are not valid.\n${z.prettifyError(error)}`);
  return {
    ...settings,
    // The server may not have been made yet.
    get adminToken() {
      return settings.adminToken || adminTokenOf(currentServer());
    },
  };
}

async function hostGame(folder: string, { record }: RoomSettings): Promise<HostedGame> {
  const rules = await loadGame(folder);
  for (const warning of rules.warnings) log.warn("%s", formatProblem(warning));
  if (record !== undefined) await mkdir(record, { recursive: true });
  return { rules, problems: [], warnings: [], sessions: new Set() };
}

/**
 * Defines a game folder's room on a server, and serves its page there. Call it before or after `listen`, but
 * before if it has `state`.
 * ```ts
 * await mountGame(server, "dungeon"); // the room "dungeon", played at /dungeon/
 * ```
 */
export async function mountGame(
  server: Server,
  folder: string,
  options: MountOptions = {},
): Promise<RegisteredHandler> {
  const { name = basename(resolve(folder)), path = `/${name}`, ...rest } = options;
  if (!/^[\w-]+$/.test(name))
    throw new Error(`${quote(name)} cannot name a room. Give the option name, with A to Z, digits, - and _.`);
  if (!/^\/([\w-]+\/)*[\w-]*$/.test(path))
    throw new Error(`The path is ${quote(path)}. Give one such as /play/dungeon, with A to Z, digits, - and _.`);
  const settings = settingsOf(mountOptions, rest);
  const game = await hostGame(folder, settings);
  const games = new Map([[name, game]]);
  await mount(server, path, (next) => withListing(withGameRoutes(withPage(next, PAGE), games), name, path));
  game.path = `${path.replace(/\/$/, "")}/`.slice(1);
  await mountInspector(server);
  return defineGameRoom(server, name, game, settings);
}

/** Tells the page which room to join, and the way from its path to the server's root. */
function withListing(next: RequestListener, name: string, path: string): RequestListener {
  const root = `./${"../".repeat(path.split("/").filter(Boolean).length)}`;
  return (request, response) => {
    if (request.method !== "GET" || request.url !== "/games") return next(request, response);
    response.writeHead(200, { "Content-Type": "application/json", "Tickstate-Root": root }).end(JSON.stringify([name]));
  };
}
