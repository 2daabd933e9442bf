import { join } from "node:path";
import { FolderRecords } from "./folder-records.js";
import type { Records } from "./records.js";
import { isRedisUrl } from "../redis-url.js";

/** The records called `name` in a folder or at a Redis URL, as the option `state` gives it. */
export async function openRecords(location: string, name: string): Promise<Records> {
  if (!isRedisUrl(location)) return new FolderRecords(join(location, name));
  return (await import("./redis-records.js")).RedisRecords.open(location, `tickstate:${name}:`);
}
