import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readGame, Sources, watchFiles } from "../../content/internal.js";
import type { Rules } from "../../world/index.js";
import { HEADER, printTypes } from "./print.js";

export async function types(folder: string, options: { out?: string; watch?: boolean }): Promise<void> {
  const out = options.out ?? join(folder, "game.d.ts");
  checkTarget(out);
  const read = (sources: Sources) => readGame(folder, sources);
  const onLoad = (rules: Rules) => writeTypes(out, printTypes(rules));
  const sources = new Sources();
  const rules = await read(sources);
  if (!options.watch) return onLoad(sources.assertClean(rules));

  // A broken game leaves the last types in place, and is read again when it is saved.
  const onError = (error: Error) => console.error(error.message);
  await watchFiles(sources.files, { read, onLoad, onError });
  try {
    onLoad(sources.assertClean(rules));
  } catch (error) {
    onError(error as Error);
  }
  console.log(`Watching ${folder}.`);
  // The process ends when the command does.
  await new Promise(() => {});
}

function checkTarget(file: string): void {
  if (!/\.[cm]?ts$/.test(file))
    throw new Error(`${file} is not a TypeScript file. Give --out a name such as rules.d.ts.`);
  const source = file.replace(/\.d(\.[cm]?ts)$/, "$1");
  if (source !== file && existsSync(source))
    throw new Error(
      `Nothing was written, because TypeScript would read ${source} in place of ${file}. Give --out another name.`,
    );
}

function writeTypes(file: string, text: string): void {
  const old = existsSync(file) ? readFileSync(file, "utf8") : undefined;
  // An editor or a bundler would do its work again for a file that is only touched.
  if (old === text) return console.log(`${file} is up to date.`);
  if (old && !old.startsWith(HEADER.trimEnd()))
    throw new Error(`Nothing was written, because ${file} exists and was not generated. Give --out another name.`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  console.log(`Wrote ${file}.`);
}
