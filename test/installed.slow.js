// Outside `npm test`, because it installs from the registry.
import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { shippedGames } from "../dist/src/cli/paths.js";
import { ROOT, write } from "./support/files.js";
import { succeed, tarball } from "./support/install.js";
import { listening, play, run, start, stopAll } from "./support/processes.js";
import { tsc, typeCheck } from "./support/project.js";
import { until } from "./support/wait.js";

const MODULES = ["client", "content", "fsm", "game", "protocol", "server", "sync", "world"];
const TEMPLATES = ["small", ...shippedGames()];
const IMPORTS = MODULES.map((name) => `import * as ${name} from "tickstate/${name}";\n`).join("");

const NPM = ["npm", "install", "--no-audit", "--prefer-offline", "@types/node@20"];
const INSTALLS = {
  "from a tarball": async (folder) => succeed(folder, ...NPM, await tarball()),
  "from a git URL": (folder) => succeed(folder, ...NPM, `git+${pathToFileURL(ROOT)}`),
  // Without hoisting, a package finds only what it declares.
  "with pnpm": async (folder) =>
    succeed(folder, "npx", "--yes", "pnpm@10", "add", "--config.hoist=false", "@types/node@20", await tarball()),
};

for (const [how, install] of Object.entries(INSTALLS)) {
  describe(`Installed ${how} into an empty folder`, () => {
    const folder = write({ "package.json": '{ "type": "module" }' });
    const bin = join(folder, "node_modules/.bin/tickstate");
    before(() => install(folder));
    after(stopAll);

    it("has the same exports as the checkout, and the editor schemas", async () => {
      const list = `${IMPORTS}console.log(JSON.stringify([${MODULES}].map((module) => Object.keys(module).join(" "))));`;
      assert.deepEqual(
        JSON.parse(await succeed(write({ "list.js": list }, folder), process.execPath, "list.js")),
        await Promise.all(MODULES.map(async (name) => Object.keys(await import(`tickstate/${name}`)).join(" "))),
      );
      assert.ok(
        JSON.parse(readFileSync(join(folder, "node_modules/tickstate/dist/schemas/room.json"), "utf8")).properties.map,
      );
    });

    it("has types for TypeScript 7 and 6", async () => {
      const use = `${IMPORTS}const door = new fsm.Population(fsm.defineMachine({ id: "door", states: { shut: {} } }));
        export const x: number = new world.World(await content.loadGame("game")).entity("a")!.x;
        // @ts-expect-error
        door.goto(0, "shot");
        // @ts-expect-error
        await server.host({}, { prot: 1 });`;
      assert.equal(typeCheck(write({ "use.ts": use }, folder), "use.ts").output, "");
      assert.equal(tsc(folder, ["--skipLibCheck", "use.ts"], "typescript"), "");
    });

    it("writes the C# classes", async () => {
      await succeed(folder, bin, "csharp", "--out", "Assets");
      assert.match(readFileSync(join(folder, "Assets/Tickstate.cs"), "utf8"), /namespace Tickstate \{[^]*class Input /);
    });

    it("writes the Phaser project with a tarball of itself that has every file", async () => {
      await succeed(folder, bin, "init", "quest", "--template", "phaser");
      const { dependencies } = JSON.parse(readFileSync(join(folder, "quest/package.json"), "utf8"));
      const list = async (file) => (await succeed(folder, "tar", "-tzf", file)).split("\n").sort();
      const packed = await list(join("quest", dependencies.tickstate.replace("file:", "")));
      const installed = readdirSync(join(folder, "node_modules/tickstate"), { recursive: true })
        .filter((path) => !path.startsWith("node_modules"))
        .filter((path) => statSync(join(folder, "node_modules/tickstate", path)).isFile());
      assert.deepEqual(packed, ["", ...installed.map((path) => `package/${path}`)].sort());
    });

    // Every install has the same templates. These two have code of their own, whose imports depend on the install.
    for (const template of how === "from a tarball" ? TEMPLATES : ["raid", "realm"]) {
      it(`checks, tests and serves the template ${template}`, async () => {
        const name = `my-${template}`;
        await succeed(folder, bin, "init", name, "--template", template);
        assert.match(await succeed(folder, bin, "check", name), / 0 errors, 0 warnings/);
        assert.match(await succeed(folder, bin, "test", name), /[1-9]\d* passed/);
        const { url } = await listening(start(bin, ["serve", name, "--port=0"], { cwd: folder }));
        const game = await play(url, { name });
        const { tick } = game;
        await until(() => game.tick > tick);
        await stopAll();
      });
    }

    it("makes, checks, serves and load-tests a game", async () => {
      for (const command of ["init", "check", "test"]) await succeed(folder, bin, command, "dungeon");
      const { url } = await listening(start(bin, ["serve", "dungeon", "--port=0"], { cwd: folder }));
      const [, script] = /src="\.(.*?)"/.exec(await (await fetch(url)).text());
      assert.ok((await (await fetch(url + script)).text()).length > 100_000);
      assert.equal((await play(url, { name: "dungeon" })).entities.get("slime-0").kind, "slime");
      for (const game of [["dungeon"], ["--baseline"]]) {
        assert.match(
          await succeed(folder, bin, "loadtest", ...game, "--clients=2", "--seconds=1", "--warmup=0"),
          /Errors +0/,
        );
      }
    });
  });
}

describe("Installed with --legacy-peer-deps", () => {
  after(stopAll);

  it("says in one line what to install, and then serves", async () => {
    const folder = write({ "package.json": "{}" });
    const bin = join(folder, "node_modules/.bin/tickstate");
    await succeed(folder, ...NPM, "--legacy-peer-deps", await tarball());
    let advice;
    for (const command of [["serve", "--port=0"], ["loadtest"], ["replay", "none.jsonl"]]) {
      const { code, output } = await run(bin, command, { cwd: folder });
      assert.match(output, /^error: .* Run: npm install "@colyseus\/schema@.*" "@colyseus\/sdk@.*"\n$/);
      assert.equal(code, 1);
      advice = output;
    }
    await succeed(folder, ...NPM, "--legacy-peer-deps", ...advice.match(/@colyseus[^"]+/g));
    const { url } = await listening(start(bin, ["serve", "--port=0"], { cwd: folder }));
    assert.ok((await play(url)).entities.has("guard-0"));
  });
});

describe("The docs' Dockerfile, followed without Docker,", () => {
  after(stopAll);

  it("copies all that its install needs, and serves with the rooms kept", async () => {
    const docs = readFileSync(join(ROOT, "docs/deployment.md"), "utf8");
    const [project, image, state] = [write({ "package.json": "{}" }), write({}), write({})];
    const name = basename(await tarball());
    copyFileSync(await tarball(), join(project, name));
    await succeed(project, "npm", "install", "--no-audit", "--prefer-offline", `./${name}`);
    await succeed(project, join(project, "node_modules/.bin/tickstate"), "init", "dungeon");

    for (const [, from, to] of docs.matchAll(/^COPY (.*) (\S+)$/gm))
      await succeed(project, "sh", "-c", `cp -r ${from} "$0"`, join(image, to));
    // With an empty cache, as in an image, so that the tarball must be there.
    const install = /^RUN npm (.*?) &&/m.exec(docs)[1].split(" ");
    await succeed(image, "npm", ...install, "--no-audit", `--cache=${write({})}`);
    const [, ...args] = JSON.parse(/^CMD (.*)/m.exec(docs)[1]).map((arg) => (arg === "/state" ? state : arg));
    const { url } = await listening(start(process.execPath, [...args, "--port=0"], { cwd: image }));
    assert.ok((await play(url, { name: "dungeon" })).entities.has("slime-0"));
    assert.ok(readdirSync(state).includes("running"));
  });
});
