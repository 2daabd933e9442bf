import assert from "node:assert/strict";
import { join } from "node:path";
import { useChromium } from "../support/browser.js";
import { ARENA, write } from "../support/files.js";
import { seated } from "../support/page.js";
import { useHost } from "../support/page-host.js";
import { freePort, serve, TOKEN } from "../support/processes.js";
import { startProxy } from "../support/proxy.js";

describe("The page through crashes, restarts and stalls, in Chromium", () => {
  const open = useChromium();
  const host = useHost();

  it("offers a way back in as soon as the server crashes, and waits on its own page until it is up", async () => {
    const args = ["--npcs=0", `--port=${await freePort()}`];
    const server = await serve(args);
    const page = await seated(await open(server.url));
    await page.waitForFunction(() => document.querySelector("#ping").textContent.endsWith("ms"));
    server.child.kill("SIGKILL");
    await page.shows("#status", "Connection lost. Reconnecting…");
    assert.equal(await page.textContent("#ping"), "");
    await page.click("#status button");
    await page.waitForEvent("requestfailed", (request) => request.url().endsWith("/games"));
    await page.shows("#status", "Waiting for the server");
    await Promise.all([page.waitForEvent("load"), serve(args)]);
    await page.shows("#toast", "That room has ended. You are in another.");
  });

  it("tells a planned restart from a lost connection, and keeps a link to the room good through it", async () => {
    const args = ["--npcs=0", `--port=${await freePort()}`, `--state=${join(write({}), "state")}`];
    const server = await serve(args);
    const page = await seated(await open(server.url));
    await page.context().setOffline(true);
    await page.shows("#status", "Connection lost. Reconnecting…");
    await page.context().setOffline(false);
    await page.hides("#status");

    server.child.kill("SIGTERM");
    await page.shows("#status", "The server is restarting. Your place is kept.");
    await server.exit;
    await serve(args);
    const friend = await seated(await open(`${server.url}/?room=${page.roomId}`));
    assert.equal(friend.roomId, page.roomId);
    await page.hides("#status");
  });

  it("counts down to a shutdown", async () => {
    const server = await serve(["--npcs=0", "--drain-seconds=3"]);
    const page = await seated(await open(server.url));
    server.child.kill("SIGTERM");
    for (const seconds of [2, 1]) await page.shows("#banner", `The server shuts down in ${seconds} s`);
    await page.shows("#status", /The server has shut down\.Play again/);
  });

  it("says that a stall has cancelled a charge, and says nothing of one that has not", async () => {
    const proxy = await startProxy((await host(ARENA, { npcs: 0 })).port);
    const page = await seated(await open(proxy.url));
    await page.keyboard.down("KeyK");
    await page.entered("charging");
    proxy.stall(300);
    await page.shows("#meter .reached", "Slash");
    await page.evaluate(() => dispatchEvent(new Event("blur")));
    await page.entered("ready");
    assert.equal(await page.textContent("#toast"), "");

    await page.keyboard.up("KeyK");
    await page.keyboard.down("KeyK");
    await page.shows("#meter .reached", "Slash");
    proxy.stall(1300);
    await page.shows("#toast", "Charge was cancelled, because the connection stalled.");
  });

  it("says so when the token is wrong, when the connection is lost, and when the server has gone", async () => {
    const server = await serve(["--drain-seconds=0"]);
    const proxy = await startProxy(server.port, { delay: 50 });
    const page = await seated(await open(`${proxy.url}/#token=wrong`));
    await page.shows("#messages", /needs the admin token[^]*TICKSTATE_ADMIN_TOKEN/);
    proxy.cut();
    await page.shows("#status", "Connection lost");
    await page.hides("#status");
    server.child.kill("SIGTERM");
    await page.shows("#status", "The server has shut down");
  });

  it("gets over a silent connection, with a key still held and the inspector still open", async () => {
    const proxy = await startProxy((await host(ARENA, { npcs: 0 })).port);
    const page = await seated(await open(`${proxy.url}/#token=${TOKEN}`));
    await page.evaluate((id) => window.tickstate.inspector.select(id), page.id);
    proxy.blackHole();
    await page.keyboard.down("KeyD");
    await page.entered("walk");
    await page.keyboard.up("KeyD");
    await page.shows("#log li", "walk -> idle");
    assert.equal(await page.isVisible("#status"), false);
  });
});
