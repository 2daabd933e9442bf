import { watch } from "node:fs";
import { dirname } from "node:path";
import { type Game, loadGame } from "../content/index.js";

/** Editors save in several steps. */
const SETTLE_MS = 100;
const GAME_FILE = /\.(ya?ml|jsonc?|tm[xj]|ts[xj]|t[xj])$/i;
const CODE_FILE = /\.[cm]?js$/i;

interface Handlers {
  onLoad(game: Game): void;
  onError(error: Error): void;
  /** Node never loads a module twice. */
  onCode(file: string): void;
}

/** Loads the folder again whenever one of its files is saved. */
export function watchGame(folder: string, first: Game, { onLoad, onError, onCode }: Handlers): void {
  const watched = new Set<string>();
  const timers = new Map<string, NodeJS.Timeout>();
  const onceSettled = (key: string, act: () => void) => {
    clearTimeout(timers.get(key));
    timers.set(key, setTimeout(act, SETTLE_MS));
  };
  const reload = () =>
    loadGame(folder).then((game) => {
      follow(game);
      onLoad(game);
    }, onError);
  // Folders and not files, because many editors save by replacing the file.
  const follow = ({ files }: Game) => {
    for (const directory of files.map(dirname)) {
      if (watched.has(directory)) continue;
      watched.add(directory);
      watch(directory, (_event, name) => {
        if (name === null || GAME_FILE.test(name)) onceSettled("game", reload);
        else if (first.code && CODE_FILE.test(name)) onceSettled("code", () => onCode(name));
      }).on("error", onError);
    }
  };
  follow(first);
}
