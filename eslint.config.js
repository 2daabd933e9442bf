import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

/** Top to bottom: a folder imports only from those below it. */
const FOLDERS = [
  "cli",
  "rooms",
  "loadtest",
  "web",
  "game",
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
  web: ["game", "server", "content", "sync"],
  server: ["client", "content", "sync", "world", "protocol", "fsm"],
  client: ["content", "sync"],
  sync: ["world"],
  world: ["protocol"],
};
const IN_BROWSERS = ["web", "client", "world", "protocol", "fsm"];

const layering = FOLDERS.map((folder, index) => {
  const barred = [...FOLDERS.slice(0, index), ...(ALSO_BARRED[folder] ?? [])];
  const patterns = [{ regex: `^(\\.\\./)+(src/)?(${barred.join("|")})/`, message: "See docs/architecture.md." }];
  if (IN_BROWSERS.includes(folder)) patterns.push({ regex: "^node:", message: "This folder runs in a browser." });
  return { files: [`${folder}/**`, `src/${folder}/**`], rules: { "no-restricted-imports": ["error", { patterns }] } };
});

export default [
  { ignores: ["dist", "test/fixtures/tiled"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  {
    files: ["**/*.{js,mjs,cjs}"],
    languageOptions: { globals: { ...globals.node, ...globals.mocha, ...globals.browser } },
  },
  ...layering,
  {
    files: ["rooms/workshop/**"],
    rules: {
      "no-restricted-imports": ["error", { patterns: [{ regex: "^\\.\\./", message: "Use public exports." }] }],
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
