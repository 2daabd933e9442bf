import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadGame, loadMachine } from "tickstate/content";
import { write } from "../support/files.js";
import { tickstate } from "../support/processes.js";

describe("A game with many files of tests", () => {
  /** Its module adds a character to a file each time that the game is read. */
  async function readingsBy(command, files) {
    const log = join(write({ log: "" }), "log");
    const cases =
      "- { name: of a file, machine: hero.yaml, script: [{ in: [idle] }] }\n- { name: of a kind, kind: player, script: [{ in: [idle] }] }";
    const folder = write({
      "room.yaml": "{ world: none, player: { machine: hero.yaml }, module: code.mjs }",
      "hero.yaml": "{ id: hero, states: { idle: null } }",
      "code.mjs": `import { appendFileSync } from "node:fs"; appendFileSync(${JSON.stringify(log)}, "x"); export const onLeave = () => {};`,
      ...Object.fromEntries(Array.from({ length: files }, (_, index) => [`hero${index}.test.yaml`, cases])),
    });
    const { code, stdout } = await tickstate(command, folder);
    assert.equal(code, 0, stdout);
    return readFileSync(log, "utf8").length;
  }

  for (const command of ["check", "test"]) {
    it(`is read no more often by ${command} than a game with one`, async () => {
      assert.equal(await readingsBy(command, 4), await readingsBy(command, 1));
    });
  }
});

describe("A file that is read again", () => {
  it("is as it is written, whatever an earlier reader made of it", async () => {
    const folder = write({
      "room.yaml": "{ world: none, player: { machine: hero.yaml }, commands: [wave] }",
      "hero.yaml": "{ id: hero, triggers: [wave], transitions: [{ on: wave }] }",
    });
    assert.deepEqual((await loadGame(folder)).machines[0].definition.triggers, [{ wave: {} }]);
    assert.deepEqual(loadMachine(join(folder, "hero.yaml")).definition.triggers, ["wave"]);
  });

  it("has its problems reported again, each on its line, until it is mended", () => {
    const file = join(
      write({ "door.yaml": "id: door\nid: gate\nstates:\n  shut:\n    transitions: [{ to: ajar }]" }),
      "door.yaml",
    );
    for (let time = 0; time < 2; time++) assert.throws(() => loadMachine(file), /:2: .*duplicate[^]*:5: .*ajar/);
    write({ "door.yaml": "id: door" }, join(file, ".."));
    assert.equal(loadMachine(file).id, "door");
  });
});
