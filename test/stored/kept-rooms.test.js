// The fixture is what a process left in its store when it was killed in mid-raid. It is never rewritten.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@colyseus/sdk";
import { Redis } from "ioredis";
import { attach } from "tickstate/client";
import * as code from "../../dist/rooms/raid/moves.js";
import { fixture, need, write } from "../support/files.js";
import { startRedis } from "../support/kept.js";
import { freePort, serve, stopAll } from "../support/processes.js";
import { until } from "../support/wait.js";

const stored = (...path) => fixture(join("kept-room-format-1", ...path));
const { lease, room, tick, match, seats } = JSON.parse(readFileSync(stored("held.json")));

const STORES = {
  async "a folder"() {
    const state = write({});
    cpSync(stored("running"), join(state, "running"), { recursive: true });
    return state;
  },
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
  afterEach(stopAll);

  for (const [name, fill] of Object.entries(STORES)) {
    it(`has a room in ${name} that comes back whole, with its seats`, async function () {
      const server = await serve([fixture("edition-2/raid"), `--state=${await fill(this)}`], {
        RAID_SCORES: write({}),
      });
      const restored = () => server.logs().find(({ msg }) => msg === "Room restored.");
      await until(restored);
      assert.equal(restored().tick, tick);
      for (const { token, ...seat } of seats) {
        const joined = await new Client(server.url).reconnect(token);
        joined.reconnection.enabled = false;
        const game = await attach(joined, { code });
        const { id, name, kind } = game.players.get(game.me.id);
        assert.deepEqual([{ id, name, kind }, game.match.states], [seat, match]);
      }
      // The log's hashes are checked as it is played, and a difference is a warning.
      assert.doesNotMatch(server.stderr, /another way|passed over/);
    });
  }
});
