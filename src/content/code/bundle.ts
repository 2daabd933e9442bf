import { readFileSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire, isBuiltin } from "node:module";
import { basename, dirname, extname, isAbsolute, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Loader, Plugin } from "esbuild";
import { resolve as resolveImport } from "import-meta-resolve";

export const MODULE_FILE = /\.[cm]?[jt]s$/i;
export const GAME_MODULE = "game.ts";

const META = "__tickstateMeta";
const USES_META = /import\s*\.\s*meta|__dirname|__filename/;
const json = JSON.stringify;

/** Whether a file stands in place of a room file. Its name alone is too common to tell, and it is not run to find out. */
export function isGameModule(file: string): boolean {
  if (basename(file) !== GAME_MODULE || !statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
  return readFileSync(file, "utf8").includes("defineGame");
}

/**
 * A module and its local imports as one ES module that runs from anywhere, with a source map.
 * Calls `onFile` with each file that it reads, even if it then fails.
 */
export async function bundle(file: string, onFile: (path: string) => void): Promise<string> {
  // Most programs load no module, and need not wait for esbuild.
  const { build } = await import("esbuild");
  const { outputFiles } = await build({
    entryPoints: [resolve(file)],
    absWorkingDir: process.cwd(),
    outfile: "bundle.js",
    sourceRoot: pathToFileURL("./").href,
    sourcemap: "inline",
    sourcesContent: false,
    write: false,
    bundle: true,
    treeShaking: false,
    ignoreAnnotations: true,
    keepNames: true,
    format: "esm",
    platform: "node",
    target: `node${process.versions.node}`,
    logLevel: "silent",
    define: { "import.meta": META, __dirname: `${META}.dirname`, __filename: `${META}.filename` },
    banner: {
      js: `import { createRequire as __tickstateRequire } from "node:module";
import { resolve as __tickstateResolve } from ${json(import.meta.resolve("import-meta-resolve"))};
const require = __tickstateRequire(${json(resolve(file))});`,
    },
    plugins: [...(isGameModule(file) ? [defineGameAlone] : []), packagesLeftToNode, localFiles(onFile)],
  });
  return outputFiles[0].text;
}

/** Shared code and all that it imports, as one ES module that exports its actions, guards and behaviours. */
export async function bundleForBrowser(file: string): Promise<string> {
  const { build } = await import("esbuild");
  const contents = `import * as all from ${json(file)};
export const { actions, guards, behaviours } = { ...Object(all).default, ...all };`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: dirname(file) },
    absWorkingDir: process.cwd(),
    write: false,
    bundle: true,
    // This also drops the comments that give each file's path on the server.
    minifyWhitespace: true,
    format: "esm",
    platform: "browser",
    target: "es2022",
    logLevel: "silent",
  });
  return outputFiles[0].text;
}

/** So a game loads without the server's code, and in a folder where nothing is installed. */
const defineGameAlone: Plugin = {
  name: "defineGame",
  setup(build) {
    const path = new URL("../typed/define.js", import.meta.url).href;
    build.onResolve({ filter: /^tickstate\/game$/ }, () => ({ path, external: true }));
  },
};

/** Each package is imported from where Node finds it, so that the program and the module share one copy. */
const packagesLeftToNode: Plugin = {
  name: "packages",
  setup(build) {
    build.onResolve({ filter: /^[^.#]/ }, ({ path, importer, kind }) => {
      if (isAbsolute(path) || isBuiltin(path)) return undefined;
      try {
        const found = kind.startsWith("require")
          ? createRequire(importer).resolve(path)
          : resolveImport(path, pathToFileURL(importer).href);
        return { path: found, external: true };
      } catch {
        // It may be one of tsconfig.json's paths. If not, esbuild reports it with its line.
        return undefined;
      }
    });
  },
};

/** Gives each file an `import.meta` of its own, without moving its lines. */
function localFiles(onFile: (path: string) => void): Plugin {
  return {
    name: "local files",
    setup(build) {
      build.onLoad({ filter: /./, namespace: "file" }, async ({ path }) => {
        onFile(path);
        if (!MODULE_FILE.test(path)) return undefined;
        const text = await readFile(path, "utf8");
        if (!USES_META.test(text)) return undefined;
        const url = json(pathToFileURL(path).href);
        const meta = `var ${META} = { url: ${url}, filename: ${json(path)}, dirname: ${json(dirname(path))}, resolve: (name) => __tickstateResolve(name, ${url}) };`;
        const loader = extname(path).slice(-2).toLowerCase() as Loader;
        return { contents: meta + text.replace(/^\uFEFF?#!/, "//"), loader };
      });
    },
  };
}
