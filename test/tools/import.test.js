import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import { ROOT, write } from "../support/files.js";
import { play, serveHere, stopAll, tickstateIn } from "../support/processes.js";
import { HERO, unityProject } from "../support/editors/unity.js";
import { sendPaced, times, until } from "../support/wait.js";

const CONTROLLER = "Assets/Hero/Hero.controller";

describe("tickstate import", () => {
  after(stopAll);

  it("prints the machine, with warnings apart, and with --out overwrites nothing", async () => {
    const folder = write(unityProject(HERO));
    const printed = await tickstateIn(folder, "import", CONTROLLER);
    assert.match(printed.stderr, /^Assets\/Hero\/Hero.controller: warning: Blend times .*\n$/);
    assert.equal((await tickstateIn(folder, "import", CONTROLLER, "--out", "new/hero.yaml")).stdout, "");
    assert.equal(readFileSync(join(folder, "new/hero.yaml"), "utf8"), printed.stdout);
    assert.match((await tickstateIn(folder, "check", "new")).stdout, /0 errors, 0 warnings/);

    write({ "new/hero.yaml": "mine" }, folder);
    const again = await tickstateIn(folder, "import", CONTROLLER, "--out", "new/hero.yaml");
    assert.deepEqual([again.code, readFileSync(join(folder, "new/hero.yaml"), "utf8")], [1, "mine"]);
    assert.match(again.stderr, /already exists/);
  });

  it("prints nothing but the cause for a file that is not a controller", async () => {
    const { code, stdout, stderr } = await tickstateIn(write(unityProject(HERO)), "import", `${CONTROLLER}.meta`);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, /^\S+meta: error: The file is not a Unity Animator controller. Name a .controller .*\n$/);
  });

  it("gives the machine of the Unity page, whose game a client plays by the Animator's names", async () => {
    const folder = write(unityProject(HERO));
    const page = readFileSync(join(ROOT, "docs/unity.md"), "utf8");
    const samples = Array.from(page.matchAll(/^```yaml\n# (\S+)\n([^]*?)^```/gm), ([, name, text]) => [name, text]);
    const [[out, shown], ...others] = samples;
    await tickstateIn(folder, "init", "knights");
    await tickstateIn(folder, "import", CONTROLLER, "--out", out);
    assert.equal(readFileSync(join(folder, out), "utf8"), `# Imported from Hero.controller.\n\n${shown}`);

    write(Object.fromEntries(others), folder);
    const game = await play((await serveHere([join(folder, "knights"), "--npcs=0"])).url, { name: "knights" });
    const seen = new Set();
    game.room.onStateChange(({ kinds, entities }) => {
      const { kind, state } = entities.get(game.room.sessionId);
      seen.add(kinds[kind].states[state]);
    });
    await sendPaced(game, [...times(6), ...times(8, { moveX: 1 }), { Attack: true }, ...times(4)]);
    await until(() => seen.size === 3);
    assert.deepEqual([...seen], ["Idle", "Run", "Swing"]);

    const jumping = (text) => text.replace("knight.yaml", "jumper.yaml").replace("Attack:", "Jump: [Space], Attack:");
    const world = new World(await loadGame(join(write({ "knights/room.yaml": jumping }, folder), "knights")));
    world.join("ada");
    const states = [...times(30), { buttons: 2 }, ...times(60)].map((frame) => {
      world.step([["ada", { moveX: 0, moveY: 0, buttons: 0, ...frame }]]);
      return world.entity("ada").states[0];
    });
    assert.deepEqual(
      states.filter((state, tick) => state !== states[tick - 1]),
      ["Idle", "Rise", "Fall", "Idle"],
    );
  });
});
