import { roomNameMistake } from "../src/content/internal.js";
import { quote, withStop } from "../src/fsm/internal.js";
import { keepRecordingsWithin, withGameRoutes } from "../src/game/index.js";
import { mountInspector } from "../src/inspect/index.js";
import {
  chooseAdminToken,
  type Host,
  isEveryAddress,
  lanHosts,
  log,
  mount,
  ownHost,
  startHost,
  tokenFragment,
  withLanRoute,
  withStaticFiles,
} from "../src/server/internal.js";
import { defineGameRoom } from "./game-room.js";
import { type LoadedGame, loadHostedGame, reloadOnChange } from "./loaded-game.js";
import { PAGE, withGamePage } from "./page.js";
import { type ServeOptions, type ServeSettings, serveSettings } from "./serve-options.js";

/** Where the page goes when static files take the root. */
const PAGE_BESIDE_STATIC = "play/";

/** A server that `serve` has started. */
export interface Serving extends Host {
  /** The address at which this machine reaches it, such as `http://127.0.0.1:2567`. */
  url: string;
  /** The token that opens the inspector and `/metrics`. */
  adminToken: string;
}

/**
 * Hosts game folders as `tickstate serve` does, and resolves once it listens. Each room is named after its folder.
 * Colyseus allows one server a process.
 * ```ts
 * const { url } = await serve("dungeon", { port: 2567, static: "dist" });
 * ```
 */
export async function serve(folders: string | string[], options: ServeOptions = {}): Promise<Serving> {
  const paths = [folders].flat();
  if (paths.length === 0) throw new TypeError("serve() needs at least one game folder.");
  const settings = serveSettings(paths, options);
  log.level = settings.logLevel;
  const adminToken = settings.adminToken || chooseAdminToken();
  const files = settings.static;
  const pagePath = files === undefined ? "" : PAGE_BESIDE_STATIC;
  const games = await loadGames(paths, pagePath, settings.map);

  const hosted = await startHost(
    {},
    {
      ...settings,
      adminToken,
      jwtSecret: settings.jwtSecret ?? process.env.TICKSTATE_JWT_SECRET,
      publicAddress: settings.publicAddress?.replace(/^\w+:\/\/|\/$/g, ""),
      page: files === undefined ? PAGE : undefined,
      games: [...games.keys()],
      routes: (next) =>
        withGameRoutes(withLanRoute(files === undefined ? next : withStaticFiles(next, files), settings.host), games),
      async beforeListen(server) {
        for (const [name, game] of games)
          await defineGameRoom(server, name, game, { ...settings, adminToken }).catch(adviseOnState);
        await settings.beforeListen?.(server);
      },
    },
  );

  const { server, port } = hosted;
  if (pagePath) await mount(server, `/${pagePath}`, (next) => withGamePage(next, games, pagePath));
  await mountInspector(server);
  if (settings.watch) await reloadOnChange(server, [...games.values()]);
  const closed = new AbortController();
  if (settings.maxRecordBytes !== undefined)
    void keepRecordingsWithin(settings.record!, settings.maxRecordBytes, closed.signal);

  const serving: Serving = {
    ...hosted,
    url: `http://${ownHost(settings.host)}:${port}`,
    adminToken,
    drain: (seconds) => hosted.drain(seconds).finally(() => closed.abort()),
  };
  if (settings.signals) stopOnSignals(serving, settings.drainSeconds);
  if (!settings.quiet) printAddresses([...games.keys()], serving, settings, pagePath);
  if (settings.signals) {
    process.send?.({ port });
    // For PM2's wait_ready.
    process.send?.("ready");
  }
  return serving;
}

async function loadGames(folders: string[], pagePath: string, map?: string): Promise<Map<string, LoadedGame>> {
  const games = new Map<string, LoadedGame>();
  for (const folder of folders) {
    const game = await loadHostedGame(folder, map);
    const { name } = game.rules.data;
    if (games.has(name))
      throw new Error(`Two folders are named ${quote(name)}, and rooms are named after them. Rename one.`);
    const mistake = roomNameMistake(name);
    if (mistake) throw new Error(`${mistake.message} ${mistake.remedy}`);
    game.path = pagePath;
    games.set(name, game);
  }
  return games;
}

function adviseOnState(error: Error): never {
  if (!(error.cause as NodeJS.ErrnoException | undefined)?.path) throw error;
  throw new Error(`${withStop(error.message)} Give --state a folder that can be written, or add --no-state.`, {
    cause: error,
  });
}

function stopOnSignals({ drain }: Host, drainSeconds: number): void {
  let stopping = false;
  const stop = async (seconds: number) => {
    stopping = true;
    log.info({ seconds }, "Draining.");
    // Rooms that were not saved have been logged.
    await drain(seconds).catch(() => process.exit(1));
    process.exit(0);
  };
  process.on("SIGTERM", () => stop(drainSeconds));
  // PM2 and some platforms stop a process with SIGINT. A second one is someone at a terminal who will not wait.
  process.on("SIGINT", () => stop(stopping ? 0 : drainSeconds));
  // A load test that dies must not leave its server behind.
  process.on("disconnect", () => stop(0));
}

function printAddresses(
  games: string[],
  { url, port, adminToken }: Serving,
  settings: ServeSettings,
  pagePath: string,
): void {
  const { host } = settings;
  const token = settings.adminToken ? "#token=<adminToken>" : tokenFragment(adminToken);
  const friends = lanHosts(host).map((name) => `http://${name}:${port}/`);
  console.log(`Tickstate is hosting ${games.join(", ")}.`);
  console.log(`  Play:                     ${url}/`);
  console.log(`  Play and inspect (admin): ${url}/${pagePath}${token}`);
  console.log(`  Watch any room (admin):   ${url}/inspector${token}`);
  if (friends.length > 0) console.log(`A friend on the same network can join at ${friends.join(" or ")}`);
  else if (isEveryAddress(host))
    console.log("No address of this machine on a network was found, so there is none to give a friend.");
  else console.log("Only this machine can connect. To let a friend on the same network join, add --host 0.0.0.0.");
}
