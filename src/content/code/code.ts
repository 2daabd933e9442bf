import { readFileSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Code } from "../../fsm/index.js";
import { quote } from "../../fsm/internal.js";
import type { Rules } from "../../world/index.js";
import { bundleForBrowser, isGameModule } from "./bundle.js";
import { type Exports, importModule, importWithNode, reportBuildFailure } from "./modules.js";
import { type SourceLocation, Sources } from "../source/sources.js";

/* A game's own code: its `module` and its `shared`. */

export type GameCode = Pick<Rules, "code" | "shared" | "onJoin" | "onLeave"> & {
  /** All that the module exports. */
  exports?: Exports;
};

/** A file, and where another names it. */
export interface NamedFile {
  path: string;
  location?: SourceLocation;
}

interface LoadedModule {
  /** The text of each file that it was made from. */
  texts: Map<string, string | undefined>;
  exports: Exports;
  code: Code;
  browserSource?: string;
  /** Its code merged with that of each shared module, cached so that the object stays the same. */
  merged: WeakMap<LoadedModule, Code>;
}

const TABLES = ["actions", "guards", "behaviours", "tasks"] as const;
const HOOKS = ["onJoin", "onLeave"] as const;
const SERVER_ONLY = ["tasks", ...HOOKS];
/** The keys of a `game.ts` that hold code. */
export const CODE_KEYS: string[] = [...TABLES, ...HOOKS, "generators"];

/** The last load of each module. It is reused until a file changes, since a world treats new objects as new code. */
const latest = new Map<string, LoadedModule | undefined>();

/** Undefined if either has an error. */
export async function readCode(
  { module, shared, generators = [] }: { module?: NamedFile; shared?: NamedFile; generators?: string[] },
  sources: Sources,
): Promise<GameCode | undefined> {
  const own = module && (await readModule(module, [...TABLES, ...HOOKS, ...generators], sources));
  const common = shared && (await readShared(shared, sources));
  if ((module && !own) || (shared && !common)) return undefined;
  // A game.ts may repeat its shared code, which is how the compiler learns those names.
  if (own && common && !isGameModule(module.path)) checkApart(own, common, shared, sources);
  const { onJoin, onLeave } = (own?.exports ?? {}) as GameCode;
  return {
    code: own && common ? merge(own, common) : (own ?? common)?.code,
    ...(common && { shared: { code: common.code, source: common.browserSource! } }),
    ...(own && { exports: own.exports }),
    ...(onJoin && { onJoin }),
    ...(onLeave && { onLeave }),
  };
}

/** All that a module exports. It is run only if one of its files has changed since the last time. */
export async function readExports(file: NamedFile, sources: Sources): Promise<Exports | undefined> {
  return (await load(file, sources))?.exports;
}

async function readModule(file: NamedFile, expected: string[], sources: Sources): Promise<LoadedModule | undefined> {
  const { path, location = { file: path } } = file;
  const loaded = await load(file, sources);
  if (!loaded) return undefined;
  if (![...CODE_KEYS, ...expected].some((name) => loaded.exports[name])) {
    const names = `${expected.slice(0, -1).join(", ")} or ${expected.at(-1)}`;
    sources.error(location, `${path} exports no ${names}.`, "Export at least one.");
  }
  return loaded;
}

async function readShared(file: NamedFile, sources: Sources): Promise<LoadedModule | undefined> {
  const { path, location = { file: path } } = file;
  const loaded = await readModule(file, ["actions", "guards", "behaviours"], sources);
  if (!loaded) return undefined;
  for (const name of SERVER_ONLY.filter((name) => loaded.exports[name]))
    sources.error(location, `${path} exports ${name}, which no client runs.`, "Move that to the game's module.");
  try {
    loaded.browserSource ??= await bundleForBrowser(realpathSync(path));
    return loaded;
  } catch (error) {
    return reportBuildFailure(error, path, sources);
  }
}

function checkApart(
  own: LoadedModule,
  common: LoadedModule,
  { path, location = { file: path } }: NamedFile,
  sources: Sources,
): void {
  for (const table of TABLES) {
    for (const name of Object.keys(common.code[table] ?? {})) {
      if (Object.hasOwn(own.code[table] ?? {}, name))
        sources.error(location, `Both module and shared have ${quote(name)} among their ${table}.`, "Keep it in one.");
    }
  }
}

function merge(own: LoadedModule, common: LoadedModule): Code {
  if (!own.merged.has(common)) {
    const tables = TABLES.map((table) => [table, { ...own.code[table], ...common.code[table] }]);
    own.merged.set(common, Object.fromEntries(tables));
  }
  return own.merged.get(common)!;
}

async function load({ path, location }: NamedFile, sources: Sources): Promise<LoadedModule | undefined> {
  const key = resolve(path);
  const use = (files: Iterable<string>) => {
    sources.use(path, location);
    for (const file of files) if (resolve(file) !== key) sources.use(file, { file: path });
  };
  const last = latest.get(key);
  if (last && [...last.texts].every(([file, text]) => textOf(file) === text)) {
    use(last.texts.keys());
    return last;
  }

  // A plain import shares variables with a program that imports the same file. It works once: Node caches it.
  const isFirstScript = !latest.has(key) && /\.[cm]?js$/i.test(path) && textOf(path) !== undefined;
  const loading = new SourcesWithTexts();
  const exported = await (isFirstScript ? importWithNode : importModule)(path, loading, location);
  if (isFirstScript) latest.set(key, undefined);
  use(loading.files);
  for (const problem of loading.problems) sources.add(problem);
  if (!exported) return undefined;

  const exports = { ...Object(exported.default).generators, ...Object(exported.default), ...exported };
  const code = Object.fromEntries(TABLES.map((table) => [table, exports[table]]));
  latest.set(key, { texts: loading.texts, exports, code, merged: new WeakMap() });
  return latest.get(key);
}

/** Takes each file's text before it is compiled, so that a save in the meantime counts as a change. */
class SourcesWithTexts extends Sources {
  readonly texts = new Map<string, string | undefined>();

  override use(file: string, namedAt?: SourceLocation): void {
    super.use(file, namedAt);
    if (!this.texts.has(file)) this.texts.set(file, textOf(file));
  }
}

function textOf(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return undefined;
  }
}
