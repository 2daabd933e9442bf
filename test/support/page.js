/* Steps that the tests of the game's page share. */
import { join } from "node:path";
import { ROOT } from "./files.js";

export const shipped = (game) => join(ROOT, "rooms", game);

export const phone = (width, height) => ({ viewport: { width, height }, isMobile: true, hasTouch: true });

/** Waits until the page plays, through its form if it asks. `page.entered` then waits for a state of the own player. */
export async function seated(page, name = "Ada") {
  await page.shows("#join:visible, body[data-world] #hud:visible");
  if (await page.isVisible("#join")) {
    await page.fill("#name", name);
    await page.click("#join .primary");
  }
  await page.waitForFunction(() => window.tickstate);
  const ids = await page.evaluate(() => {
    const { game } = window.tickstate;
    window.entered = [];
    game.onTransition(({ entity, to }) => entity === game.me && window.entered.push(to));
    return { id: game.me.id, roomId: game.room.roomId };
  });
  const entered = (state) => page.waitForFunction((wanted) => window.entered.includes(wanted), state);
  return Object.assign(page, ids, { entered });
}

/** The things to press that are shown, and are under 44 px either way. */
export const smallTargets = (page) =>
  page.$$eval("button, a, select, #classes label, input:is([type=text], [type=number])", (targets) =>
    targets.flatMap((target) => {
      const { width, height } = target.getBoundingClientRect();
      return width > 0 && Math.min(width, height) < 44 ? `${target.id || target.textContent} ${width}x${height}` : [];
    }),
  );
