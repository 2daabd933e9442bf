import { mkdir } from "node:fs/promises";
import { basename, resolve } from "node:path";
import type { RegisteredHandler, Server } from "@colyseus/core";
import { z } from "zod";
import { quote } from "../src/fsm/internal.js";
import { mountInspector } from "../src/inspect/index.js";
import { adminTokenOf, currentServer, mount, type RoomClass } from "../src/server/internal.js";
import { defineGameRoom, gameRoom as roomClassOf } from "./game-room.js";
import type { RoomSettings } from "./hosted-game.js";
import { type LoadedGame, loadHostedGame, reloadOnChange } from "./loaded-game.js";
import { type GameOptions, gameOptions, parseOptions } from "./options.js";
import { withGamePage } from "./page.js";

/** The options of `mountGame`. */
export interface MountOptions extends GameOptions {
  /** The name of the room; the folder's by default. */
  name?: string;
  /** The path of the page; `/<name>` by default. */
  path?: string;
  /**
   * A folder or a Redis URL in which the game's rooms and characters outlive the process. It must be given before the server listens,
   * and all games of a server that have it share one. By default rooms are not kept, since the server's disk and
   * shutdown are yours to arrange.
   */
  state?: string;
  /** Gives running rooms each machine and module as it is saved, and lets the inspector save tuning to the files. */
  watch?: boolean;
}

const mountOptions = gameOptions.extend({ state: z.string().optional(), watch: z.boolean().optional() });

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
  const settings = parseOptions(schema, options);
  return {
    ...settings,
    // The server may not have been made yet.
    get adminToken() {
      return settings.adminToken || adminTokenOf(currentServer());
    },
  };
}

async function hostGame(folder: string, { record, map }: RoomSettings): Promise<LoadedGame> {
  const game = await loadHostedGame(folder, map);
  if (record !== undefined) await mkdir(record, { recursive: true });
  return game;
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
  await mount(server, path, (next) => withGamePage(next, games, path));
  game.path = `${path.replace(/\/$/, "")}/`.slice(1);
  await mountInspector(server);
  const handler = await defineGameRoom(server, name, game, settings);
  if (options.watch) await reloadOnChange(server, [game]);
  return handler;
}
