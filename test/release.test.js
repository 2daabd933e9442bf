import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Client } from "@colyseus/sdk";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import { hashFormat1 } from "../dist/src/world/save/hash.js";
import { GameState } from "./fixtures/release-f1b2f30/schemas.js";
import { fixture, ROOT } from "./support/files.js";
import { longRun } from "./support/long-run.js";
import { stopAll, tickstate } from "./support/processes.js";
import { surfaceOf } from "./support/surface.js";
import { openTable } from "./support/table.js";
import { times, until } from "./support/wait.js";

/** That release made these files. Never rewrite them: a difference is a broken promise. */
const released = (name) => fixture(`release-f1b2f30/${name}`);

describe("Release f1b2f30", () => {
  afterEach(stopAll);

  it("has lost no export, member, flag, route, metric, message or wire field", async () => {
    const now = new Set(await surfaceOf(ROOT));
    const lost = readFileSync(released("surface.txt"), "utf8")
      .trim()
      .split("\n")
      .filter((line) => !now.has(line));
    assert.deepEqual(lost, []);
  });

  for (const [name, ...flags] of [["arena"], ["quarry", "--module", released("quarry/code.mjs")]]) {
    it(`made a recording of the ${name} that replays exactly`, async () => {
      const { output } = await tickstate("replay", released(`${name}.jsonl`), ...flags);
      assert.equal(output, "Replayed 1500 ticks with 5 players. Every hash matches.\n");
    });
  }

  for (const [rate, hashes] of Object.entries(JSON.parse(readFileSync(released("arena-hashes.json"), "utf8")))) {
    it(`had an arena that plays the same at ${rate} Hz`, async () => {
      assert.deepEqual(longRun(World, hashFormat1, await loadGame(released("arena")), Number(rate)), hashes);
    });
  }

  it("had schema classes that still decode the state", async () => {
    const table = await openTable({ folder: released("arena") });
    const { warn, error } = console;
    const errors = [];
    console.error = (message) => errors.push(message);
    // The decoder skips fields that it does not know, and says so each time.
    console.warn = () => {};
    try {
      const game = await table.join();
      const room = await table.meanwhile(new Client(table.url).join("arena", {}, GameState));
      room.onMessage("shutdown", () => {});
      await table.runUntil(game, { moveX: 1 }, () => game.me.hp < 100);
      table.world.set("guard-0", "hp", 0);
      await table.run([game, times(170)]);
      await until(() => room.state.tick === game.tick);
      let compared = 0;
      for (const [id, entity] of room.state.entities) {
        // A client of today may not see all the same.
        const sent = game.room.state.entities.get(id);
        if (!sent) continue;
        compared++;
        for (const field of ["kind", "state", "since", "x", "y", "vx", "movedAt", "facing", "hp", "maxHp"])
          assert.equal(entity[field], sent[field], `${id} ${field}`);
      }
      assert.ok(compared > 5);
      await room.leave();
      assert.deepEqual(errors, []);
    } finally {
      Object.assign(console, { warn, error });
      await table.close();
    }
  });
});
