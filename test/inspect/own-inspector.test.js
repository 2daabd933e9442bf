import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { matchMaker, Protocol, Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { defineMachine, Population } from "tickstate/fsm";
import { gameRoom, mountGame } from "tickstate/game";
import { PAUSE_MESSAGE } from "tickstate/protocol";
import { guardServer, host, inspect, runTicks } from "tickstate/server";
import { InputPacer } from "tickstate/sync";
import { Inspector, Viewers } from "../../dist/src/inspect/index.js";
import { log } from "../../dist/src/server/log.js";
import { ARENA } from "../support/files.js";
import { joinRoom, play, stopAll, TOKEN } from "../support/processes.js";
import { times, until } from "../support/wait.js";
import { sharedChromium } from "../support/browser.js";

log.level = "silent";

const goblin = defineMachine({
  id: "goblin",
  params: { hp: 10 },
  tuning: { brave: 3 },
  states: {
    fight: { transitions: [{ to: "flee", when: "hp < brave" }] },
    flee: { transitions: [{ to: "fight", when: "hp >= brave" }] },
  },
});
const hero = defineMachine({ id: "hero", tuning: { speed: 1 }, states: { stand: null } });

class Cave extends Room {
  autoDispose = false;
  goblins = new Population(goblin);
  players = new Map();
  extra = () => [];
  looks = 0;
  onTick = () => {};

  onCreate({ adminToken, ownLoop }) {
    for (let count = 0; count < 60; count++) this.goblins.spawn();
    const extra = () => (this.looks++, this.extra());
    inspect(this, { goblins: this.goblins, players: this.players, extra }, { adminToken });
    if (!ownLoop) runTicks(this, { tickRate: 30, tick: () => (this.goblins.step(), this.onTick()) });
  }

  setFixedTimestep(step, rate) {
    super.setFixedTimestep(() => {}, rate);
    this.run = (ticks = 1) => Array.from({ length: ticks }, step);
  }

  addPlayer(name, machine = hero) {
    this.players.set(name, new Population(machine));
    this.players.get(name).spawn();
  }
}

describe("A server of one's own", () => {
  let url, close, browser;
  async function listen(prepare = () => {}) {
    const transport = new WebSocketTransport();
    const logger = { debug() {}, info() {}, warn() {}, error() {} };
    const express = (app) => app.get("/inspector/mine", (_, response) => response.send("mine"));
    const server = new Server({ transport, express, logger, greet: false, gracefullyShutdown: false });
    server.define("cave", Cave);
    await prepare(server);
    await server.listen(0, "127.0.0.1");
    url = `http://127.0.0.1:${transport.server.address().port}`;
    close = () => server.gracefullyShutdown(false).then(() => transport.server.closeAllConnections());
  }
  const cave = async (options = { adminToken: TOKEN }) =>
    matchMaker.getLocalRoomById((await matchMaker.createRoom("cave", options)).roomId);
  const call = (route, init, token = TOKEN) =>
    fetch(`${url}/inspector/${route}`, { ...init, headers: { Authorization: `Bearer ${token}` } });
  async function view({ roomId }) {
    const abort = new AbortController();
    const { body } = await call(`events?room=${roomId}`, { signal: abort.signal });
    const events = [];
    const read = async (rest = "") => {
      for await (const text of body.pipeThrough(new TextDecoderStream())) {
        const parts = (rest + text).split("\n\n");
        rest = parts.pop();
        events.push(...parts.map((part) => JSON.parse(part.slice(6))));
      }
    };
    const ended = read().catch(() => {});
    const { viewer } = await until(() => events[0]);
    const ask = async (request) =>
      (
        await call(`requests?room=${roomId}&viewer=${viewer}`, { method: "POST", body: JSON.stringify(request) })
      ).json();
    await ask({ op: "open" });
    const sees = (check) => {
      const from = events.length;
      return until(() => events.slice(from).find((event) => event.inspection && check(event.inspection, event)));
    };
    return { ask, sees, ended, leave: () => abort.abort() };
  }
  async function newPage(test) {
    browser = await sharedChromium(test);
    const page = await browser.newPage({ viewport: { width: 1100, height: 620 } });
    page.shows = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
    return page;
  }

  afterEach(async () => {
    for (const context of browser?.contexts() ?? []) await context.close();
    await stopAll();
    await close?.();
    close = undefined;
    delete process.env.TICKSTATE_ADMIN_TOKEN;
  });

  it("keeps the inspector shut without the admin token, and with none set", async () => {
    await listen();
    const { roomId } = await cave({});
    for (const token of ["", "undefined"]) assert.equal((await call("rooms", {}, token)).status, 401);
    assert.match((await (await call("rooms")).json()).error, /Set TICKSTATE_ADMIN_TOKEN/);
    process.env.TICKSTATE_ADMIN_TOKEN = TOKEN;
    for (const route of ["rooms", "events", "requests"])
      assert.equal((await call(`${route}?room=${roomId}`, {}, "wrong")).status, 401);
    assert.deepEqual(await (await call("rooms")).json(), [{ id: roomId, name: "cave", clients: 0 }]);
    assert.equal(await (await call("mine")).text(), "mine");
    await cave({ adminToken: "one" });
    await assert.rejects(cave({ adminToken: "two" }), /different adminToken/);
  });

  it("lets in a token that is typed in letters that are not Latin, and calls a wrong one wrong", async function () {
    await listen();
    const { roomId } = await cave({ adminToken: "пароль-хранителя-пещеры" });
    const page = await newPage(this);
    await page.goto(`${url}/inspector/`);
    await page.fill("#token", "ошибка");
    await page.press("#token", "Enter");
    await page.shows("body", /needs the admin token/);
    await page.fill("#token", "пароль-хранителя-пещеры");
    await page.press("#token", "Enter");
    await page.shows("body", roomId);
  });

  it("pauses and steps behind guards, takes no seat, and lets go when the viewer leaves", async () => {
    await listen(guardServer);
    const room = await cave();
    room.run(3);
    assert.equal(room.looks, 0);
    const { ask, sees, leave } = await view(room);
    await ask({ op: "select", entity: "goblins/7" });
    await ask({ op: "pause" });
    await ask({ op: "set", entity: "goblins/7", param: "hp", value: 1 });
    room.run(5);
    assert.equal(room.goblins.tick, 3);
    await ask({ op: "step" });
    room.run(5);
    const { inspection } = await sees(({ transitions }) => transitions.length > 0);
    assert.deepEqual([inspection.tick, inspection.paused, room.goblins.tick, room.clients.length], [4, true, 4, 0]);
    assert.deepEqual(inspection.entity.params, [["hp", 1]]);
    assert.equal(inspection.transitions[0].tick, 4);
    assert.match(inspection.transitions[0].reason, /hp.*1.*brave/);
    leave();
    await until(() => (room.run(), room.goblins.tick > 4));
    assert.equal(room.goblins.store.listeners.transitions.hasListener(7), false);
  });

  it("tells its clients of a pause, and gives a lagging one a single frame in a step", async () => {
    await listen();
    const room = await cave();
    const join = async () => {
      const told = [];
      (await joinRoom(url, { name: "cave" })).onMessage(PAUSE_MESSAGE, (isPaused) => told.push(isPaused));
      return told;
    };
    const early = await join();
    const [waiting, played] = [[1], []];
    const queue = {
      get size() {
        return waiting.length;
      },
      next: () => waiting.shift(),
      peek: () => waiting,
    };
    const pacer = new InputPacer({ tickRate: 30, silence: 0, holdsButton: () => true });
    room.onTick = () => played.push(pacer.take(queue));
    room.run(3);
    const { ask } = await view(room);
    await ask({ op: "pause" });
    room.run();
    const late = await join();
    waiting.push(2, 3);
    for (let steps = 0; steps < 3; steps++) await ask({ op: "step" });
    room.run(5);
    assert.deepEqual(played, [[1], [], [], [2], [3], [3]]);
    await ask({ op: "resume" });
    room.run(2);
    await until(() => early.length + late.length === 4);
    for (const told of [early, late]) assert.deepEqual(told, [true, false]);
  });

  it("resumes once its admin has been silent for ten seconds", async () => {
    const inspector = new Inspector({ tick: () => 0, abilities: () => ({ pause: true }) });
    const viewers = new Viewers(inspector, () => true);
    const server = createServer((_, response) => viewers.stream(response)).listen(0, "127.0.0.1");
    await once(server, "listening");
    close = () => server.close().closeAllConnections();
    const { body } = await fetch(`http://127.0.0.1:${server.address().port}`);
    const [, viewer] = /"viewer":"(.*?)"/.exec(Buffer.from((await body.getReader().read()).value));
    const wait = (seconds) => times(10 * seconds).forEach(() => viewers.update());
    for (const op of ["pause", "ping"]) {
      await viewers.handle(viewer, { op });
      wait(9);
      assert.equal(inspector.pause.isPaused, true);
    }
    wait(2);
    assert.equal(inspector.pause.isPaused, false);
  });

  it("follows players as they come and go, with any machines, and tunes them all", async () => {
    await listen();
    const room = await cave();
    const { ask, sees } = await view(room);
    const { revision } = (await sees(({ kinds }) => kinds.length === 1)).inspection;
    for (const name of ["a/b", "c"]) room.addPlayer(name);
    assert.ok((await sees(({ kinds }) => kinds[1]?.count === 2)).inspection.revision > revision);
    await ask({ op: "tune", kind: "players", name: "speed", value: 4 });
    for (const player of room.players.values()) assert.equal(player.tuning("speed"), 4);
    room.addPlayer("d", goblin);
    await sees(({ kinds }) => kinds.map(({ kind }) => kind).join() === "goblins,players (hero),players (goblin)");
    await ask({ op: "select", entity: "players/a/b/0" });
    await sees(({ entity }) => entity?.kind === "players (hero)");
    room.players.delete("a/b");
    await sees(({ entity }) => !entity);
  });

  it("keeps an instance through a reload, but does not take a newcomer for it", async () => {
    await listen();
    const room = await cave();
    const { ask, sees } = await view(room);
    await ask({ op: "select", entity: "goblins/2" });
    room.goblins.restore(room.goblins.snapshot());
    room.goblins.redefine(hero);
    await sees(({ entity }) => entity?.active.includes("stand"));
    room.goblins.despawn(2);
    assert.equal(room.goblins.spawn(), 2);
    await sees(({ entity }) => !entity);
  });

  it("finds instances by name, id and state", async () => {
    await listen();
    const room = await cave();
    room.goblins.goto(55, "flee");
    const { ask } = await view(room);
    const search = async (text) => (await ask({ op: "search", text })).found[0];
    assert.deepEqual([(await search("")).instances.length, (await search("")).hasMore], [50, true]);
    for (const text of ["FLEE", "55", "goblins/55"])
      assert.deepEqual((await search(text)).instances, [{ name: "goblins/55", states: ["flee"], frozen: false }]);
  });

  it("says what is wrong, and ends the stream with the room", async () => {
    assert.throws(() => inspect({}, new Population(hero)), /populations by name/);
    assert.throws(() => inspect({}, { players: new Map([["a", {}]]) }), /"players\/a" is not a Population/);
    assert.throws(() => inspect({}, { players: new Map().values() }), /read only once/);
    await listen();
    const room = await cave({ adminToken: TOKEN, ownLoop: true });
    const { ask, sees, ended } = await view(room);
    assert.match((await ask({ op: "pause" })).error, /runTicks/);
    assert.match((await ask({ op: "set", entity: "goblins/99", param: "hp", value: 1 })).error, /no instance/);
    for (const [body, status] of [
      ["{", 400],
      [" ".repeat(20000), 413],
    ])
      assert.equal((await call(`requests?room=${room.roomId}`, { method: "POST", body })).status, status);
    room.extra = () => assert.fail("No extras today.");
    await sees(({ problems }) => problems[0] === "No extras today.");
    await room.disconnect();
    await ended;
    assert.deepEqual(await (await call("rooms")).json(), []);
  });

  it("ticks on with a breakpoint while the room's function throws, and resumes when the viewer leaves", async () => {
    await listen();
    const room = await cave();
    const { ask, leave } = await view(room);
    await ask({ op: "break", breakpoint: { kind: "goblins", state: "flee" }, isOn: true });
    room.extra = () => room.nextRound.wolves;
    room.goblins.set(0, "hp", 0);
    room.run(3);
    assert.equal(room.goblins.tick, 1);
    leave();
    await until(() => (room.run(), room.goblins.tick > 1));
  });

  it("shows a room in Chromium, where a tuning edit changes what it does", async function () {
    const page = await newPage(this);
    await listen();
    const room = await cave({ adminToken: "пароль 100%" });
    room.addPlayer("<b>Ann</b>");
    await page.goto(`${url}/inspector`);
    for (const token of ["чужой", "пароль 100%"]) {
      await page.shows("#notice", "This needs the admin token.");
      await page.fill("#token", token);
      await Promise.all([page.waitForEvent("load"), page.click("#login button")]);
    }
    await page.click("#rooms a");
    await page.shows("#found button", "players/<b>Ann</b>/0");
    await page.click('[value="goblins/1"]');
    await page.shows("#graph .leaf.active", "fight");
    await page.fill('[name="brave"]', "20");
    await page.keyboard.press("Enter");
    await until(() => room.goblins.tuning("brave") === 20);
    room.run();
    await page.shows("#log li", "fight -> flee");
    await page.shows("#graph .leaf.active", "flee");
    await page.click("#pause");
    await page.shows("#pause", "Resume");
    await room.disconnect();
    await page.shows("#notice", "This room has closed.");
  });

  it("mounts a game beside other rooms, with a page that plays in Chromium", async function () {
    const page = await newPage(this);
    await listen((server) => mountGame(server, ARENA, { path: "/play/arena", adminToken: TOKEN }));
    assert.equal((await joinRoom(url, { name: "cave" })).name, "cave");
    await page.goto(`${url}/play/arena#token=${TOKEN}`);
    await page.waitForFunction(() => window.tickstate?.game.entities.has("guard-0"));
    await page.shows("#kinds b", "guard");
  });

  it("tells Colyseus's monitor the size of a game's state", async () => {
    await listen((server) => mountGame(server, ARENA, { npcs: 0 }));
    const game = await play(url);
    const room = matchMaker.getLocalRoomById(game.room.roomId);
    // As @colyseus/monitor asks for it, which does not catch a throw.
    const { length } = room._serializer.getFullState();
    assert.ok(length > 100);
    assert.equal(room.getInspectorView().stateSize, length);
    const { tick } = game;
    await until(() => game.tick > tick + 4);
  });

  it("takes inputs with no guards, and passes over those that cannot be read", async () => {
    await listen((server) => mountGame(server, ARENA, { npcs: 0 }));
    const game = await play(url);
    for (const bytes of [[133, 1], [132, 1], [255]])
      game.room.connection.send(Uint8Array.of(Protocol.ROOM_INPUT_RELIABLE, ...bytes));
    const { x } = game.me;
    const sending = setInterval(() => game.send({ moveX: 1 }), 33);
    await until(() => game.room.state.entities.get(game.me.id).vx > 0 && game.me.x > x).finally(() =>
      clearInterval(sending),
    );
  });

  it("gives host's admin token to games and to the inspector", async () => {
    const rooms = { cave: Cave, small: await gameRoom(ARENA, { npcs: 0 }) };
    const hosted = await host(rooms, { port: 0, adminToken: TOKEN });
    [url, close] = [`http://127.0.0.1:${hosted.port}`, hosted.drain];
    await mountGame(hosted.server, ARENA);
    assert.deepEqual(await (await fetch(`${url}/arena/games`)).json(), ["arena"]);
    const game = await play(url, { name: "small" });
    assert.equal(game.entities.size, 1);
    assert.ok((await game.admin({ op: "open" })).outlines.length > 1);
    assert.match((await game.admin({ op: "open" }, "")).error, /admin token/);
    await cave({});
    assert.equal((await (await call("rooms")).json()).length, 2);
    await assert.rejects(gameRoom(ARENA, { npcs: -1 }), /npcs/);
    await assert.rejects(mountGame(hosted.server, ARENA, { path: "play" }), /The path is "play"/);
  });
});
