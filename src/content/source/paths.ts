import { existsSync } from "node:fs";
import { resolveBeside } from "../machines/machines.js";

/**
 * Resolves a path that an editor wrote into `file`. Such paths often lead to where things were on the artist's
 * machine, so ever shorter ends of it are tried in the file's own folder, and then `others`. If nothing is found, the
 * result is the path as written.
 */
export function findBeside(file: string, written: string, ...others: string[]): string {
  const parts = written.split(/[\\/]/).filter((part) => part !== "" && part !== "..");
  const ends = parts.map((_, index) => parts.slice(index).join("/"));
  const paths = [written, ...ends, ...others].map((path) => resolveBeside(file, path));
  return paths.find((path) => existsSync(path)) ?? paths[0];
}
