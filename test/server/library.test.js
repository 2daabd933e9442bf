import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { mountGame, serve } from "tickstate/game";
import { write } from "../support/files.js";
import { earn, go, HERO, islesFolder, leaveIsles, visit } from "../support/games/isles.js";
import { captureLog } from "../support/kept.js";
import { freePort, joinRoom, run, serve as serveCommand, stopAll } from "../support/processes.js";
import { project } from "../support/project.js";
import { until } from "../support/wait.js";

const OPTIONS = { port: 0, state: false, signals: false, quiet: true };
const CLIENT = { "index.html": "<p>Mine", "assets/a.js": "0123456789", ".env": "secret", ".well-known/a.txt": "a" };

let stop;
let log;

function useServer() {
  beforeEach(() => (log = captureLog()));
  afterEach(async () => {
    await leaveIsles();
    await stopAll();
    await stop?.();
    stop = undefined;
    log.restore();
  });
}

async function serveHere(folder, options) {
  const serving = await serve(folder, { ...OPTIONS, ...options });
  stop = () => serving.drain().then(() => serving.server.removeRoomType("isles"));
  return serving;
}

/** Saves a hero who earns double, and expects the running room to have it. */
async function expectReload(folder, game) {
  write({ "hero.yaml": HERO.replace("gold + earn.gold", "gold + 2 * earn.gold") }, folder);
  await until(() => log.logs.some(({ msg }) => msg === "Reloaded."));
  const { gold } = game.me.params;
  await game.fire("earn", { gold: 5 });
  await until(() => game.me.params.gold !== gold);
  assert.equal(game.me.params.gold, gold + 10);
}

