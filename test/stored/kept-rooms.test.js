// Each fixture is what a release left in its store when it was killed in mid-game. They are never rewritten.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@colyseus/sdk";
import { Redis } from "ioredis";
import { attach } from "tickstate/client";
import { loadGame } from "tickstate/content";
import { GameState } from "tickstate/protocol";
import { World } from "tickstate/world";
import { abandon } from "../../dist/src/client/connection/socket.js";
import * as code from "../../dist/rooms/raid/moves.js";
import { Session } from "../../dist/src/game/index.js";
import { loadRoom } from "../../dist/src/game/persistence/load-room.js";
import { readGenerations } from "../../dist/src/server/state/generations.js";
import { RULES_VERSION } from "../../dist/src/world/past/rules.js";
import { fixture, gameWith, need, write } from "../support/files.js";
import { hostHere, tallyFolder } from "../support/kept.js";
import { freePort, stopAll, startRedis } from "../support/processes.js";
import { until } from "../support/wait.js";

const stored = (...path) => fixture(join("kept-room-format-1", ...path));
const { lease, room, tick, match, seats } = JSON.parse(readFileSync(stored("held.json")));

function folderWith(source, owner) {
  const state = write({});
  cpSync(source, join(state, owner), { recursive: true });
  return state;
}

const STORES = {
  "a folder": () => folderWith(stored("running"), "running"),
  async Redis(test) {
    const [program, port] = [need(test, "redis-server", "redis-server"), await freePort()];
    await startRedis(program, port);
    const redis = new Redis(port, "127.0.0.1", { keyPrefix: "tickstate:state:" });
    await redis.hset("leases", lease, 1);
    await redis.sadd(`in:${lease}`, room);
    for (const part of readdirSync(stored("running", lease, room))) {
      await redis.sadd(`room:${room}`, part);
      await redis.rpush(`room:${room}:${part}`, readFileSync(stored("running", lease, room, part)));
    }
    redis.disconnect();
    return `redis://127.0.0.1:${port}`;
  },
};

describe("Kept-room format 1", () => {
  let server;

  /** Resolves to the tick at which the room came back. */
  async function restore(game, state) {
    server = await hostHere(fixture(game), { state });
    return (await until(() => server.logs().find(({ msg }) => msg === "Room restored."))).tick;
  }

  async function reconnect(token, options) {
    const joined = await new Client(server.url).reconnect(token);
    joined.reconnection.enabled = false;
    return attach(joined, options);
  }

  // The log's hashes are checked as it is played, and a difference is a warning.
  const assertExact = () => assert.doesNotMatch(JSON.stringify(server.logs()), /another way|passed over/);

  before(() => (process.env.RAID_SCORES = write({})));
  afterEach(async () => {
    await server?.stop();
    await stopAll();
  });

  for (const [name, fill] of Object.entries(STORES)) {
    it(`has a room in ${name} that comes back whole, with its seats`, async function () {
      assert.equal(await restore("edition-2/raid", await fill(this)), tick);
      for (const { token, ...seat } of seats) {
        const game = await reconnect(token, { code });
        const { id, name, kind } = game.players.get(game.me.id);
        assert.deepEqual([{ id, name, kind }, game.match.states], [seat, match]);
      }
      assertExact();
    });
  }

  it("refuses a client that comes back with the schema of that release, and still holds its seat", async () => {
    await restore("edition-2/raid", STORES["a folder"]());
    const [{ token, id }] = seats;
    // Given a schema, the SDK skips the handshake, as it does when it reconnects by itself.
    await assert.rejects(new Client(server.url).reconnect(token, GameState), /has been upgraded/);
    const game = await reconnect(token, { code });
    assert.equal(game.me.id, id);

    const latest = game.room.reconnectionToken;
    abandon(game.room, "Dropped.");
    const again = await new Client(server.url).reconnect(latest, GameState);
    assert.equal(again.sessionId, id);
    await again.leave();
  });

  describe("with a map whose named objects have shapes, which that format does not hold", () => {
    const stored = (name) => fixture(`release-be6a2ba/shapes/${name}`);
    const { room, token } = JSON.parse(readFileSync(stored("held.json")));

    it("takes them from the game, and is open to newcomers", async () => {
      await restore("release-be6a2ba/shapes/game", folderWith(stored("free"), "free"));
      assert.equal((await reconnect(token)).info.isOutdated, false);
      const newcomer = await new Client(server.url).joinOrCreate("game");
      assert.equal(newcomer.roomId, room);
      await newcomer.leave();
    });

    it("takes none from an object that has been moved", async () => {
      const moved = gameWith(stored("game"), { "map.tmj": (text) => text.replace('"x":16', '"x":20') });
      const world = World.restore(await loadGame(moved), readFileSync(stored(`free/${room}/world.2`)));
      const corners = world.rules.data.places.map(({ name, points }) => [name, points?.length]);
      assert.deepEqual(Object.fromEntries(corners), { well: undefined, yard: 4, road: undefined, pond: 3 });
    });
  });

  describe("with a game of edition 1", () => {
    const { lease, room, tick, seat, body } = JSON.parse(readFileSync(fixture("kept-room-edition-1/held.json")));
    const rooms = fixture(`kept-room-edition-1/running/${lease}`);

    it("has the world that its client last saw, under today's rules", async () => {
      const read = async (part) => readFileSync(join(rooms, room, part));
      const { value: generation } = await readGenerations(readdirSync(join(rooms, room)), read).next();
      const rules = await loadGame(fixture("release-f1b2f30/quarry"));
      const saved = await loadRoom(generation, rules, room);
      const session = new Session(rules, { saved, maxInView: 1, onFault: assert.fail });
      await session.ready;
      const { x, y, params } = session.world.entity(seat.id);
      assert.deepEqual([session.world.tick, { x, y, hp: params.hp }], [tick, body]);
      assert.equal(session.world.rulesVersion, RULES_VERSION);
      await session.close();
    });

    it("has its log played by that edition's rules, and goes on with its seat", async () => {
      assert.equal(await restore("release-f1b2f30/quarry", folderWith(rooms, "free")), tick);
      const game = await reconnect(seat.token);
      assert.deepEqual([game.me.id, game.players.get(seat.id).kind], [seat.id, seat.kind]);
      await until(() => game.tick > tick + 2);
      assertExact();
    });
  });
});

describe("Kept-room format 2", () => {
  const stored = (name) => fixture(join("kept-room-format-2", name));
  const { token, port, score, map } = JSON.parse(readFileSync(stored("held.json")));

  it("has a room whose last command is in the write-ahead log, with its own map and home", async () => {
    const state = folderWith(stored("running"), "running");
    const server = await hostHere(tallyFolder({ rows: [...Array(4).fill("....."), "#####"], spawns: [] }), { state });
    try {
      const left = await until(() => server.logs().find(({ msg }) => msg.includes("is left for the server")));
      assert.deepEqual([left.game, left.port], ["tally", port]);
      const joined = await new Client(server.url).reconnect(token);
      joined.reconnection.enabled = false;
      const game = await attach(joined);
      assert.deepEqual([game.me.params.score, game.info.map], [score, map]);
      assert.doesNotMatch(JSON.stringify(server.logs()), /another way|passed over/);
    } finally {
      await server.stop();
    }
  });
});
