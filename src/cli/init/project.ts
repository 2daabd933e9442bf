import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { filesIn } from "../files.js";
import { shipped } from "../paths.js";
import type { Files } from "./files.js";
import { packOwnPackage } from "./own-package.js";

/** The files of a whole npm project. Tickstate is on no registry, so the project gets a tarball of it. */
export function projectFiles(template: string, name: string): Files {
  const root = shipped(`templates/${template}`);
  const files: Files = new Map();
  for (const file of filesIn(root, /./)) {
    // npm leaves a .gitignore out of a package.
    files.set(relative(root, file).replace(/^gitignore$/, ".gitignore"), readFileSync(file));
  }
  const tarball = packOwnPackage();
  const path = `vendor/${tarball.name}`;
  const manifest = JSON.parse(String(files.get("package.json")));
  const dependencies = { tickstate: `file:${path}` };
  files.set("package.json", `${JSON.stringify({ name: packageName(name), ...manifest, dependencies }, null, 2)}\n`);
  return files.set(path, tarball.bytes);
}

function packageName(folder: string): string {
  return (
    folder
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join("-") ?? "game"
  );
}
