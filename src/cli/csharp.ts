import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { shipped } from "./paths.js";

/** The file's name does not depend on the namespace, so a change of namespace leaves no second copy. */
const FILE = "Tickstate.cs";
const GENERATOR_HEADER = /^\/\/ GENERATED USING @colyseus\/schema /m;
const IDENTIFIER = /^[\p{L}_][\p{L}\p{Nd}_]*$/u;

/** Colyseus's generator needs TypeScript, so the build runs it and this copies what it wrote. */
export function csharp({ out, namespace }: { out: string; namespace: string }): void {
  if (!namespace.split(".").every((name) => IDENTIFIER.test(name)))
    throw new Error(`${JSON.stringify(namespace)} is not a C# namespace. Give names joined by dots, such as Game.Net.`);
  const file = join(out, FILE);
  if (existsSync(file) && !GENERATOR_HEADER.test(readFileSync(file, "utf8")))
    throw new Error(`Nothing was written, because ${file} exists and was not generated. Choose another folder.`);

  const classes = readFileSync(shipped(`dist/csharp/${FILE}`), "utf8");
  mkdirSync(out, { recursive: true });
  writeFileSync(file, classes.replace("namespace Tickstate {", `namespace ${namespace} {`));
  console.log(`Wrote ${file}.`);
}
