import { accessSync, constants, existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { z } from "zod";
import { quote } from "../src/fsm/internal.js";
import type { HostOptions } from "../src/server/internal.js";
import { pastLimit, STATE_FOLDER } from "../src/server/limits.js";
import { type GameOptions, gameOptions, parseOptions } from "./options.js";
import { isRedisUrl } from "../src/server/internal.js";

/** The options of `serve`. Each flag of `tickstate serve` is one, with the same default. */
export interface ServeOptions extends GameOptions, Omit<HostOptions, "page" | "games" | "routes"> {
  /** Opens the inspector and `/metrics`. By default TICKSTATE_ADMIN_TOKEN, or else a random one. */
  adminToken?: string;
  /** Joining needs a JWT signed with this. By default TICKSTATE_JWT_SECRET. */
  jwtSecret?: string;
  /** A folder or a Redis URL in which rooms and characters are kept, or false. By default `redis`, or else `.tickstate`. */
  state?: string | false;
  /** A folder whose files are served at `/`, such as a built client. Tickstate's own page is then at `/play/`. */
  static?: string;
  /** Gives running rooms each machine and module as it is saved, and lets the inspector save tuning to the files. */
  watch?: boolean;
  /** The oldest finished recordings are deleted past this size. */
  maxRecordBytes?: number;
  /** How long games that are not kept go on after SIGTERM or SIGINT; 3 by default. */
  drainSeconds?: number;
  /** The least level to log; `info` by default. */
  logLevel?: "debug" | "info" | "warn" | "error" | "silent";
  /** With false, signals are left alone, and a parent process is told nothing. Call `drain` to stop. */
  signals?: boolean;
  /** With true, the addresses are not printed. */
  quiet?: boolean;
}

const text = z.string().optional();
const count = z.int().min(1).optional();
const seconds = z.number().min(0).max(3600);
const hook = <T>() => z.custom<T>((value) => typeof value === "function", "Expected a function").optional();

const serveOptions = gameOptions.extend({
  port: z.int().min(0).max(65535).optional(),
  host: z.string().default("127.0.0.1"),
  state: z.union([z.string(), z.literal(false)]).optional(),
  static: z.string().min(1).optional(),
  watch: z.boolean().optional(),
  maxRecordBytes: count,
  drainSeconds: seconds.default(3),
  logLevel: z.enum(["debug", "info", "warn", "error", "silent"]).default("info"),
  signals: z.boolean().default(true),
  quiet: z.boolean().optional(),
  redis: text,
  publicAddress: text,
  beforeListen: hook<ServeOptions["beforeListen"]>(),
  auth: hook<ServeOptions["auth"]>(),
  jwtSecret: text,
  jwtAudience: text,
  jwtIssuer: text,
  origins: z.array(z.string()).optional(),
  trustProxy: z.array(z.string()).optional(),
  overloadSeconds: seconds.optional(),
  maxRooms: count,
  maxPlayers: count,
  maxMessageRate: count,
  maxBodyBytes: count,
  maxSendBufferBytes: count,
  maxRoomsPerAddress: count,
  maxSeatsPerAddress: count,
  maxJoinsPerAddress: count,
  maxGuestsPerAddress: count,
} satisfies Record<Exclude<keyof ServeOptions, keyof GameOptions>, z.ZodType>);

type Parsed = z.output<typeof serveOptions>;

/** The options of `serve`, checked and with their defaults. `state` is undefined if rooms are not kept. */
export type ServeSettings = Omit<Parsed, "state"> & { state?: string };

export function serveSettings(folders: string[], given: ServeOptions): ServeSettings {
  const options = parseOptions(serveOptions, given);
  checkOptions(options);
  const state = chooseState(options);
  if (options.static !== undefined) checkStaticFolder(options.static, [...folders, state, options.record]);
  return { ...options, state };
}

/** Where rooms are kept, if they are. */
function chooseState({ state, redis, reconnectSeconds }: Parsed): string | undefined {
  if (state === false) return undefined;
  if (reconnectSeconds > 0) return state ?? redis ?? resolve(STATE_FOLDER);
  if (state === undefined) return undefined;
  throw new Error("--state needs --reconnect-seconds above 0, or a restored room would have nobody to wait for.");
}

function checkOptions(options: Parsed): void {
  const { origins = [], redis, record, maxRecordBytes, npcs = 0, maxNpcs } = options;
  for (const origin of origins) {
    if (origin !== "*" && !(URL.canParse(origin) && new URL(origin).host))
      throw new Error(`--origins has ${quote(origin)}. Give origins such as https://game.example, or *.`);
  }
  // The URL may hold a password, so it is not repeated.
  if (redis && !isRedisUrl(redis)) throw new Error("--redis takes a URL such as redis://127.0.0.1:6379.");
  if (npcs > maxNpcs) throw new Error(`--npcs is ${npcs}. ${pastLimit("maxNpcs", maxNpcs)}`);
  if (record === undefined && maxRecordBytes !== undefined) throw new Error("--max-record-bytes needs --record.");
  if (record === undefined) return;
  try {
    mkdirSync(record, { recursive: true });
    accessSync(record, constants.W_OK);
  } catch (error) {
    throw new Error(`Cannot record into ${record}: ${(error as Error).message}`, { cause: error });
  }
}

/** Anyone can read a static folder, so it must hold none of the server's own. */
function checkStaticFolder(folder: string, privateFolders: (string | undefined)[]): void {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(
      `--static is ${quote(folder)}, which is not a folder. Build the client first, or correct the path.`,
    );
  const real = (path: string) => join(existsSync(path) ? realpathSync(path) : resolve(path), sep);
  const exposed = privateFolders.find((path) => path && !path.includes("://") && real(path).startsWith(real(folder)));
  if (exposed !== undefined)
    throw new Error(`--static would let anyone read ${quote(exposed)}. Give it a folder that holds only the client.`);
}
