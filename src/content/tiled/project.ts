import { readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { SourceLocation, Sources } from "../source/sources.js";
import { ExportedFile } from "./file.js";
import * as format from "./format.js";

/** The classes of the Tiled project that a map is in. A map holds only the properties that differ from their defaults. */
export class Project {
  private readonly classes: format.PropertyType[];

  constructor(map: SourceLocation, sources: Sources) {
    const [path, other] = findProjects(dirname(map.file));
    if (other) sources.warn(map, `The classes of ${path} are read, and not those of ${other}.`, "Keep one project.");
    const project = path ? ExportedFile.read(path, sources, map)?.parse(format.project) : undefined;
    this.classes = project?.propertyTypes.filter(({ type }) => type === "class") ?? [];
  }

  /** `own`, and the defaults of the class for all that it does not set. */
  withDefaults(use: string, className: string | undefined, own: format.Properties): format.Properties {
    const found = this.classes.find(({ name, useAs }) => name === className && useAs.includes(use));
    // Empty text is how Tiled writes a member that was given no value.
    const unset = found?.members.filter(({ name, value }) => value !== "" && !own.some((set) => set.name === name));
    return [...own, ...(unset ?? [])];
  }
}

/** The project files of the nearest folder that has any, from this one up to the top of its repository. */
function findProjects(folder: string): string[] {
  let names: string[];
  try {
    names = readdirSync(folder).sort();
  } catch {
    // A folder above the game may be closed to this user.
    return [];
  }
  const projects = names.filter((name) => /^[^.].*\.tiled-project$/.test(name)).map((name) => join(folder, name));
  const parent = join(folder, "..");
  const isTop = names.includes(".git") || resolve(parent) === resolve(folder);
  return projects.length > 0 || isTop ? projects : findProjects(parent);
}
