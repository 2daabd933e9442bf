import assert from "node:assert/strict";
import { join } from "node:path";
import { gameWith, ROOT } from "../../support/files.js";
import { smallGame } from "../../support/games/small-game.js";
import { tickstate } from "../../support/processes.js";

/** The lines of the problems that `check` finds in the realm after one edit. */
async function problemsAfter(file, from, to) {
  const folder = gameWith(join(ROOT, "rooms/realm"), { [file]: (text) => text.replace(from, to) });
  const { stdout } = await tickstate("check", folder);
  return stdout.replaceAll(`${folder}/`, "").trim().split("\n").slice(0, -1);
}

describe("tickstate check names the cause, and not what follows from it", () => {
  it("for a kind's table that is misspelt", async () => {
    const problems = await problemsAfter("room.yaml", "table: beasts", "table: beats");
    assert.match(problems.join("\n"), /^room\.yaml:\d+: error: Unknown table "beats"\. Did you mean "beasts"\?$/);
  });

  it("for a table that is misspelt where it is listed, once in each file that reads it", async () => {
    const problems = await problemsAfter("room.yaml", "  items:", "  itmes:");
    for (const line of problems) assert.match(line, /Unknown table "items"\. Did you mean "itmes"\? The room file/);
    const files = problems.map((line) => line.split(":")[0]);
    assert.ok(files.includes("heroes/bag.yaml"));
    assert.deepEqual(files, [...new Set(files)]);
  });

  it("for a part whose file is misspelt", async () => {
    const problems = await problemsAfter("heroes/hero.yaml", "[bag.yaml", "[bga.yaml");
    assert.match(problems.join("\n"), /^heroes\/hero\.yaml:\d+: error: There is no file heroes\/bga\.yaml\.[^\n]*$/);
  });

  it("for a part that is left out, once for all the variants of a machine", async () => {
    const problems = await problemsAfter("heroes/hero.yaml", "[bag.yaml, ", "[");
    assert.equal(problems.filter((line) => /^heroes\/hero\.yaml.*Unknown param "worn"/.test(line)).length, 1);
  });
});

describe("The error for", () => {
  const load = (machine, more) => smallGame({ player: { machine }, ...more });

  it("a time that is an expression says what to do", () =>
    assert.rejects(
      load({ params: { gap: 1 }, transitions: [{ cooldown: "gap * 2", do: ["stop"] }] }),
      /A time cannot be an expression such as "gap \* 2"\. Set a param to it/,
    ));

  it("a bare trait leads to self", () =>
    assert.rejects(load({ transitions: [{ when: "x > 5", do: ["stop"] }] }), /own is self\.x\./));

  it("an import of the package's bare name lists its entry points", async () => {
    for (const [module, text] of [
      ["code.ts", 'export { defineGame } from "tickstate";'],
      ["code.mjs", 'import { defineMachine } from "tickstate";'],
    ])
      await assert.rejects(load({}, { module, files: { [module]: text } }), /:1: error: .* from "tickstate\/game"/);
  });
});
