import assert from "node:assert/strict";
import { useChromium } from "../support/browser.js";
import { phone, seated, shipped, smallTargets } from "../support/page.js";
import { serveHere, stopAll } from "../support/processes.js";

const GAMES = ["arena", "raid", "skirmish", "horde", "dice"];
const PARTS =
  "#vitals, #match, #tools, #board, #meter, #banner, #toast, #tabs, #commands form, #controls, .stick, #touch button";

/** Real touches, of several fingers at once. A place is from -1 to 1 across an element. */
async function fingersOf(page) {
  const session = await page.context().newCDPSession(page);
  const down = new Map();
  const send = (type, touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  return {
    async put(label, across = 0, along = 0) {
      const { x, y, width, height } = await page
        .locator("#touch :is(.stick, button)", { hasText: label })
        .boundingBox();
      if (!down.has(label)) {
        down.set(label, { id: label.charCodeAt(0), x: x + width / 2, y: y + height / 2 });
        await send("touchStart", [...down.values()]);
      }
      Object.assign(down.get(label), { x: x + (width * (1 + across)) / 2, y: y + (height * (1 + along)) / 2 });
      await send("touchMove", [...down.values()]);
    },
    async lift(label) {
      await send("touchEnd", [down.get(label)]);
      down.delete(label);
    },
    cancel: () => send("touchCancel", []),
  };
}

const aims = (page, degrees) =>
  page.waitForFunction((aim) => {
    const { room, me } = window.tickstate.game;
    return Math.abs(room.state.entities.get(me.id).aim - aim) <= 2;
  }, degrees);

/** Runs in the page. Lists the parts that are off the screen or over each other, and the meter if over the player. */
function layoutFaults(selector) {
  const parts = [...document.querySelectorAll(selector)]
    .map((part) => ({ name: part.id || part.textContent, box: part.getBoundingClientRect() }))
    .filter(({ box }) => box.width > 0 && box.height > 0);
  const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  const { stage, game } = window.tickstate;
  const { x, y } = stage?.positionOf(game.me.id) ?? {};
  const player = { left: x - 12, right: x + 12, top: y - 20, bottom: y + 20 };
  return parts.flatMap(({ name, box }, index) => [
    ...(box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight + 1
      ? [`${name} is off`]
      : []),
    ...parts.slice(0, index).flatMap((other) => (meet(box, other.box) ? `${name} covers ${other.name}` : [])),
    ...(["meter", "controls"].includes(name) && meet(box, player) ? [`${name} covers the player`] : []),
  ]);
}

describe("The page's controls and layout, in Chromium", () => {
  const open = useChromium();
  let url;
  before(async () => ({ url } = await serveHere([...GAMES.map(shipped), "--npcs=0"])));
  after(stopAll);

  it("walks and jumps with two thumbs, charges, and fires nothing when the system takes the finger", async () => {
    const page = await seated(await open(url, phone(390, 760)));
    await page.shows("#touch button");
    assert.deepEqual(await page.locator("#touch button").allTextContents(), ["Jump", "Charge", "Fire"]);
    assert.equal(await page.isVisible("#controls"), false);
    const fingers = await fingersOf(page);
    await fingers.put("Move", -1.5, 0.2);
    await page.entered("walk");
    await fingers.put("Jump");
    await page.entered("jump");
    await fingers.lift("Jump");
    await page.entered("run");
    assert.equal(await page.evaluate(() => window.tickstate.game.me.facing), -1);
    await fingers.lift("Move");
    await page.entered("slide");

    await fingers.put("Charge");
    await page.shows("#meter .reached");
    await fingers.lift("Charge");
    await page.entered("ready");
    await fingers.put("Charge");
    await page.shows("#meter .reached");
    await fingers.cancel();
    await page.waitForFunction(() => window.entered.filter((state) => state === "ready").length === 2);
    assert.equal(await page.evaluate(() => window.entered.filter((state) => state.startsWith("skill")).length), 1);
  });

  it("aims with the second stick, which also fires at its rim", async () => {
    const page = await seated(await open(`${url}/?game=skirmish`, phone(667, 375)));
    const fingers = await fingersOf(page);
    await fingers.put("Aim", -0.4, 0.4);
    await aims(page, 135);
    assert.ok(!(await page.evaluate(() => window.entered.includes("firing"))));
    const { y } = await page.evaluate(() => window.tickstate.game.me);
    await fingers.put("Move", 0, 1);
    await fingers.put("Aim", 0, -1);
    await aims(page, 270);
    await page.entered("firing");
    await page.waitForFunction((start) => window.tickstate.game.me.y > start, y);
  });

  it("plays with a gamepad, shows its buttons, and lets go when it is unplugged", async () => {
    const plug = (page, axes, ...pressed) =>
      page.evaluate(
        (pad) => (navigator.getGamepads = () => [null, pad]),
        axes && {
          mapping: "standard",
          axes,
          buttons: [...Array(17).keys()].map((i) => ({ pressed: pressed.includes(i) })),
        },
      );
    const page = await seated(await open(`${url}/?game=skirmish`));
    await plug(page, [0.1, 0.9, -1, 0], 7);
    await aims(page, 180);
    for (const state of ["run", "firing"]) await page.entered(state);
    await page.shows("#controls", /Right stickAim.*RTAFire.*LTXDash/);
    await plug(page, null);
    await page.entered("idle");

    await page.goto(`${url}/?game=raid`);
    await seated(page);
    await plug(page, [0, 0, 0, 0], 0, 9, 15);
    for (const state of ["jump", "run", "prepared"]) await page.entered(state);
    // No state now listens for it.
    await page.hides("#commands form");
  });

  for (const game of GAMES) {
    it(`has nothing of ${game} overlap or run off, from a small phone to a large screen`, async () => {
      for (const [options, sizes] of [
        [phone(320, 568), ["320x568", "568x320", "390x760", "844x390"]],
        [{}, ["800x500", "360x640", "1920x1080"]],
      ]) {
        const page = await seated(await open(`${url}/?game=${game}`, options), "W".repeat(32));
        for (const size of sizes) {
          const [width, height] = size.split("x").map(Number);
          await page.setViewportSize({ width, height });
          if (game === "arena") {
            await page.evaluate(() => dispatchEvent(new Event("blur")));
            await page.hides("#meter");
            await page.evaluate(() => dispatchEvent(new KeyboardEvent("keydown", { code: "KeyK" })));
            await page.shows("#meter");
          }
          await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
          assert.deepEqual(await page.evaluate(layoutFaults, PARTS), [], size);
          assert.deepEqual(await smallTargets(page), [], size);
        }
        await page.close();
      }
    });
  }
});
