import assert from "node:assert/strict";
import { join } from "node:path";
import { useChromium } from "../support/browser.js";
import { ARENA, arenaWith, ROOT, write } from "../support/files.js";
import { useHost } from "../support/page-host.js";
import { play, serveHere, TOKEN } from "../support/processes.js";
import { smallFolder } from "../support/games/small-game.js";
import { until } from "../support/wait.js";

/** A room with one player in it, and an admin who watches. */
async function watch(open, starting, joining = {}) {
  const server = await starting;
  const game = await play(server.url, joining);
  const page = await open(`${server.url}/inspector/?room=${game.room.roomId}#token=${TOKEN}`);
  await page.shows("#search");
  page.select = async (text, name = text) => {
    await page.fill("#search", text);
    await page.shows(`#found [value="${name}"]`);
    await page.click(`#found [value="${name}"]`);
    await page.shows("#entity-name", name);
  };
  page.type = async (selector, text, key = "Enter") => {
    await page.fill(selector, text);
    await page.press(selector, key);
  };
  page.hasValue = (selector, value) =>
    page.waitForFunction(([selector, value]) => document.querySelector(selector)?.value === value, [selector, value]);
  page.draws = (id) => page.waitForFunction((id) => window.tickstate?.view.stage?.positionOf(id), id);
  page.tick = async () => Number(/\d+/.exec(await page.textContent("#clock")));
  return { server, game, page };
}

describe("The inspector's page, in Chromium", () => {
  const open = useChromium();
  const host = useHost();

  it("watches a room with no seat, and moves the camera by search, drag and zoom", async () => {
    const { server, game, page } = await watch(open, host(ARENA, { seed: 1, npcs: 20000 }));
    await page.goto(`${server.url}/inspector#token=${TOKEN}`);
    await page.shows("#rooms a");
    await page.click("#rooms a");
    await page.draws(game.me.id);
    assert.equal(game.players.size, 1);
    await page.select("guard-3000");
    await page.draws("guard-3000");
    const centre = () => page.evaluate(() => window.tickstate.view.centre.x);
    assert.ok((await centre()) > 100_000);

    await page.click("#pause");
    await page.shows("#pause", "Resume");
    await page.click("#follow");
    await page.getByLabel("Zoom in").click();
    const before = await centre();
    await page.mouse.move(400, 200);
    await page.mouse.down();
    await page.mouse.move(250, 200, { steps: 3 });
    await page.mouse.up();
    assert.equal(await centre(), before + 100);
  });

  it("fires a trigger with its fields, stops at a breakpoint, and steps one tick", async () => {
    const machine = {
      triggers: ["tap", { ring: { times: 1, loud: false } }],
      states: {
        quiet: { transitions: [{ to: "<b>ringing</b>", on: "ring", when: "ring.times == 3 and ring.loud" }] },
        "<b>ringing</b>": { transitions: [{ to: "quiet", after: "0.05s" }] },
      },
    };
    const folder = smallFolder({ npcs: { bell: { machine } }, spawns: [{ kind: "bell", x: 90, y: 128 }] });
    const { page } = await watch(open, host(folder, { seed: 1 }), { name: folder.split("/").at(-1) });
    await page.select("bell-0");
    await page.selectOption("#break-at", { label: "entering <b>ringing</b>" });
    await page.click("#break-kind");
    await page.shows("#breakpoints li", "Any bell, entering <b>ringing</b>");
    await page.selectOption("#trigger", "ring");
    await page.fill('#trigger-fields [name="times"]', "3");
    await page.check('#trigger-fields [name="loud"]');
    await page.click("#fire");
    await page.shows("#messages", /Paused in tick \d+: bell-0, entering <b>ringing/);
    const tick = await page.tick();
    assert.equal(await page.textContent("#log time"), String(tick));
    for (const ahead of [1, 2]) {
      await page.click("#step");
      await page.shows("#clock", `tick ${tick + ahead} `);
    }
    await page.shows("#log li", "</b> -> quiet");
    await page.click("#breakpoints button");
    await page.hides("#breakpoints");
  });

  it("shows what stopped one of a kind, logs a do, names a behaviour, and asks nothing of a closed room", async () => {
    const machine = {
      params: { pokes: 0 },
      triggers: ["poke"],
      any: [{ on: "poke", do: [{ set: { pokes: "pokes + 1" } }] }],
      states: { calm: { transitions: [{ to: "cross", when: "pokes > 1" }] }, cross: { behaviour: "sulk" } },
    };
    const code = "export const behaviours = { sulk: { onUpdate() {} } };";
    const spawns = [90, 150].map((x) => ({ kind: "cat", x, y: 128 }));
    const folder = smallFolder({ npcs: { cat: { machine } }, spawns, code });
    const { game, page } = await watch(open, host(folder, { seed: 1 }), { name: folder.split("/").at(-1) });
    await page.select("cat-0");
    await page.click("#fire");
    await page.shows("#log li", "cat (do): on poke");
    await page.selectOption("#break-at", { label: "calm -> cross: pokes > 1" });
    await page.click("#break-kind");
    await page.shows("#breakpoints li");
    await game.admin({ op: "set", entity: "cat-1", param: "pokes", value: 5 });
    await page.shows("#entity-name", "cat-1");
    for (const place of ["#log li", "#messages .stop"]) await page.shows(place, "calm -> cross: pokes (5) > 1");
    await page.shows("#why-not .maybe", 'the behaviour "sulk"');

    await game.leave();
    await page.shows("#notice", "This room has closed.");
    const asked = [];
    page.on("request", (request) => asked.push(new URL(request.url()).pathname));
    await page.getByLabel("Zoom in").click();
    await until(() => asked.length > 1);
    assert.deepEqual([...new Set(asked)], ["/inspector/rooms"]);
  });

  it("spawns at the camera, and keeps a refusal in sight with the panel scrolled", async () => {
    const { page } = await watch(open, serveHere([ARENA, "--seed=1", "--npcs=20", "--max-npcs=25"]));
    await page.select("guard-0");
    await page.draws("guard-0");
    const count = Number(/\d+/.exec(await page.textContent('[data-kind="guard"] b')));
    await page.click('[data-kind="guard"] button:text-is("Spawn 1")');
    await page.draws(`guard-${count}`);
    await page.click('[data-kind="guard"] button:text-is("Spawn 100")');
    await page.shows("#messages .error", "25");
    assert.ok((await page.evaluate(() => document.querySelector("#inspector").scrollTop)) > 100);
    const { y } = await page.locator("#messages .error").boundingBox();
    assert.ok(y > 0 && y < 100);
  });

  it("shows what a reload warns of, and what only new rooms get", async () => {
    const folder = arenaWith({});
    const { server, game, page } = await watch(open, serveHere([folder, "--seed=1", "--watch"]));
    await page.shows("#kinds b", "guard");
    write({ "guard.yaml": (text) => text.replace("tuning:", "tuning:\n  unread: 1") }, folder);
    await page.shows("#messages .warning", "unread");
    write({ "room.yaml": (text) => `${text}\nmaxSpawned: 7\n` }, folder);
    await page.shows("#messages .warning", "new rooms only");
    // This room opens with the edit, so it is the one to lack the undoing.
    const { room } = await play(server.url, { name: game.info.name });
    const newer = await open(`${server.url}/inspector/?room=${room.roomId}#token=${TOKEN}`);
    await newer.shows("#messages .warning", "unread");
    assert.doesNotMatch(await newer.textContent("#messages"), /new rooms only/);
    write({ "room.yaml": (text) => text.replace("maxSpawned: 7", "") }, folder);
    await newer.shows("#messages .warning", "new rooms only");
    await page.locator("#messages", { hasNotText: "new rooms only" }).waitFor();
  });

  it("inspects the match like any entity, and a game with no world", async () => {
    const { page } = await watch(open, host(join(ROOT, "rooms/dice"), { seed: 1 }), { name: "dice" });
    await page.click("#select-match");
    await page.shows("#entity-name", "match");
    await page.shows("#graph .leaf.active");
    assert.ok(await page.isHidden("#view"));
  });
});

