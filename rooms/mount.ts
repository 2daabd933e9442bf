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
import { gameRoom as roomClassOf, type HostedGame } from "./game-room.js";

const PAGE = fileURLToPath(new URL("../page", import.meta.url));

/** Each is the flag of `tickstate serve` with that name, and has the same default. */
export interface GameOptions {
  npcs?: number;
  seed?: number;
  /** A folder for recordings. */
  record?: string;
  reconnectSeconds?: number;
  maxViewEntities?: number;
  maxNpcs?: number;
  /** Opens the page's inspector. By default the server's, or else TICKSTATE_ADMIN_TOKEN. With none, nobody gets in. */
  adminToken?: string;
}

export interface MountOptions extends GameOptions {
  /** Of the room; the folder's by default. */
  name?: string;
  /** Of the page; `/<name>` by default. */
  path?: string;
}

const gameOptions = z.strictObject({
  npcs: z.int().min(0).optional(),
  seed: z.int().optional(),
  record: z.string().optional(),
  reconnectSeconds: z.number().min(0).max(3600).default(20),
  maxViewEntities: z.int().min(1).max(2048).default(512),
  maxNpcs: z.int().min(0).default(4_000_000),
  adminToken: z.string().optional(),
});

/**
 * The Room class that hosts a game folder. Throws a `DefinitionError` that lists the folder's problems.
 * ```ts
 * server.define("dungeon", await gameRoom("dungeon"));
 * ```
 */
export async function gameRoom(folder: string, options: GameOptions = {}): Promise<RoomClass> {
  return (await hostGame(folder, options)).room;
}

async function hostGame(folder: string, options: GameOptions): Promise<{ game: HostedGame; room: RoomClass }> {
  const { data: settings, error } = gameOptions.safeParse(options);
  if (error) throw new TypeError(`The game's options are not valid.\n${z.prettifyError(error)}`);
  const rules = await loadGame(folder);
  for (const warning of rules.warnings) log.warn("%s", formatProblem(warning));
  if (settings.record !== undefined) await mkdir(settings.record, { recursive: true });
  const game: HostedGame = { rules, problems: [], warnings: [], sessions: new Set() };
  const room = roomClassOf(game, {
    ...settings,
    // The server may not have been made yet.
    get adminToken() {
      return settings.adminToken || adminTokenOf(currentServer());
    },
  });
  return { game, room };
}

/**
 * Defines a game folder's room on a server, and serves its page there. Call it before or after `listen`.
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
  const { game, room } = await hostGame(folder, rest);
  const games = new Map([[name, game]]);
  await mount(server, path, (next) => withListing(withGameRoutes(withPage(next, PAGE), games), name, path));
  game.path = `${path.replace(/\/$/, "")}/`.slice(1);
  await mountInspector(server);
  return server.define(name, room);
}

/** Tells the page which room to join, and the way from its path to the server's root. */
function withListing(next: RequestListener, name: string, path: string): RequestListener {
  const root = `./${"../".repeat(path.split("/").filter(Boolean).length)}`;
  return (request, response) => {
    if (request.method !== "GET" || request.url !== "/games") return next(request, response);
    response.writeHead(200, { "Content-Type": "application/json", "Tickstate-Root": root }).end(JSON.stringify([name]));
  };
}
