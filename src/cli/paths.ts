import { fileURLToPath } from "node:url";

/** A file that ships in the package. */
export function shipped(path: string): string {
  return fileURLToPath(new URL(`../../../${path}`, import.meta.url));
}

export const ARENA = shipped("rooms/arena");