describe("The inspector's panel on one arena, in Chromium", () => {
  const open = useChromium(after);
  const host = useHost(after);
  let server, game, page;
  before(async () => ({ server, game, page } = await watch(open, host(ARENA, { seed: 1 }))));

  it("counts each kind by state, and lists those in a state", async () => {
    await page.select("guard-2");
    await page.type('#params [name="hp"]', "0");
    await page.click('[data-kind="guard"] .census button:text("dead 1")');
    await page.waitForFunction(() => document.querySelector("#found").textContent === "guard-2dead");
  });

  it("takes a time with its unit, and says beside the field what else is wrong", async () => {
    await page.select("guard-0");
    const field = '[data-kind="guard"] [name="attackTime"]';
    const stored = async () => {
      const sent = new Promise((resolve) => game.room.onMessage("inspection", (json) => resolve(JSON.parse(json))));
      await game.admin({ op: "open" });
      const { tuning } = (await sent).kinds.find(({ kind }) => kind === "guard");
      return tuning.find(([name]) => name === "attackTime")[1];
    };
    await page.hasValue(field, "0.9s");
    await page.type(field, "500ms");
    await until(async () => (await stored()) === 0.5);
    for (const [text, message] of [
      ["1,5", "with a point"],
      ["-3", "negative"],
      ["abc", "Type a time"],
      ["3", "Add a unit"],
      ["", "Type a time"],
    ]) {
      await page.type(field, text);
      await page.shows(`${field} + small`, message);
      assert.equal(await page.inputValue(field), text);
      assert.equal(
        await page.locator(`[data-kind="guard"]`).getByRole("textbox", { name: "attackTime", exact: true }).count(),
        1,
      );
    }
    assert.equal(await stored(), 0.5);
    await page.press(field, "Escape");
    await page.hasValue(field, "0.5s");
  });

  it("shows a number exactly, steps it with the arrows, and locks what the world sets", async () => {
    await page.select(game.me.id);
    const hp = '#params [name="hp"]';
    await page.type(hp, "1234567");
    await until(() => game.me.hp === 1234567);
    await page.hasValue(hp, "1234567");
    for (let press = 0; press < 3; press++) await page.press(hp, "ArrowUp");
    await until(() => game.me.hp === 1234570);
    assert.ok(await page.isDisabled('#params [name="moveX"]'));
  });

  it("keeps the list when the entity is selected again, and says when it has left", async () => {
    const other = await play(server.url);
    await page.select(other.me.id);
    const running = setInterval(() => other.send({ moveX: 1 }), 30);
    await page.shows("#log li", "idle -> ").finally(() => clearInterval(running));
    await page.select(other.me.id);
    const tick = await page.tick();
    await until(async () => (await page.tick()) > tick + 6);
    assert.match(await page.textContent("#log"), /idle -> /);
    await other.leave();
    await page.shows("#gone", "no longer in the room");
  });
});
