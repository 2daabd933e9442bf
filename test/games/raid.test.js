import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { attach } from "tickstate/client";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import bot from "../../dist/rooms/raid/bot.js";
import * as code from "../../dist/rooms/raid/moves.js";
import { ROOT, write } from "../support/files.js";
import { joinRoom, tickstate } from "../support/processes.js";
import { startProxy } from "../support/proxy.js";
import { seeded } from "../support/generated/random.js";
import { steps } from "../support/games/small-game.js";
import { openTable } from "../support/table.js";
import { until } from "../support/wait.js";

const RAID = join(ROOT, "rooms/raid");

describe("The raid", function () {
  this.timeout(60_000);
  let table;
  let scores;
  beforeEach(() => (process.env.RAID_SCORES = scores = write({})));
  afterEach(async () => {
    await table?.close();
    table = undefined;
    delete process.env.RAID_SCORES;
  });

  const isIn = (state) => table.world.match.states.includes(state);
  const all = (kind, source = table.world.entities()) => [...source].filter((entity) => entity.kind === kind);
  const doors = (game) => all("door", game.entities.values()).map(({ x, states }) => [x, states[0]]);
  const scoresSeenBy = (game) => Array.from(game.players.values(), ({ name, params }) => [name, params.score]).sort();
  const saved = () => readdirSync(scores).map((file) => JSON.parse(readFileSync(join(scores, file), "utf8")));
  const enter = (kind, name, url) => table.join({ options: { kind, name }, code, url });

  async function party(settings) {
    table = await openTable({ folder: RAID, ...settings });
    return [await enter("knight", "Ada"), await enter("mage", "Bo")];
  }

  async function playBots(games, done, maxTicks = 9000) {
    const bots = await Promise.all(games.map(({ room }, index) => bot(room, { random: seeded(index + 1) })));
    const { room } = table;
    const calls = [];
    for (let tick = 0; !done(); tick++) {
      if (tick > maxTicks) assert.fail(`The bots are stuck: ${JSON.stringify(games.map(({ me }) => me))}`);
      calls.push(...bots.map((act) => act()));
      await until(() => games.every((game) => room.queues.get(game.room.sessionId)?.size > 0));
      await table.step(1);
    }
    await table.meanwhile(Promise.all(calls));
    await table.step(2);
  }

  it("passes check with nothing to say", async () => {
    const { code: exit, stdout, stderr } = await tickstate("check", RAID);
    assert.equal(exit, 0, stdout + stderr);
    assert.doesNotMatch(stdout + stderr, /\.(yaml|tmj):\d/);
  });

  it("is won by bots, saves the scores, starts a clean second round and replays exactly", async () => {
    const record = write({});
    const games = await party({ record });
    const describe = ({ kind, x, hp, params }) => `${kind} ${hp} ${params.solid} ${kind === "slime" ? "" : x}`;
    const census = () => Array.from(table.world.entities(), describe).sort();
    const fresh = census();
    const refs = games.map(({ me }) => me.ref);

    await playBots(games, () => isIn("saved"));
    assert.deepEqual(games[0].match.states, ["victory", "saved"]);
    for (const phase of ["angry", "fury"]) assert.ok(games[0].entered("warden-0").includes(phase), phase);
    const [round] = saved();
    assert.deepEqual(round.scores.map(({ name, score }) => [name, score]).sort(), scoresSeenBy(games[1]));
    assert.ok(round.scores.every(({ score, kills }) => score > 1000 && kills > 0));
    assert.equal(games[0].match.params.bestTime, round.seconds);

    while (!isIn("gathering")) await table.step(1);
    await table.step(2);
    assert.deepEqual(census(), fresh);
    assert.deepEqual(games[0].match.params, { round: 2, seconds: 0, bestTime: round.seconds });
    assert.deepEqual(
      games.map(({ me }) => [me.ref, me.params.score, me.params.lives]),
      refs.map((ref) => [ref, 0, 3]),
    );
    await playBots(games, () => games.every(({ me }) => me.params.kills > 0 || me.x > 1600));
    assert.ok(isIn("raid"));

    const { tick } = table.world;
    await table.close();
    table = undefined;
    const { stdout, output } = await tickstate("replay", join(record, readdirSync(record)[0]), "--module", RAID);
    assert.match(stdout, new RegExp(`Replayed ${tick} ticks.*Every hash matches`, "s"), output);
    assert.equal(saved().length, 1);
  });

  it("ends in a wipe when the last life is lost", async () => {
    table = await openTable({ folder: RAID });
    const game = await enter("knight", "Ada");
    assert.equal(await table.meanwhile(game.fire("ready")), true);
    assert.equal(await table.meanwhile(game.fire("ready")), false);
    // It climbs the first hill, and then walks into the pit.
    let frames = 0;
    const blunder = () => ({ moveX: 1, jump: game.me.x < 900 && frames++ % 2 === 0 });
    await table.runUntil(game, blunder, () => isIn("saved"));
    assert.deepEqual(game.match.states[0], "wipe");
    assert.deepEqual([game.me.states[0], game.me.params.lives], ["out", 0]);
    assert.deepEqual(saved()[0].scores, [{ name: "Ada", kind: "knight", score: 0, kills: 0 }]);
    await table.runUntil(game, {}, () => game.match.params.round === 2 && doors(game).length > 0);
    assert.deepEqual([game.me.hp, doors(game)], [140, [[528, "shut"]]]);
  });

  it("shows the match, doors and scores to a late joiner and to a player who reconnects", async () => {
    const games = await party();
    const proxy = await startProxy(new URL(table.url).port);
    const away = await enter("mage", "Cy", proxy.url);
    assert.deepEqual(doors(away), [[528, "shut"]]);
    await table.meanwhile(away.fire("ready"));
    const { reconnectionToken } = away.room;
    away.room.reconnection.enabled = false;
    proxy.cut();
    await away.room.left;

    // A seat is held by the clock, and not by ticks.
    await playBots(games, () => table.world.match.params.camp !== 0);
    const late = await enter("knight", "Di");
    const room = await table.meanwhile(joinRoom(table.url, { method: "reconnect", name: reconnectionToken }));
    const back = await table.meanwhile(attach(room, { code }));
    await table.step(30);
    await until(() => back.tick === late.tick);

    assert.equal(back.me.ref, away.me.ref);
    assert.deepEqual(doors(back), [[528, "open"]]);
    assert.deepEqual(doors(late), [[2448, "open"]]);
    assert.ok(Math.abs(late.me.x - all("banner")[0].x) < 100, "The late joiner starts at the banner.");
    assert.ok(games[0].me.params.score > 0);
    for (const game of [late, back]) {
      assert.deepEqual(game.match, games[0].match);
      assert.deepEqual(game.match.states, ["raid"]);
      assert.deepEqual(scoresSeenBy(game), scoresSeenBy(games[0]));
      assert.equal(game.players.get(games[1].me.id).params.mana, undefined);
    }
    assert.equal(back.me.params.mana, 100);
  });

  it("predicts a mage's mend, though its client cannot tell who is near", async () => {
    const [ada, bo] = await party();
    table.world.set(ada.me.id, "hp", 50);
    await table.runUntil(bo, {}, () => bo.me.states.includes("idle"));
    const { corrections } = bo;
    bo.send({ protect: true });
    assert.ok(bo.predicted.states.includes("mending"));
    await table.runUntil(bo, {}, () => bo.me.params.mana < 60 && bo.me.states.includes("free"));
    assert.deepEqual(
      [table.world.entity(ada.me.id).hp, bo.unpredictable, bo.corrections],
      [85, undefined, corrections],
    );
  });

  describe("in the warden's hall", () => {
    let rules;
    let world;
    const hold = (ticks, held = {}) => {
      const frame = (button) => ({ buttons: button ? 1 << rules.data.buttons.indexOf(button) : 0 });
      steps(
        world,
        ticks,
        ["ada", "bo"].map((id) => [id, frame(held[id])]),
      );
    };
    const holdUntil = (done, held) => {
      for (let tick = 0; !done(); tick++) {
        assert.ok(tick < 600, `Still not true: ${done}`);
        hold(1, held);
      }
    };

    /** The knight starts beside the warden, and the mage further off. */
    beforeEach(async () => {
      rules = await loadGame(RAID);
      const starts = [4770, 4600].map((x) => ({ kind: "player", x, y: 640 }));
      const spawns = [...starts, ...rules.data.spawns.filter(({ kind }) => kind !== "player")];
      world = new World({ ...rules, data: { ...rules.data, spawns } }, { seed: 1 });
      world.join("ada", { kind: "knight" });
      world.join("bo", { kind: "mage" });
      for (const id of ["ada", "bo"]) world.fire(id, "ready");
      holdUntil(() => world.entity("warden-0"));
    });

    for (const id of ["ada", "bo"]) {
      it(`turns the warden on ${id}, who has hurt it most`, () => {
        const other = id === "ada" ? "bo" : "ada";
        hold(1, { [other]: "attack" });
        holdUntil(() => world.entity("warden-0").states[0] === "stalk", { [id]: "attack" });
        assert.ok(world.entity("warden-0").params.threat[world.entity(other).ref] > 0);
        assert.equal(world.entity("warden-0").params.target, world.entity(id).ref);
      });
    }

    it("knocks back whoever is hit, who is then immune for a second", () => {
      holdUntil(() => world.entity("ada").hp < 140);
      const { x, hp } = world.entity("ada");
      hold(6);
      assert.ok(Math.abs(world.entity("ada").x - x) > 40);
      hold(24);
      assert.deepEqual([world.entity("ada").hp, world.entity("ada").params.immune], [hp, true]);
      hold(1);
      assert.equal(world.entity("ada").params.immune, false);
    });

    it("lets the mage spend mana to raise a knight who is out, and then cast no nova", () => {
      world.set("ada", "lives", 1);
      world.set("ada", "hp", 0);
      hold(3);
      assert.equal(world.entity("ada").states[0], "out");
      world.set("bo", "mana", 60);
      hold(3, { bo: "protect" });
      assert.deepEqual([world.entity("ada").hp, world.entity("ada").states[0]], [35, "idle"]);
      assert.ok(world.entity("bo").params.mana < 10);
      hold(2, { bo: "special" });
      assert.ok(!world.entity("bo").states.includes("nova"));
    });

    it("gives a potion to whoever touches it, once", () => {
      const potions = () => all("potion", world.entities()).length;
      const before = potions();
      world.set("bo", "hp", 20);
      world.spawn("potion", 1, 4600, 640);
      const { x } = all("potion", world.entities()).at(-1);
      for (let tick = 0; tick < 30; tick++) world.step([["bo", { moveX: Math.sign(x - world.entity("bo").x) }]]);
      assert.deepEqual([world.entity("bo").hp, potions()], [70, before]);
    });
  });
});
