import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A file that ships in the package. */
export function shipped(path: string): string {
  return fileURLToPath(new URL(`../../../${path}`, import.meta.url));
}

export function defaultGame(): string {
  return ["yaml", "yml", "json"].some((type) => existsSync(`room.${type}`)) ? "." : shipped("rooms/arena");
}
