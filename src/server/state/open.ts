import { FolderStore } from "./folder-store.js";
import type { Store } from "./store.js";

/** `location` is a folder, or a Redis URL. */
export async function openStore(location: string): Promise<Store> {
  if (/^rediss?:\/\//.test(location) && URL.canParse(location))
    return (await import("./redis-store.js")).RedisStore.open(location);
  // It may hold a password, so it is not repeated.
  if (location.includes("://") || location === "")
    throw new Error("--state takes a folder, or a URL such as redis://127.0.0.1:6379.");
  return FolderStore.open(location).catch((error: Error) => {
    throw new Error(`Cannot keep rooms in ${location}: ${error.message}`, { cause: error });
  });
}
