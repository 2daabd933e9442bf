import assert from "node:assert/strict";
import { matchMaker, Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import fc from "fast-check";
import { defineMachine, Population } from "tickstate/fsm";
import { inspect, runTicks } from "tickstate/server";
import { log } from "../../dist/src/server/log.js";
import { arbitraryMachine } from "../support/generated/arbitrary-machine.js";
import { useChromium } from "../support/browser.js";
import { largeMachine } from "../support/games/large-machine.js";
import { TOKEN } from "../support/processes.js";
import { sample } from "../support/generated/properties.js";

log.level = "silent";

const sentry = {
  id: "sentry",
  params: { hp: 10, noise: 0 },
  triggers: ["poke", "calm"],
  any: [{ to: "dead", when: "hp <= 0" }],
  states: {
    awake: {
      states: {
        watch: {
          transitions: [
            { to: "alert", when: "noise > 5 and hp > 0" },
            { to: "alert", after: "2s" },
            { push: "stunned", on: "poke" },
          ],
        },
        alert: {
          transitions: [
            { revert: true, on: "calm" },
            { on: "poke" },
            { to: { watch: 0, stunned: 1 }, when: "noise < 0" },
          ],
        },
        stunned: { transitions: [{ pop: true, on: "calm" }] },
      },
    },
    dead: null,
  },
};

/** Has two instances of each machine, and ticks only when it is told to. */
class Gallery extends Room {
  autoDispose = false;

  onCreate({ definitions }) {
    this.kinds = Object.fromEntries(definitions.map((one) => [one.id, new Population(defineMachine(one))]));
    const populations = Object.values(this.kinds);
    for (const population of [...populations, ...populations]) population.spawn();
    inspect(this, this.kinds, { adminToken: TOKEN });
    runTicks(this, { tickRate: 30, tick: () => populations.forEach((population) => population.step()) });
  }

  setFixedTimestep(step, rate) {
    super.setFixedTimestep(() => {}, rate);
    this.step = step;
  }
}

/** Runs in the page. Names each text that leaves its box, and each two boxes or labels that overlap. */
function findFlaws() {
  const all = [...document.querySelectorAll("#graph :is(.leaf, .folded, .note, .group, .edge)")].map((element) => ({
    name: element.querySelector("text").textContent,
    isGroup: element.classList.contains("group"),
    box: element.querySelector("rect").getBoundingClientRect(),
    text: element.querySelector("text").getBoundingClientRect(),
  }));
  const spilt = all.filter(
    ({ box, text }) => text.left < box.left - 1 || text.right > box.right + 1 || text.bottom > box.bottom + 1,
  );
  const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  const solid = all.map(({ name, isGroup, box, text }) => ({ name, box: isGroup ? text : box }));
  const pairs = solid.flatMap((a, index) =>
    solid.slice(0, index).flatMap((b) => (meet(a.box, b.box) ? `${a.name} on ${b.name}` : [])),
  );
  return [...spilt.map(({ name }) => name), ...pairs];
}

describe("The inspector's graph and why-not, in Chromium", () => {
  const openPage = useChromium();
  let server, transport;
  before(async () => {
    transport = new WebSocketTransport();
    server = new Server({ transport, greet: false, gracefullyShutdown: false });
    server.define("gallery", Gallery);
    await server.listen(0, "127.0.0.1");
  });
  after(() => server.gracefullyShutdown(false).then(() => transport.server.closeAllConnections()));

  async function open(definitions, options) {
    const { roomId } = await matchMaker.createRoom("gallery", { definitions });
    const url = `http://127.0.0.1:${transport.server.address().port}/inspector/?room=${roomId}#token=${TOKEN}`;
    const page = await openPage(url, options);
    page.drawn = () => page.shows('#graph[aria-busy="false"]');
    page.select = async (entity) => {
      await page.fill("#search", entity);
      await page.shows(`#found [value="${entity}"]`);
      await page.click(`#found [value="${entity}"]`);
      await page.shows("#entity-name", entity);
      await page.drawn();
    };
    /** The drawing's scale and offset. */
    page.view = async () =>
      (await page.getAttribute("#graph svg > g", "transform"))
        .match(/-?[\d.]+(e-?\d+)?/g)
        .map((n) => Number(Number(n).toFixed(2)));
    page.texts = (selector) => page.locator(selector).allTextContents();
    page.seesActive = () =>
      page.waitForFunction(() => {
        const leaf = document.querySelector("#graph .leaf.active rect")?.getBoundingClientRect();
        const frame = document.querySelector("#graph svg").getBoundingClientRect();
        return (
          leaf?.height > 18 &&
          leaf.left > frame.left &&
          leaf.right < frame.right &&
          leaf.top > frame.top &&
          leaf.bottom < frame.bottom
        );
      });
    await page.select(`${definitions[0].id}/0`);
    const room = matchMaker.getLocalRoomById(roomId);
    return { page, room, population: room.kinds[definitions[0].id] };
  }

  it("draws each transition, and lights the one that fired", async () => {
    const { page, room, population } = await open([sentry]);
    assert.equal(await page.locator("#graph .edge").count(), 9);
    const notes = ["any", "back to the previous state", "back to the top of the stack", "stays"];
    assert.deepEqual((await page.texts("#graph .note text")).sort(), notes);
    for (const [act, label, reason] of [
      [() => population.fire(0, "poke"), "on poke, push", "watch -> stunned"],
      [() => population.fire(0, "calm"), "on calm, pop", "pop to watch, the top of the stack"],
      [() => Array.from({ length: 60 }, () => room.step()), "after 2s", "watch -> alert"],
      [() => population.set(0, "noise", -1), "noise < 0, draw", "drawn, 1 in 1"],
    ]) {
      act();
      room.step();
      await page.shows("#log li", reason);
      assert.deepEqual(await page.texts("#graph .taken text"), [label]);
    }
    assert.match(await page.textContent("#graph .taken title"), /^alert -> stunned/);
  });

  it("sets a breakpoint on what is clicked, and marks it", async () => {
    const { page, room, population } = await open([sentry]);
    await page.click("#graph-full");
    await page.click("#graph-fit");
    await page.locator("#graph .edge", { hasText: "on poke, push" }).locator("text").click();
    await page.click("#break-entity");
    await page.click('#graph [data-state="dead"]');
    await page.click("#break-kind");
    await page.shows('#graph .breakpoint[data-state="dead"]');
    assert.deepEqual(await page.texts("#graph .breakpoint text"), ["on poke, push", "dead"]);
    population.fire(0, "poke");
    room.step();
    await page.shows("#pause", "Resume");
    await page.keyboard.press("Escape");
    await page.select("sentry/1");
    assert.deepEqual(await page.texts("#graph .breakpoint text"), ["dead"]);
  });

  it("keeps its pan, zoom and folds for another entity, a changed machine and a new page", async () => {
    const { page, population } = await open([sentry, { id: "rock", states: { still: null } }]);
    await page.click("#graph-fit");
    await page.click('[aria-label="Fold awake"]');
    await page.shows("#graph .folded.active", "awake");
    const { x, y } = await page.locator("#graph svg").boundingBox();
    const [left, top, scale] = await page.view();
    await page.mouse.move(x + 10, y + 10);
    await page.mouse.down();
    await page.mouse.move(x + 40, y + 30);
    await page.mouse.up();
    assert.deepEqual((await page.view()).slice(0, 2).map(Math.round), [left + 30, top + 20].map(Math.round));
    await page.mouse.wheel(0, -200);
    while ((await page.view())[2] <= scale);
    await page.click("#graph-out");
    const view = await page.view();
    for (const change of [
      () => page.select("sentry/1"),
      () => page.select("rock/0").then(() => page.select("sentry/0")),
      async () => {
        population.redefine(defineMachine({ ...sentry, states: { ...sentry.states, gone: null } }));
        await page.shows('#graph [data-state="gone"]');
      },
      () => page.reload().then(() => page.select("sentry/0")),
    ]) {
      await change();
      assert.deepEqual([await page.view(), await page.locator("#graph .folded").count()], [view, 1]);
    }
    await page.click("#graph-active");
    await page.seesActive();
  });

  it("opens a large machine at its active state on a phone, where it is pinched and fills the window", async () => {
    const phone = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true };
    const { page, population } = await open([largeMachine(200, 8)], phone);
    await page.seesActive();
    assert.equal(await page.locator("#graph .group:not(.active), #graph .folded.active").count(), 0);
    await page.tap("#graph-full");
    const { width, height } = await page.locator("#graph svg").boundingBox();
    assert.ok(width > 280 && height > 320);
    const [, , scale] = await page.view();
    const touch = await page.context().newCDPSession(page);
    for (const [type, ...xs] of [["touchStart", 100, 220], ["touchMove", 130, 190], ["touchEnd"]])
      await touch.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x, id) => ({ x, y: 320, id })) });
    assert.ok((await page.view())[2] < scale * 0.6);

    const hidden = await page.getAttribute("#graph .folded", "data-state");
    population.goto(0, hidden);
    await page.shows("#graph .folded.active");
    await page.click("#graph-active");
    await page.seesActive();
    await page.click("#graph-fold");
    await page.drawn();
    assert.equal(await page.locator("#graph [data-state]").count(), 201);
    await page.click("#graph-in");
    assert.deepEqual(await page.evaluate(findFlaws), []);

    const link = page.locator("#graph .far").first();
    const target = (await link.locator("text").textContent()).slice("to ".length);
    await link.dispatchEvent("click");
    assert.equal(await page.getAttribute("#graph .chosen", "data-state"), target);
  });

  it("lays out generated machines with nothing overlapping", async () => {
    const machines = arbitraryMachine({
      declared: { params: { a: 0 }, triggers: ["x"] },
      action: fc.constant({ fire: "x" }),
      condition: fc.constantFrom("a > 1", Array(90).fill("a > 1").join(" or ")),
      time: fc.constant("1s"),
      trigger: fc.constant("x"),
      lists: { enter: 0, exit: 0, update: 0, physics: 0 },
    });
    const definitions = sample(machines, 6).map((one, index) => ({
      ...JSON.parse(JSON.stringify(one, (key, value) => (key === "instant" ? undefined : value))),
      id: `m${index}`,
    }));
    const { page } = await open(definitions);
    for (const { id } of definitions) {
      await page.select(`${id}/0`);
      assert.deepEqual(
        [id, await page.textContent("#graph [role=status]"), await page.evaluate(findFlaws)],
        [id, "", []],
      );
    }
  });

  it("says why each transition is not taken, in rows that stay as values change", async () => {
    const { page, room, population } = await open([sentry]);
    assert.deepEqual(await page.texts("#why-not p"), [
      "needs hp (10) <= 0",
      "needs noise (0) > 5",
      "2.0s left on the timer",
      "waits for the trigger poke",
    ]);
    const row = await page.locator("#why-not li").nth(1).elementHandle();
    population.set(0, "noise", 6);
    population.fire(0, "poke");
    await page.shows("#why-not .yes", "watch → alert");
    await page.shows("#why-not .no", "watch -> alert comes first");
    assert.match(await row.textContent(), /is taken in the next step/);
    assert.ok(await row.isVisible());
    population.set(0, "hp", 0);
    room.step();
    await page.shows("#why-not .there", "dead is already active");
  });
});
