import js from "@eslint/js";
import { createNodeResolver, importX } from "eslint-plugin-import-x";
import globals from "globals";
import typescript from "typescript-eslint";

/** Top to bottom: a folder imports only from those below it. */
const FOLDERS = [
  "cli",
  "entries",
  "rooms",
  "loadtest",
  "explore",
  "web",
  "game",
  "inspect",
  "server",
  "client",
  "content",
  "sync",
  "world",
  "protocol",
  "fsm",
];
/** Folders below that it must not know of either. */
const ALSO_BARRED = {
  explore: ["web", "inspect", "server", "sync"],
  web: ["game", "inspect", "server", "content", "sync"],
  inspect: ["client", "content", "sync", "world"],
  server: ["client", "content", "sync", "world", "protocol", "fsm"],
  client: ["content", "sync"],
  sync: ["world"],
  world: ["protocol"],
};
const IN_BROWSERS = ["web", "client", "world", "protocol", "fsm"];
/** The files through which other folders import a folder, where those are not index and internal. */
const DOORS = {
  rooms: ["game-room", "serve"],
  server: ["index", "internal", "limits"],
  client: ["index", "internal", "joining"],
};
/** The properties through which a population's rows are reached, and those that place something in a row. */
const ROW_PROPERTIES = ["store", "scheduler", "operand", "slot", "rowWords", "laneSlots", "drawsSlot"];

/** Matches a relative import of one of these folders. */
function importOf(folders) {
  return `^(\\.\\./)+(src/)?(${folders.join("|")})/`;
}

function importRules(folder) {
  const index = FOLDERS.indexOf(folder);
  const barred = [...FOLDERS.slice(0, index), ...(ALSO_BARRED[folder] ?? [])];
  const patterns = FOLDERS.slice(index + 1).map((lower) => {
    const doors = DOORS[lower] ?? ["index", "internal"];
    const regex = `${importOf([lower])}(?!(${doors.join("|")})\\.js$)`;
    return { regex, message: `Import ${lower} through its ${doors.join(".ts or ")}.ts.` };
  });
  if (barred.length > 0) patterns.push({ regex: importOf(barred), message: "See docs/architecture.md." });
  if (IN_BROWSERS.includes(folder)) patterns.push({ regex: "^node:", message: "This folder runs in a browser." });
  return patterns;
}

function restrictImports(files, patterns) {
  return { files, rules: { "no-restricted-imports": ["error", { patterns }] } };
}

export default [
  { ignores: ["dist", "test/fixtures/tiled"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  {
    files: ["**/*.{js,mjs,cjs}"],
    languageOptions: { globals: { ...globals.node, ...globals.mocha, ...globals.browser } },
  },
  { rules: { "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_" }] } },
  ...FOLDERS.map((folder) => restrictImports([`${folder}/**`, `src/${folder}/**`], importRules(folder))),
  restrictImports(
    ["src/web/inspect/**"],
    [...importRules("web"), { regex: importOf(["play", "client", "world"]), message: "The inspector needs no world." }],
  ),
  restrictImports(["rooms/*/**"], [{ regex: "^\\.\\./", message: "Use public exports." }]),
  {
    files: ["**/*.ts"],
    plugins: { "import-x": importX },
    settings: {
      "import-x/extensions": [".ts"],
      "import-x/resolver-next": [createNodeResolver({ extensionAlias: { ".js": [".ts", ".js"] } })],
    },
    rules: {
      "import-x/no-cycle": ["error", { ignoreExternal: true }],
      "no-sequences": ["error", { allowInParentheses: false }],
    },
  },
  {
    files: ["**/*.ts"],
    // src/server cannot import the engine, and has a store of its own.
    ignores: ["src/fsm/**", "src/server/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        ...["MemberExpression[computed=false] > .property", "ObjectPattern > Property > .key"].map((place) => ({
          selector: `${place}[name=/^(${ROW_PROPERTIES.join("|")})$/]`,
          message: "Only src/fsm knows a row. Add a call to its Driver.",
        })),
      ],
    },
  },
  {
    // The simulation must give the same result everywhere, every time.
    files: ["src/fsm/**", "src/world/**"],
    rules: {
      "no-eval": "error",
      "no-new-func": "error",
      "no-restricted-globals": ["error", "Date", "performance", "setTimeout", "setInterval"],
      "no-restricted-properties": [
        "error",
        ...["random", "sin", "cos", "pow", "hypot"].map((property) => ({ object: "Math", property })),
      ],
    },
  },
];
