import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { worldActions } from "../dist/src/world/behaviour/actions.js";
import { SENSES } from "../dist/src/world/behaviour/senses.js";
import { ROOT, write } from "./support/files.js";
import { run, serve, stopAll, tickstate, tickstateIn } from "./support/processes.js";
import { project, typeCheck } from "./support/project.js";
import { followSamples } from "./support/samples.js";
import { HERO, unityProject } from "./support/editors/unity.js";

const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(ROOT, page), "utf8");

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page) {
  const prose = read(page).replace(/^```[^]*?^```/gm, "");
  return Array.from(prose.matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

/*
 * Each page is followed from an empty project. A YAML sample is saved under the name on its first line, and then
 * checked or run as a test. JavaScript is run, and must print what its `// prints` comments say. TypeScript is compiled.
 */
describe("The docs", () => {
  let server;
  before(async () => (server = await serve(["--npcs=0"])));
  after(stopAll);

  for (const page of PAGES) {
    it(`${page} has samples that work`, async () => {
      const folder = project(page === "docs/unity.md" ? unityProject(HERO) : {});
      const succeed = async (running) => {
        const { code, stdout, output } = await running;
        assert.equal(code, 0, output);
        return stdout;
      };
      const command = (...args) => succeed(tickstateIn(folder, ...args));
      const saved = new Set();
      for (const { language, text, name, commands } of followSamples(page, folder)) {
        if (language === "yaml") saved.add(name ?? assert.fail(`This sample has no name:\n${text}`));
        if (language === "ts") assert.equal(typeCheck(write({ "sample.ts": text }, folder), "sample.ts").output, "");
        if (language === "js") {
          write(
            { "sample.js": text.replaceAll("http://127.0.0.1:2567", server.url).replace(/listen\(\d+/, "listen(0") },
            folder,
          );
          assert.equal(
            await succeed(run(process.execPath, ["sample.js"], { cwd: folder })),
            [...text.matchAll(/\/\/ prints (.*)/g)].map(([, line]) => `${line}\n`).join(""),
          );
        }
        for (const args of commands) await command(...args);
      }
      if (saved.size > 0) await command("check", ...saved);
      const tests = [...saved].filter((name) => name.endsWith(".test.yaml"));
      if (tests.length > 0) await command("test", ...tests);
    });
  }

  it("link only to files and headings that exist", () => {
    const broken = [...PAGES, "CHANGELOG.md"].flatMap((page) =>
      [...read(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)]
        .filter(([, file, anchor]) => {
          const target = file ? join(dirname(page), file) : page;
          return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
        })
        .map(([link]) => `${page}: ${link}`),
    );
    assert.deepEqual(broken, []);
  });

  it("name every flag, sense and action", async () => {
    const helps = await Promise.all(
      ["serve", "loadtest", "replay", "check", "explore"].map((command) => tickstate(command, "--help")),
    );
    const flags = helps.flatMap(({ stdout }) => stdout.match(/(?<=^ {2})--[\w-]+/gm));
    const text = PAGES.map(read).join("");
    const missing = [...flags, ...Object.keys(SENSES), ...Object.keys(worldActions)].filter(
      (name) => !new RegExp(`\`(\\{ )?${name}\\b`).test(text),
    );
    assert.deepEqual(missing, []);
  });
});
