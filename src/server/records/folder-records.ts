import { randomUUID } from "node:crypto";
import { link, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { makeFolders, PRIVATE_FILE, syncFolder, unlessMissing } from "../state/files.js";
import { ABSENT, type Records, type Stored } from "./records.js";

/**
 * `<collection>/<first two letters of the id>/<id>/<version>`. A version is written under another name and then linked,
 * which fails if it exists. So of two writers only one succeeds, and a reader never sees half a record.
 */
export class FolderRecords implements Records {
  constructor(private readonly root: string) {}

  async read(key: string): Promise<Stored> {
    const folder = this.folderOf(key);
    for (;;) {
      const version = Math.max(0, ...(await versionsIn(folder)));
      if (version === 0) return ABSENT;
      const bytes = await unlessMissing(readFile(join(folder, String(version))));
      // If a later version has replaced it meanwhile, the name may have been taken again by a write that will fail.
      if (bytes && Math.max(...(await versionsIn(folder))) === version) return { version, bytes };
    }
  }

  async write(key: string, version: number, bytes: Buffer) {
    const folder = this.folderOf(key);
    if (version === 0) await makeFolders(folder);
    const draft = join(folder, `${randomUUID()}.draft`);
    try {
      await writeFile(draft, bytes, { mode: PRIVATE_FILE, flush: true });
      await link(draft, join(folder, String(version + 1)));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
      throw error;
    } finally {
      await rm(draft, { force: true });
    }
    await syncFolder(folder);
    // The name was also free if that version has come and gone.
    const versions = await versionsIn(folder);
    const latest = Math.max(...versions);
    await Promise.all(
      versions.filter((old) => old < latest).map((old) => rm(join(folder, String(old)), { force: true })),
    );
    return latest === version + 1;
  }

  async *keys(collection: string) {
    const folder = join(this.root, collection);
    for (const shard of await foldersIn(folder))
      for (const id of await foldersIn(join(folder, shard))) yield `${collection}/${id}`;
  }

  close() {}

  private folderOf(key: string): string {
    const [collection, id] = key.split("/");
    return join(this.root, collection, id.slice(0, 2), id);
  }
}

async function versionsIn(folder: string): Promise<number[]> {
  return ((await unlessMissing(readdir(folder))) ?? []).filter((name) => /^\d+$/.test(name)).map(Number);
}

async function foldersIn(folder: string): Promise<string[]> {
  const entries = (await unlessMissing(readdir(folder, { withFileTypes: true }))) ?? [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
}