describe("serve()", () => {
  useServer();

  it("hosts a game with its page, limits, metrics and reloading, and leaves signals alone if asked", async () => {
    const [folder, listeners] = [islesFolder(), process.listenerCount("SIGTERM")];
    const { url, adminToken } = await serveHere(folder, { watch: true, maxPlayers: 1 });
    assert.match(await (await fetch(url)).text(), /Tickstate/);
    assert.equal((await fetch(`${url}/metrics`, { headers: { Authorization: `Bearer ${adminToken}` } })).status, 200);
    await expectReload(folder, await visit(url));
    await assert.rejects(visit(url), /maxPlayers/);
    assert.equal(process.listenerCount("SIGTERM"), listeners);
  });

  it("takes an auth hook and rooms of the user's own", async () => {
    const beforeListen = (server) => server.define("own", class extends Room {});
    const { url, server } = await serveHere(islesFolder(), { beforeListen, auth: (token) => token === "yes" && {} });
    await assert.rejects(visit(url));
    await (await joinRoom(url, { name: "own", token: "yes" })).leave();
    server.removeRoomType("own");
  });

  it("keeps rooms by default, prints no token that it was given, and lets the process end after drain", async () => {
    const code = `import { serve } from "tickstate/game";
      const options = { port: 0, watch: true, adminToken: "hush", record: "tapes", maxRecordBytes: 1000 };
      await (await serve(${JSON.stringify(islesFolder())}, options)).drain();`;
    const cwd = project({ "main.js": code });
    const { code: exitCode, output } = await run(process.execPath, ["main.js"], { cwd, timeout: 30000 });
    assert.equal(exitCode, 0, output);
    assert.match(output, /hosting isles[^]*#token=<adminToken>/);
    assert.ok(existsSync(join(cwd, ".tickstate")));
  });

  it("refuses options that are unknown or wrong", async () => {
    await assert.rejects(serveHere(islesFolder(), { prot: 1 }), /Unrecognized key: "prot"/);
    await assert.rejects(serveHere(islesFolder(), { maxRooms: "9" }), /at maxRooms/);
    await assert.rejects(serveHere([]), /at least one game folder/);
  });
});

describe("Static files", () => {
  useServer();

  it("are served at the root by the flag, with the page at /play/", async () => {
    const { url, stdout } = await serveCommand([islesFolder(), "--static", write(CLIENT)]);
    const index = await fetch(url);
    assert.deepEqual([await index.text(), index.headers.get("Content-Security-Policy")], ["<p>Mine", null]);
    assert.match(await (await fetch(`${url}/play`)).text(), /Tickstate/);
    const listing = await fetch(`${url}/play/games`);
    assert.deepEqual([await listing.json(), listing.headers.get("Tickstate-Root")], [["isles"], "./../"]);
    for (const path of ["games/isles.json", "play/games/isles.json", "inspector", "healthz"])
      assert.equal((await fetch(`${url}/${path}`)).status, 200, path);
    assert.equal((await visit(url)).mapName, "town");
    assert.match(stdout, /hosting isles/);
  });

  it("have tags and ranges, and leave out what is hidden or outside", async () => {
    const files = Object.entries(CLIENT).map(([name, text]) => [`dist/${name}`, text]);
    const root = write({ ...Object.fromEntries(files), "outside.txt": "secret" });
    const { url, port } = await serveHere(islesFolder(), { static: join(root, "dist") });
    const script = (headers) => fetch(`${url}/assets/a.js`, { headers });
    assert.equal((await script({ "If-None-Match": (await script()).headers.get("ETag") })).status, 304);
    assert.equal(await (await script({ Range: "bytes=2-4" })).text(), "234");
    assert.equal(await (await script({ Range: "bytes=4-2" })).text(), "0123456789");
    // fetch would tidy these paths.
    const status = (path) =>
      new Promise((resolve) => get({ host: "127.0.0.1", port, path }, (answer) => resolve(answer.resume().statusCode)));
    assert.equal(await status("/.well-known/a.txt"), 200);
    for (const path of ["/.env", "/%2Eenv", "/.well-known/../.env", "/../outside.txt", "/none.js"])
      assert.equal(await status(path), 404, path);
  });

  it("are refused if the folder is missing, or holds the game or its state", async () => {
    const [game, client] = [islesFolder(), write(CLIENT)];
    await assert.rejects(serveHere(game, { static: join(client, "none") }), /is not a folder. Build the client/);
    await assert.rejects(serveHere(game, { static: join(game, "..") }), /would let anyone read/);
    await assert.rejects(serveHere(game, { static: client, state: join(client, "kept") }), /would let anyone read/);
  });
});

describe("mountGame on a stock Colyseus server", () => {
  useServer();

  async function listen(port, folder, options) {
    const server = new Server({ transport: new WebSocketTransport(), greet: false, gracefullyShutdown: false });
    stop = () => server.gracefullyShutdown(false).then(() => server.removeRoomType("isles"));
    await mountGame(server, folder, options);
    await server.listen(port, "127.0.0.1");
    return `http://127.0.0.1:${port}`;
  }

  it("keeps characters through a travel and a restart, whether they are in play or not", async () => {
    const [port, folder, state] = [await freePort(), islesFolder(), write({})];
    const url = await listen(port, folder, { state });
    const ada = await go(await earn(await visit(url, { name: "Ada" }), 7), "cave", { at: "entrance" });
    const bo = await go(await earn(await visit(url, { name: "Bo" }), 1), "cave");
    await bo.leave();
    await stop();
    await until(() => ada.status === "reconnecting");
    await listen(port, folder, { state });
    await until(() => ada.status === "playing");
    const summary = ({ mapName, me }) => [me.name, mapName, me.params.gold];
    assert.deepEqual(summary(await visit(url, { guestKey: bo.guestKey })), ["Bo", "cave", 51]);
    assert.deepEqual(summary(await go(ada, "town")), ["Ada", "town", 57]);
  });

  it("reloads with watch", async () => {
    const folder = islesFolder();
    await expectReload(folder, await visit(await listen(await freePort(), folder, { watch: true })));
  });
});
