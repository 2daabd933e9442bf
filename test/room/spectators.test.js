import assert from "node:assert/strict";
import { matchMaker } from "@colyseus/core";
import { Client } from "@colyseus/sdk";
import fc from "fast-check";
import { SignJWT } from "jose";
import { need, write } from "../support/files.js";
import { go, HERO, islesFolder, leaveIsles, visit } from "../support/games/isles.js";
import { hostHere } from "../support/kept.js";
import { freePort, serve, stopAll, startRedis } from "../support/processes.js";
import { startProxy } from "../support/proxy.js";
import { tiledMap } from "../support/games/small-game.js";
import { until } from "../support/wait.js";

const SECRET = "a secret of at least thirty-two characters";
const WIDE = ["#".repeat(100), ...Array(4).fill(`#${".".repeat(98)}#`), "#".repeat(100)];
const STOPS = [64, 1500, 2900];
const SNEAK = HERO.replace("  - cheer\n", '  - cheer\n  - hide\n  - show\n  - jump: { x: 0 }\n  - note: { text: "" }\n')
  .concat(`
      - { on: hide, do: [{ showTo: allies }] }
      - { on: show, do: [{ showTo: everyone }] }
${STOPS.map((x) => `      - { on: jump, when: jump.x == ${x}, do: [{ teleport: at${x} }] }`).join("\n")}
      - { on: note, do: [{ set: { failed: note.text } }] }
`);

/** A town that is wider than a view, with a bat at each end. */
const folderWith = (settings = "", files = {}) =>
  islesFolder({
    "room.yaml": (text) =>
      text
        .replace("cheer]", "cheer, hide, show, jump, note]")
        .replace(
          "town: town.tmj",
          "town: { map: town.tmj, spawns: [{ kind: bat, x: 100, y: 96 }, { kind: bat, x: 3000, y: 96 }] }",
        )
        .concat(`view: { width: 400, height: 400 }\n${settings}\n`),
    "town.tmj": tiledMap(WIDE, [
      { id: 1, type: "player", x: 64, y: 96, point: true },
      ...STOPS.map((x) => ({ id: x, name: `at${x}`, x, y: 96, point: true })),
    ]),
    "hero.yaml": SNEAK,
    ...files,
  });

const watch = (url, { room }, options) => visit(url, { roomId: room.roomId, spectate: true, ...options });
const batsOf = (game) => [...game.entities.values()].filter(({ kind }) => kind === "bat").map(({ x }) => x);

