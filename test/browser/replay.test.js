import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadGame } from "tickstate/content";
import { useChromium } from "../support/browser.js";
import { ARENA, fixture, write } from "../support/files.js";
import { CLI, listening, start, stopAll, tickstate, TOKEN } from "../support/processes.js";
import { record, reload } from "../support/recordings.js";
import { smallGame } from "../support/games/small-game.js";

describe("A recording's page, in Chromium", () => {
  const open = useChromium();
  afterEach(stopAll);

  async function watch(file, options) {
    const server = await listening(start(process.execPath, [CLI, "replay", file, "--serve", "--port=0"]));
    const page = await open(/http\S+/.exec(server.stdout)[0].replace("<TICKSTATE_ADMIN_TOKEN>", TOKEN), options);
    page.isAt = (tick) => page.shows("#clock", new RegExp(`^tick ${tick}$`));
    page.tick = async () => Number(/\d+/.exec(await page.textContent("#clock")));
    page.goTo = async (tick) => {
      await page.fill("#tick", String(tick));
      await page.press("#tick", "Enter");
      await page.isAt(tick);
    };
    await page.shows("#timeline-status", "select an entity");
    return { server, page };
  }

  it("plays, drags, steps and jumps, and keeps the selection", async () => {
    const game = await loadGame(ARENA);
    const commands = {
      100: [{ op: "join", player: "ada" }],
      500: [reload(game, "player", (old) => ({ ...old, regions: { ...old.regions, novel: {} } }))],
    };
    const { page } = await watch(await record(game, { ticks: 600, commands, name: "<b>.jsonl" }));
    assert.equal(await page.title(), "<b>.jsonl · Tickstate");
    await page.click("#play");
    await page.shows("#clock", /^tick [1-9]/);
    await page.keyboard.press("Space");
    await page.getByLabel("Play", { exact: true }).waitFor();

    const { x, y, width, height } = await page.locator("#slider").boundingBox();
    await page.mouse.move(x + 10, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + height / 2, { steps: 8 });
    await page.mouse.up();
    await page.isAt(300);
    for (const key of ["ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowRight"]) await page.keyboard.press(key);
    await page.isAt(298);
    await page.click("#back");
    await page.isAt(297);

    await page.fill("#search", "ada");
    await page.click('#found [value="ada"]');
    await page.shows("#timeline-status", /\d transitions/);
    await page.waitForFunction(() => window.tickstate?.view.stage?.positionOf("ada"));
    assert.ok((await page.locator("#marks i").count()) > 5);
    assert.equal(await page.locator("#params input:enabled, .save").count(), 0);
    await page.shows("#log li");
    const logged = () => page.locator("#log time").allTextContents();
    const earlier = [...new Set((await logged()).map(Number))].filter((tick) => tick < 297);
    await page.click("#previous");
    await page.isAt(earlier[0]);
    await page.keyboard.press("p");
    await page.isAt(earlier[1]);
    assert.equal(Math.max(...(await logged())), earlier[1]);
    await page.keyboard.press("n");
    await page.isAt(earlier[0]);

    await page.keyboard.press("Home");
    await page.shows("#gone", "not in the room at this tick");
    await page.keyboard.press("End");
    await page.shows("#graph", "novel");
    await page.hides("#gone");

    await page.goTo(100);
    await page.click("#forward");
    await page.locator("#graph", { hasNotText: "novel" }).waitFor();
    await page.selectOption("#break-at", { label: "entering jump" });
    await page.click("#break-entity");
    await page.shows("#breakpoints", "entering jump");
    await page.click("#play");
    await page.shows("#messages", `entering jump`);
    await page.shows("#log li", new RegExp(`^${await page.tick()}.*-> jump`));
  });

  it("names, links and finds who killed an NPC", async () => {
    const victim = {
      params: { hp: 10, killer: 0 },
      triggers: [{ hit: { damage: 0, source: 0 } }],
      states: {
        alive: { transitions: [{ to: "dead", when: "hp <= 0" }] },
        dead: { transitions: [{ on: "hit", do: [{ set: { killer: "hit.source" } }] }] },
      },
    };
    const player = { machine: { states: { idle: { update: [{ strike: { damage: 10, reach: 99, around: true } }] } } } };
    const game = await smallGame({
      player,
      npcs: { rat: { machine: victim } },
      spawns: [{ kind: "rat", x: 60, y: 128 }],
    });
    const file = await record(game, { ticks: 10, commands: { 2: [{ op: "join", player: "p1", name: "Ada" }] } });
    const { stdout } = await tickstate("replay", file, "--entity=rat-0");
    const [, ref] =
      /dead \(do\): on hit \(damage 10, source (\d+)\); hit.source is Ada\n/.exec(stdout) ?? assert.fail(stdout);
    const { page } = await watch(file);
    await page.goTo(10);
    await page.click('#found [value="rat-0"]');
    await page.shows('#params label:has([name="killer"]) .referent', "Ada");
    await page.shows("#log .referent", "Ada");
    await page.click("#log .referent");
    await page.shows("#entity-name", `Ada (player p1) #${ref}`);
    await page.fill("#search", `#${ref}`);
    await page.shows("#found", new RegExp(`^Ada#${ref} · idle$`));
  });

  it("fits a phone, and says where a recording differs and that it is cut short", async () => {
    const text = readFileSync(fixture("recording-format-1.jsonl"), "utf8");
    const flawed = text.replace(/("tick":40,.*"hash":)\d+/, "$11").slice(0, text.indexOf('{"tick":200,'));
    const phone = { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true };
    const { page } = await watch(join(write({ "r.jsonl": flawed }), "r.jsonl"), phone);
    await page.shows("#flaws", /differs at tick 40\..*cut short/);
    await page.shows("#marks .differs");
    await page.tap("#slider");
    await page.shows("#clock", /^tick (99|100)$/);
    const [bar, panel] = await Promise.all(["#timeline", "#inspector"].map((id) => page.locator(id).boundingBox()));
    assert.ok(bar.y + bar.height <= panel.y + 1);
    for (const control of await page.locator("#timeline :is(button, input)").all()) {
      const { x, width } = await control.boundingBox();
      assert.ok(x >= 0 && x + width <= 320);
    }
  });

  it("needs the token and a free port, and shows a game with no world", async () => {
    const file = fixture("edition-2/dice.jsonl");
    const { server, page } = await watch(file);
    await page.click("#select-match");
    await page.shows("#timeline-status", /\d transitions/);
    await page.click("#next");
    await page.shows("#log li");

    assert.match(server.url, /^http:\/\/127\.0\.0\.1:/);
    assert.equal((await fetch(`${server.url}/inspector/events?room=recording`)).status, 401);
    await (await open(server.url)).shows("#login", "Admin token");
    assert.match((await tickstate("replay", file, `--port=${server.port}`)).stderr, /port is already in use/);
  });
});
