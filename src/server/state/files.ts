import { type FileHandle, mkdir, open } from "node:fs/promises";
import { dirname } from "node:path";

const PRIVATE_FOLDER = 0o700;
export const PRIVATE_FILE = 0o600;

/**
 * Makes a folder and its parents, safe from a power cut. False if it was there already.
 * Node's own recursive `mkdir` reports a read-only or full disk as ENOENT.
 */
export async function makeFolders(path: string): Promise<boolean> {
  return makeFolder(path).catch(async (error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT" || dirname(path) === path) throw error;
    await makeFolders(dirname(path));
    return makeFolder(path);
  });
}

/** As `makeFolders`, but it fails if the parent is missing. */
export async function makeFolder(path: string): Promise<boolean> {
  try {
    await mkdir(path, PRIVATE_FOLDER);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
  await syncFolder(dirname(path));
  return true;
}

/** Makes the names in a folder safe from a power cut. Windows cannot open a folder for that. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform !== "win32") await withFile(path, "r", (folder) => folder.sync());
}

export async function withFile(path: string, flags: string, use: (file: FileHandle) => Promise<void>): Promise<void> {
  const file = await open(path, flags);
  await use(file).finally(() => file.close());
}

export async function unlessMissing<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return undefined;
    throw error;
  });
}

/** False if what it works on is missing. */
export async function succeeds(work: Promise<unknown>): Promise<boolean> {
  return (await unlessMissing(work.then(() => true))) ?? false;
}