describe("spectators", () => {
  let server;
  const start = async (folder, options = {}) => (server = await hostHere(folder, options)).url;
  /** Resolves once `game` has a patch from after all that was sent before. */
  async function settled(game) {
    const { tick } = matchMaker.getLocalRoomById(game.room.roomId).state;
    await until(() => game.tick > tick + 6);
  }
  afterEach(async () => {
    await leaveIsles();
    await stopAll();
    await server?.stop();
  });

  it("watches a full room, and neither takes a place in it nor frees one", async () => {
    const url = await start(folderWith("maxPlayers: 2"));
    const ada = await visit(url, { name: "Ada" });
    const early = await watch(url, ada);
    const bo = await visit(url, { name: "Bo" });
    const late = await watch(url, ada);
    assert.equal(bo.room.roomId, ada.room.roomId);
    assert.deepEqual([late.isSpectator, late.me, late.commands, batsOf(late)], [true, undefined, [], [100]]);
    assert.deepEqual([late.players.size, late.scene().entities.length, bo.players.size], [2, 3, 2]);
    await early.leave();
    await settled(late);
    const { locked, clients } = await matchMaker.getRoomById(ada.room.roomId);
    assert.deepEqual([locked, clients, matchMaker.stats.local.ccu], [true, 2, 3]);
    await bo.leave();
    await until(async () => !(await matchMaker.getRoomById(ada.room.roomId)).locked);
  });

  it("watches a locked room through another process of a cluster", async function () {
    const port = await freePort();
    await startRedis(need(this, "redis-server", "redis-server"), port);
    const folder = islesFolder({
      "room.yaml": (text) => text.replace("town: town.tmj", "town: { map: town.tmj, match: town.yaml }"),
      "town.yaml":
        "id: town\nstates: { open: { transitions: [{ to: shut, when: count(hero) > 0, do: [lock] }] }, shut: {} }",
    });
    const start = (own) =>
      serve([folder, `--redis=redis://127.0.0.1:${port}`, `--port=${own}`, `--public-address=127.0.0.1:${own}`]);
    const ada = await visit((await start(await freePort())).url);
    const { url } = await start(await freePort());
    await assert.rejects(visit(url, { roomId: ada.room.roomId }), /locked/);
    assert.deepEqual((await watch(url, ada)).match.states, ["shut"]);
  });

  it("does not keep a room open", async () => {
    const url = await start(folderWith());
    const ada = await visit(url);
    const spectator = await watch(url, ada);
    await ada.leave();
    await until(() => spectator.status === "ended");
    assert.equal(spectator.reason, "The room has ended.");
    await assert.rejects(watch(url, ada), { code: 522 });
  });

  it("follows a player or moves a camera, and can do nothing else", async () => {
    const url = await start(folderWith());
    const ada = await visit(url);
    const spectator = await watch(url, ada);
    for (let x = 0; x <= 3000; x += 10) spectator.lookAt(x, 96);
    await until(() => String(batsOf(spectator)) === "3000");
    spectator.follow(ada.me.id);
    await until(() => String(batsOf(spectator)) === "100");
    await ada.fire("jump", { x: 2900 });
    await until(() => String(batsOf(spectator)) === "3000");
    assert.equal(spectator.following, ada.me.id);

    assert.throws(() => spectator.follow("nobody"), /no player/);
    assert.throws(() => spectator.lookAt(NaN, 0), /finite/);
    assert.throws(() => ada.lookAt(0, 0), /Only a spectator/);
    assert.throws(() => spectator.fire("cheer"), /cannot send commands/);
    assert.throws(() => spectator.send({ moveX: 1 }), /cannot send input/);
    await assert.rejects(visit(url, { spectate: true }), /roomId/);
    const errorOf = async ({ room }, ...request) => (await room.request(...request)).error;
    assert.match(await errorOf(spectator, "fire", { name: "cheer" }), /cannot send commands/);
    assert.match(await errorOf(ada, "watch", { x: 0, y: 0 }), /Only a spectator/);
    for (const wrong of [null, { x: Infinity, y: 0 }, { follow: 1 }, { x: 1 }])
      assert.match(await errorOf(spectator, "watch", wrong), /Give/);
    const errors = await Promise.all(Array.from({ length: 30 }, () => errorOf(spectator, "watch", { x: 0, y: 0 })));
    assert.match(errors.at(-1), /at most 20/);
    const input = spectator.room.input();
    input.data.moveX = 1;
    input.send();
    await settled(spectator);
    assert.deepEqual([spectator.status, ada.me.x], ["playing", 2900]);
  });

  it("is sent nothing that is a player's own, and nothing that tells where a hidden one is", async () => {
    const url = await start(folderWith());
    const ada = await visit(url);
    const received = [];
    const proxy = await startProxy(Number(new URL(url).port), { onReceive: (bytes) => received.push(bytes) });
    const spectator = await watch(proxy.url, ada);
    spectator.follow(ada.me.id);
    const [isHidden, x] = [fc.boolean(), fc.constantFrom(...STOPS)];
    const steps = fc.sample(fc.record({ isHidden, x }), { seed: 7, numRuns: 14 });
    let shownAt = 64;
    for (const step of steps) {
      await ada.fire(step.isHidden ? "hide" : "show");
      await settled(spectator);
      await Promise.all([ada.fire("jump", { x: step.x }), ada.fire("note", { text: `classified${step.x}` })]);
      if (!step.isHidden) shownAt = step.x;
      spectator.follow(ada.me.id);
      await settled(spectator);
      const { own, checkpoints } = spectator.room.state;
      assert.deepEqual([own?.size ?? 0, checkpoints?.size ?? 0], [0, 0]);
      assert.equal(spectator.entities.has(ada.me.id), !step.isHidden);
      assert.deepEqual(
        batsOf(spectator),
        [100, 3000].filter((bat) => Math.abs(bat - shownAt) < 200),
      );
      assert.equal(ada.me.params.failed, `classified${step.x}`);
    }
    assert.ok(steps.some(({ isHidden, x }, index) => isHidden && x !== steps[index - 1]?.x));
    const bytes = Buffer.concat(received);
    assert.deepEqual([bytes.includes(ada.me.id), bytes.includes("classified")], [true, false]);

    await ada.fire("hide");
    await ada.fire("jump", { x: 2900 });
    const newcomer = await watch(url, ada);
    assert.equal(newcomer.entities.size, 0);
    newcomer.lookAt(2900, 96);
    await until(() => newcomer.entities.size > 0);
    assert.deepEqual(
      [...newcomer.entities.values()].map(({ kind }) => kind),
      ["bat"],
    );
  });

  it("is refused past maxSpectators, by a private instance, by onJoin and without a token", async () => {
    const ban =
      'export function onJoin({ auth, options }) { if (options.spectate && auth.sub === "cy") throw new Error("Banned."); }';
    const url = await start(folderWith("maxSpectators: 1", { "code.mjs": (text) => `${text}\n${ban}` }), {
      jwtSecret: SECRET,
    });
    const as = async (sub) => ({
      authToken: await new SignJWT({ sub })
        .setProtectedHeader({ alg: "HS256" })
        .setExpirationTime("5m")
        .sign(Buffer.from(SECRET)),
    });
    const ada = await visit(url, await as("ada"));
    await assert.rejects(watch(url, ada), { code: 401 });
    await assert.rejects(watch(url, ada, await as("cy")), /Banned/);
    const first = await watch(url, ada, await as("ada"));
    await assert.rejects(watch(url, ada, await as("bo")), { code: 503, message: /maxSpectators: 1/ });
    await first.leave();
    await settled(ada);
    await watch(url, ada, await as("bo"));
    await go(ada, "cave", { party: "ours" });
    await assert.rejects(watch(url, ada, await as("bo")), { code: 403, message: "This room is private." });
  });

  it("counts against its address's seats for as long as it watches", async () => {
    const { url } = await serve([folderWith(), "--trust-proxy=loopback", "--max-seats-per-address=1"]);
    const { room } = await visit(url);
    const client = new Client(url, { headers: { "X-Forwarded-For": "203.0.113.1" } });
    const join = () => client.joinById(room.roomId, { spectate: true });
    const first = await join();
    await assert.rejects(join(), /maxSeatsPerAddress/);
    await first.leave();
    await (await join()).leave();
  });

  it("comes back to its view after a drop, and after a restart", async () => {
    const [folder, options] = [folderWith(), { state: write({}), port: await freePort() }];
    const url = await start(folder, options);
    const ada = await visit(url);
    const proxy = await startProxy(options.port);
    const spectator = await watch(proxy.url, ada);
    spectator.lookAt(3000, 96);
    const isBack = (times) =>
      until(() => spectator.statuses.length === 2 * times && String(batsOf(spectator)) === "3000");
    await isBack(0);
    proxy.cut();
    await isBack(1);
    await server.stop();
    await start(folder, options);
    await isBack(2);
    assert.deepEqual(spectator.statuses, ["reconnecting", "playing", "reconnecting", "playing"]);
    assert.deepEqual([...spectator.players.keys()], [ada.me.id]);
  });
});
