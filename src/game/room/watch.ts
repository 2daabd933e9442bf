import type { Game, Watcher } from "../../content/index.js";
import { gameFrom, readGame, watchFiles } from "../../content/internal.js";

interface Handlers {
  onLoad(game: Game): unknown;
  onError(error: Error): void;
}

/** Loads the folder again whenever one of its files changes. Resolves once they are watched. */
export function watchGame(folder: string, first: Game, { onLoad, onError }: Handlers): Promise<Watcher> {
  return watchFiles(first.files, {
    read: (sources) => readGame(folder, sources),
    onLoad: (rules, sources) => onLoad(gameFrom(rules, sources)),
    onError,
  });
}
