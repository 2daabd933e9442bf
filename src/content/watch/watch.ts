import { join, resolve, sep } from "node:path";
import type { FSWatcher } from "chokidar";
import { Sources } from "../source/sources.js";

/** How long to wait after the last change, since editors and git write a file in several steps. */
const SETTLE_MS = 100;
const POLL_MS = 100;

/** Files that are being watched. */
export interface Watcher {
  /** Stops watching. Until then the watcher keeps the process alive. */
  close(): Promise<void>;
}

export interface ReloadHandlers<T> {
  /** Whatever files this asks `sources` for are the ones watched from then on, even if they are broken or missing. */
  read(sources: Sources): T | undefined | Promise<T | undefined>;
  onLoad(loaded: T, sources: Sources): unknown;
  /** Gets a `DefinitionError` for a broken file, and whatever `onLoad` throws. */
  onError(error: Error): void;
}

/** Reads again, one read at a time, whenever a file of the last read changes. Resolves once `files` are watched. */
export async function watchFiles<T>(
  files: Iterable<string>,
  { read, onLoad, onError }: ReloadHandlers<T>,
): Promise<Watcher> {
  const { watch } = await import("chokidar");
  const watchers = new Map<string, FSWatcher>();
  let timer: NodeJS.Timeout | undefined;
  let queue = Promise.resolve();
  let closed = false;

  const onChange = () => {
    clearTimeout(timer);
    timer = setTimeout(() => (queue = queue.then(reload).catch(onError)), SETTLE_MS);
  };
  const add = (file: string) =>
    new Promise<void>((ready) => {
      // The system's events follow a file and not its path, so they miss a link or a folder above it that is replaced.
      const watcher = watch(resolve(file), {
        backend: "polling",
        pollingInterval: POLL_MS,
        ignoreInitial: true,
        // If the path is a folder, by mistake, do not poll everything in it.
        ignored: (path) => resolve(path).startsWith(join(resolve(file), sep)),
      });
      watcher.on("all", onChange).on("ready", ready);
      watcher.on("error", (error) => onError(error as Error));
      watchers.set(file, watcher);
    });
  const keepOnly = async (kept: Set<string>) => {
    for (const [file, watcher] of watchers) {
      if (kept.has(file)) continue;
      watchers.delete(file);
      await watcher.close();
    }
  };
  const reload = async (): Promise<void> => {
    const sources = new Sources();
    const loaded = await read(sources);
    if (closed) return;
    const added = [...sources.files].filter((file) => !watchers.has(file));
    if (added.length > 0) {
      // Read again once they are watched, since one could have changed in between.
      await Promise.all(added.map(add));
      return reload();
    }
    await onLoad(sources.assertClean(loaded), sources);
    await keepOnly(sources.files);
  };

  await Promise.all([...new Set(files)].map(add));
  return {
    async close() {
      closed = true;
      clearTimeout(timer);
      await keepOnly(new Set());
    },
  };
}
