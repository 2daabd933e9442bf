import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gameWith, write } from "../support/files.js";
import { earn, go, islesFolder, leaveIsles, visit } from "../support/games/isles.js";
import { filesIn, hostHere } from "../support/kept.js";
import { tickstate } from "../support/processes.js";
import { until } from "../support/wait.js";

describe("tickstate characters, beside a running server", () => {
  let server, state, folder, ada;
  const command = (name, ...args) => tickstate("characters", name, folder, ...args, "--state", state);
  const shown = async (who) => JSON.parse((await command("show", who)).stdout);
  const logOut = async (game) => {
    await game.leave();
    await until(async () => !(await command("list")).stdout.includes(game.room.roomId));
  };
  const refuses = async (running, cause) => {
    const { code, stderr } = await running;
    assert.match(stderr, cause);
    assert.equal(code, 1);
  };
  beforeEach(async () => {
    [state, folder] = [write({}), islesFolder()];
    server = await hostHere(folder, { state });
    ada = await earn(await visit(server.url, { name: "Ada" }), 5, 1);
  });
  afterEach(async () => {
    await leaveIsles();
    await server.stop();
  });

  it("lists and shows them, and changes none that is in play, even by force", async () => {
    await go(ada, "cave");
    assert.match(
      (await command("list")).stdout,
      new RegExp(`^Id +Name +Class +Map +Owner +Status\\n\\w{32}  Ada   hero   cave +in room ${ada.room.roomId}\\n$`),
    );
    const { id, params } = await shown("Ada");
    assert.deepEqual(params, { gold: 55, bag: { gem: 1 } });
    await refuses(command("edit", id, "gold=1", "--force"), /It is in play/);
    await refuses(command("delete", id), /It is in play/);
    await refuses(command("show", "Bo"), /No character has the id, owner or name "Bo"/);
  });

  it("edits what the game can take, and nothing else", async () => {
    await logOut(ada);
    await refuses(command("edit", "Ada", "gold=1", "glod=1"), /saves no param "glod". Did you mean "gold"/);
    await refuses(command("edit", "Ada", "bag={ gem: many }"), /bag/);
    await refuses(command("edit", "Ada", "--map", "cav"), /Unknown map "cav"/);
    assert.equal((await command("edit", "Ada", "bag={ sword: 2 }", "--map=cave", "--name=Eve")).code, 0);
    const { mapName, me } = await visit(server.url, { guestKey: ada.guestKey });
    assert.deepEqual([mapName, me.name, me.params.gold, me.params.bag], ["cave", "Eve", 55, { sword: 2 }]);
  });

  it("deletes one, whose key then opens nothing", async () => {
    await logOut(ada);
    assert.equal((await command("delete", "Ada")).code, 0);
    await assert.rejects(visit(server.url, { guestKey: ada.guestKey }), { code: 4303 });
    assert.match((await command("list")).stdout, /no characters/);
  });

  it("restores a damaged one from an export, and never an older copy over a whole one", async () => {
    await logOut(ada);
    const { stdout } = await command("export");
    const file = join(write({ "all.jsonl": `\ufeff${stdout.replaceAll("\n", "\r\n")}\r\n` }), "all.jsonl");
    await command("edit", "Ada", "gold=1");
    assert.match((await command("import", file)).stdout, /Imported 0 of 1/);
    writeFileSync(filesIn(join(state, "characters"))[0], "");
    assert.match((await command("list")).stdout, /damaged/);
    await refuses(command("export"), /is damaged, and is left out/);
    assert.match((await command("import", file)).stdout, /Imported 1 of 1/);
    assert.equal((await visit(server.url, { guestKey: ada.guestKey })).me.params.gold, 55);
    writeFileSync(file, `${readFileSync(file)}{"id":"../x"}`);
    await refuses(command("import", file), /all.jsonl:3: Its id is wrong. Nothing has been imported/);
  });

  it("prints a name as text, whatever it holds", async () => {
    await logOut(ada);
    await command("edit", "Ada", "--name", "\x1b[2J\x9b2J");
    for (const name of ["list", "export"]) assert.doesNotMatch((await command(name)).stdout, /[^\P{Cc}\n]/u);
  });

  it("takes one by force from a room that the store no longer has", async () => {
    await go(ada, "cave");
    state = gameWith(join(state, "characters"), {}, "characters").replace(/characters$/, "");
    await refuses(command("edit", "Ada", "gold=7"), /It is in play/);
    assert.equal((await command("edit", "Ada", "gold=7", "--force")).code, 0);
    const { room, params } = await shown("Ada");
    assert.deepEqual([room, params.gold], [undefined, 7]);
  });
});
