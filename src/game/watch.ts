import { type FSWatcher, watch } from "node:fs";
import { dirname } from "node:path";
import { type Game, loadGame } from "../content/index.js";

/** Editors save in several steps. */
const SETTLE_MS = 100;
const GAME_FILE = /\.(ya?ml|jsonc?|tm[xj]|ts[xj]|t[xj])$/i;

/** Loads the folder again whenever one of its files is saved. Returns the call that stops it. */
export function watchGame(
  folder: string,
  first: Game,
  onLoad: (game: Game) => void,
  onError: (error: Error) => void,
): () => void {
  const watchers = new Map<string, FSWatcher>();
  let timer: NodeJS.Timeout | undefined;
  const reload = () =>
    loadGame(folder).then((game) => {
      follow(game);
      onLoad(game);
    }, onError);
  // Folders and not files, because many editors save by replacing the file.
  const follow = ({ files }: Game) => {
    for (const directory of files.map(dirname)) {
      if (watchers.has(directory)) continue;
      const watcher = watch(directory, (_event, name) => {
        if (name !== null && !GAME_FILE.test(name)) return;
        clearTimeout(timer);
        timer = setTimeout(reload, SETTLE_MS);
      });
      watchers.set(directory, watcher.on("error", onError));
    }
  };
  follow(first);
  return () => {
    clearTimeout(timer);
    for (const watcher of watchers.values()) watcher.close();
  };
}
