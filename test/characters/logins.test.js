import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { mock } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { matchMaker } from "@colyseus/core";
import { SignJWT } from "jose";
import { WorldLog } from "../../dist/src/game/persistence/world-log.js";
import { write } from "../support/files.js";
import { earn, go, islesFolder, leaveIsles, visit } from "../support/games/isles.js";
import { filesIn, hostHere } from "../support/kept.js";
import { until } from "../support/wait.js";

const SECRET = "a secret of at least thirty-two characters";

describe("characters", () => {
  let server, state;
  /** Starts the game, with these edits, on the test's one store. */
  async function restart(files, options) {
    await leaveIsles();
    await server?.stop();
    server = await hostHere(islesFolder(files), { state, ...options });
    return server.url;
  }
  const records = () => filesIn(state).filter((file) => file.includes("characters"));
  beforeEach(() => (state = write({})));
  afterEach(async () => {
    await leaveIsles();
    await server.stop();
  });

  it("lets the first character into a room whose first snapshot takes over a second", async () => {
    const { snapshot } = WorldLog.prototype;
    const slow = mock.method(WorldLog.prototype, "snapshot", function () {
      const bytes = snapshot.call(this);
      return delay(1300).then(() => bytes);
    });
    try {
      assert.equal((await visit(await restart())).me.params.gold, 50);
    } finally {
      slow.mock.restore();
    }
  });

  it("gives a guest a key, by which it comes back to its map and place with what it saved", async () => {
    const game = await go(await visit(await restart(), { name: "Ada" }), "cave", { at: "entrance" });
    await earn(game, 9, 3);
    await game.fire("cheer");
    game.send({ moveY: 1 });
    await until(() => game.me.y > 64);
    const { guestKey, me } = game;
    const back = await visit(await restart(), { guestKey, name: "Other", kind: "ghost" });
    assert.deepEqual([back.mapName, back.me.x, back.me.y], ["cave", 256, me.y]);
    assert.deepEqual([back.me.name, back.me.kind, back.guestKey], ["Ada", "hero", guestKey]);
    assert.deepEqual(back.me.params, { gold: 59, bag: { gem: 3 }, mood: 0, failed: "" });
    assert.ok(filesIn(state).every((file) => !readFileSync(file, "latin1").includes(guestKey)));
    assert.ok(!JSON.stringify(server.logs()).includes(guestKey));
  });

  it("knows a player with a token by its sub", async () => {
    const url = await restart({}, { jwtSecret: SECRET });
    const tokenOf = (sub) =>
      new SignJWT({ sub }).setProtectedHeader({ alg: "HS256" }).setExpirationTime("1m").sign(Buffer.from(SECRET));
    const as = async (sub) => visit(url, { authToken: await tokenOf(sub) });
    const game = await earn(await as("ada"), 4);
    assert.equal(game.guestKey, undefined);
    await game.leave();
    assert.deepEqual([(await as("ada")).me.params.gold, (await as("bo")).me.params.gold], [54, 50]);
  });

  it("lets a second login take the character over, and tells the first why", async () => {
    const url = await restart();
    const first = await earn(await go(await visit(url), "cave"), 6);
    const second = await visit(url, { guestKey: first.guestKey });
    await until(() => first.status === "ended");
    assert.equal(first.reason, "This character has been logged in somewhere else.");
    assert.deepEqual([second.mapName, second.me.params.gold, second.players.size], ["cave", 56, 1]);
  });

  it("leaves one of many logins at once playing", async () => {
    const url = await restart();
    const first = await earn(await visit(url), 6);
    const logins = await Promise.allSettled(Array.from({ length: 6 }, () => visit(url, { guestKey: first.guestKey })));
    const playing = () =>
      [first, ...logins.map(({ value }) => value)].filter((game) => game && game.status !== "ended");
    await until(() => playing().length === 1 && playing()[0].players.size === 1);
    assert.equal(playing()[0].me.params.gold, 56);
  });

  it("refuses a wrong guest key, and makes no character for it", async () => {
    await assert.rejects(visit(await restart(), { guestKey: "wrong" }), {
      code: 4303,
      message: /No character has this guest key/,
    });
    assert.deepEqual(records(), []);
  });

  it("keeps what a changed game no longer saves, or saves as another type, for a return to the earlier one", async () => {
    const { guestKey } = await earn(await go(await visit(await restart()), "cave"), 5, 2);
    const changed = {
      "room.yaml": (text) => text.replace("  cave:", "  grotto:").replace("earn, go, give, cheer", "rest"),
      "hero.yaml": `
        id: hero
        params: { bag: "empty", fame: 8 }
        saved: [bag, fame]
        sync: { bag: room, fame: room }
        triggers: [rest]
        states: { about: {} }`,
    };
    const later = await visit(await restart(changed), { guestKey });
    assert.deepEqual([later.mapName, later.me.params], ["town", { bag: "empty", fame: 8 }]);
    const { params } = (await visit(await restart(), { guestKey })).me;
    assert.deepEqual([params.gold, params.bag], [55, { gem: 2 }]);
  });

  it("starts on the first map one whose map can no longer be generated", async () => {
    const { guestKey } = await earn(await go(await visit(await restart()), "pit"), 5);
    const game = await visit(await restart({ "code.mjs": "export const dig = () => 7;" }), { guestKey });
    assert.deepEqual([game.mapName, game.me.params.gold], ["town", 55]);
  });

  it("keeps a character's map if the matchmaker fails while it is being sent there", async () => {
    const { guestKey } = await go(await visit(await restart()), "cave");
    const url = await restart();
    const failing = mock.method(matchMaker.presence, "setex", () => Promise.reject(new Error("Redis has gone.")));
    await assert
      .rejects(visit(url, { guestKey }), { code: 503, message: /Try again/ })
      .finally(() => failing.mock.restore());
    assert.equal((await visit(url, { guestKey })).mapName, "cave");
  });

  it("sets a damaged character aside, reports it, and never replaces it", async () => {
    const { guestKey } = await earn(await visit(await restart()), 5);
    const url = await restart();
    const [file] = records();
    const whole = readFileSync(file, "utf8");
    for (const damaged of [whole.replace('"gold":55', '"gold":95'), ""]) {
      writeFileSync(file, damaged);
      await assert.rejects(visit(url, { guestKey }), { code: 4304, message: /left as it is. Its id is \w{32}/ });
      assert.deepEqual([records(), readFileSync(file, "utf8")], [[file], damaged]);
    }
    assert.ok(server.logs().some(({ msg }) => /A character is set aside.*checksum is wrong/.test(msg)));
    writeFileSync(file, whole);
    assert.equal((await visit(url, { guestKey })).me.params.gold, 55);
  });

  it("keeps characters for as long as the process without a store, and says so", async () => {
    const url = await restart({}, { state: undefined });
    assert.ok(server.logs().some(({ msg }) => /characters last only as long as this process/.test(msg)));
    const game = await earn(await go(await visit(url), "cave"), 5);
    await game.leave();
    const back = await visit(url, { guestKey: game.guestKey });
    assert.deepEqual([back.mapName, back.me.params.gold], ["cave", 55]);
  });

  it("does not let one whom onJoin refuses take a character over", async () => {
    const ban = 'export function onJoin({ options }) { if (options.isBanned) throw new Error("Banned."); }';
    const url = await restart({ "code.mjs": (text) => text + ban });
    const game = await visit(url);
    await assert.rejects(visit(url, { guestKey: game.guestKey, isBanned: true }), /Banned/);
    await earn(game, 1);
    assert.deepEqual(game.statuses, []);
  });

  it("resumes a seat on the map that it has travelled to", async () => {
    const url = await restart();
    const game = await go(await visit(url), "cave");
    const resumed = await visit(url, { resume: game.resumeToken, guestKey: game.guestKey });
    await go(resumed, "town");
    assert.deepEqual([game.status, resumed.mapName], ["ended", "town"]);
  });
});
