import { basename, dirname } from "node:path";
import { watch } from "chokidar";
import type { Game } from "../content/index.js";
import { findRoomFile, gameFrom, moduleOf, readGame, Sources, watchFiles } from "../content/internal.js";

const CODE_FILE = /\.[cm]?js$/i;

interface Handlers {
  onLoad(game: Game): unknown;
  onError(error: Error): void;
  /** Node never loads a module twice. */
  onCode(file: string): void;
}

/** Loads the folder again whenever one of its files changes. Resolves once they are watched. */
export async function watchGame(folder: string, first: Game, { onLoad, onError, onCode }: Handlers): Promise<void> {
  await watchFiles(first.files, {
    read: (sources) => readGame(folder, sources),
    onLoad: (rules, sources) => onLoad(gameFrom(rules, sources)),
    onError,
  });

  const module = moduleOf(findRoomFile(folder)!, new Sources());
  if (module === undefined) return;
  // Node does not say what a module imports, so the code around it stands for that.
  const root = dirname(module.path);
  const code = watch(root, {
    ignoreInitial: true,
    ignored: (path, stats) =>
      stats?.isFile() ? !CODE_FILE.test(path) : path !== root && /^(\.|node_modules$)/.test(basename(path)),
  });
  code.on("add", onCode).on("change", onCode);
  code.on("error", (error) => onError(error as Error));
  await new Promise<void>((resolve) => code.on("ready", resolve));
}
