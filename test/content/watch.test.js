import assert from "node:assert/strict";
import { linkSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { watchFiles } from "../../dist/src/content/internal.js";
import { readMachine } from "../../dist/src/content/machines/machines.js";
import { write } from "../support/files.js";
import { until } from "../support/wait.js";

const machine = (id) => `id: ${id}\nstates: { a: }\n`;

describe("Watching files", () => {
  let folder, watching, seen;
  const at = (name) => join(folder, name);
  const save = (files) => write(files, folder);
  const sees = (pattern) => until(() => pattern.test(seen.at(-1)));
  const relink = (target, name) => {
    symlinkSync(target, at("link"));
    renameSync(at("link"), at(name));
  };
  const start = async (name) => {
    watching = await watchFiles([at(name)], {
      read: (sources) => readMachine(at(name), {}, sources),
      onLoad: ({ id }) => seen.push(id),
      onError: ({ message }) => seen.push(message),
    });
  };
  beforeEach(() => ([folder, seen] = [write({ "a/b/m.yaml": machine("first"), "c/b/m.yaml": machine("other") }), []]));
  afterEach(() => watching.close());

  it("sees a file that is written, and one that is replaced, once each", async () => {
    await start("a/b/m.yaml");
    save({ "a/b/m.yaml": machine("again") });
    await sees(/^again$/);
    renameSync(at("c/b/m.yaml"), at("a/b/m.yaml"));
    await sees(/^other$/);
    assert.deepEqual(seen, ["again", "other"]);
  });

  it("goes on after the folders above are removed and put back", async () => {
    await start("a/b/m.yaml");
    rmSync(at("a"), { recursive: true });
    await sees(/no such file/);
    save({ "a/b/m.yaml": machine("back") });
    await sees(/^back$/);
    save({ "a/b/m.yaml": machine("edited") });
    await sees(/^edited$/);
  });

  it("goes on after a folder above is swapped for another", async () => {
    await start("a/b/m.yaml");
    renameSync(at("a"), at("old"));
    renameSync(at("c"), at("a"));
    await sees(/^other$/);
    save({ "a/b/m.yaml": machine("edited") });
    await sees(/^edited$/);
  });

  it("follows a newly named file that is missing, then broken, then mended", async () => {
    await start("a/b/m.yaml");
    save({ "a/b/m.yaml": "extends: new/deep/base.yaml" });
    await sees(/no file/);
    save({ "a/b/new/deep/base.yaml": "id: m\nstats: {}" });
    await sees(/Unknown key/);
    save({ "a/b/new/deep/base.yaml": machine("mended") });
    await sees(/^mended$/);
  });

  for (const [what, link, suffix, name] of [
    ["a file", "m.yaml", "/b/m.yaml", "m.yaml"],
    ["a folder", "current", "", "current/b/m.yaml"],
  ]) {
    it(`follows a link to ${what}, also once it points elsewhere`, async () => {
      relink(`a${suffix}`, link);
      await start(name);
      save({ "a/b/m.yaml": machine("through") });
      await sees(/^through$/);
      relink(`c${suffix}`, link);
      await sees(/^other$/);
      save({ "c/b/m.yaml": machine("edited") });
      await sees(/^edited$/);
    });
  }

  it("sees a write through a hard link", async () => {
    linkSync(at("a/b/m.yaml"), at("twin.yaml"));
    await start("a/b/m.yaml");
    save({ "twin.yaml": machine("twin") });
    await sees(/^twin$/);
  });
});
