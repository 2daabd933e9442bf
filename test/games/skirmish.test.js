import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import bot from "../../dist/rooms/skirmish/bot.js";
import { ROOT, write } from "../support/files.js";
import { tickstate } from "../support/processes.js";
import { seeded } from "../support/generated/random.js";
import { steps } from "../support/games/small-game.js";
import { openTable } from "../support/table.js";
import { until } from "../support/wait.js";

const SKIRMISH = join(ROOT, "rooms/skirmish");

describe("The skirmish", function () {
  this.timeout(60_000);
  let table;
  afterEach(async () => {
    await table?.close();
    table = undefined;
  });

  it("is played to ten by bots, starts a second round, and replays exactly with its rewound hits", async () => {
    const record = write({});
    table = await openTable({ folder: SKIRMISH, record });
    const games = [];
    for (let seat = 0; seat < 4; seat++) games.push(await table.join());
    const bots = await Promise.all(games.map(({ room }, index) => bot(room, { random: seeded(index + 1) })));
    const { room, world } = table;
    async function playUntil(done) {
      for (let tick = 0; !done(world.match); tick++) {
        assert.ok(tick < 6000, `The bots are stuck: ${JSON.stringify(games.map(({ me }) => me))}`);
        for (const act of bots) act();
        await until(() => games.every((game) => room.queues.get(game.room.sessionId)?.size > 0));
        await table.step(1);
      }
      await table.step(2);
    }
    const teams = () => games.map(({ me }) => me.team);
    assert.deepEqual(teams(), ["red", "blue", "red", "blue"]);

    await playUntil(({ states }) => !states.includes("play"));
    const { states, params } = games[0].match;
    const [winner, loser] = states[0] === "redWins" ? ["red", "blue"] : ["blue", "red"];
    assert.equal(params[`${winner}Score`], 10);
    assert.ok(params[`${loser}Score`] < 10);
    const total = (team, param) => games.reduce((sum, { me }) => sum + (me.team === team ? me.params[param] : 0), 0);
    assert.ok(total(winner, "kills") >= 10 && total(loser, "deaths") >= 10);

    await playUntil(({ params }) => params.round === 2);
    assert.deepEqual(games[1].match.params, { redScore: 0, blueScore: 0, round: 2 });
    assert.deepEqual([teams(), total(winner, "kills")], [["red", "blue", "red", "blue"], 0]);
    await playUntil(({ params }) => params.redScore + params.blueScore > 0);

    await table.close();
    table = undefined;
    const file = join(record, readdirSync(record)[0]);
    const { output } = await tickstate("replay", file);
    assert.match(output, new RegExp(`Replayed ${world.tick} ticks.*Every hash matches`, "s"));

    // Judged in the present, the same frames make another game.
    const text = readFileSync(file, "utf8").replace('"rewind":0.5', '"rewind":0');
    const unwound = await tickstate("replay", join(write({ "unwound.jsonl": text }), "unwound.jsonl"));
    assert.match(unwound.output, /differs from the recording/);
  });

  /** A world with only these spawns, once the troopers' shields are down. Ada is red and Bo is blue. */
  async function staged(...places) {
    const rules = await loadGame(SKIRMISH);
    const spawns = places.map(([kind, x, y]) => ({ kind, x, y }));
    const world = new World({ ...rules, data: { ...rules.data, spawns } }, { seed: 1 });
    const hold = (ticks, { button, ...frame } = {}) => {
      const buttons = button ? 1 << rules.data.buttons.indexOf(button) : 0;
      steps(world, ticks, [
        ["ada", { ...frame, buttons }],
        ["bo", {}],
      ]);
    };
    for (const id of ["ada", "bo"]) world.join(id);
    hold(32);
    return { world, hold };
  }
  const medkitsIn = (world) =>
    [...world.entities()].filter(({ kind }) => kind === "medkit").map(({ x, y, states }) => [x, y, ...states]);
  const FAR_BLUE = ["blue", 1200, 700];

  it("tells clients who is shielded, so that their shots are not drawn hitting", async () => {
    table = await openTable({ folder: SKIRMISH });
    const [red, , ally] = [await table.join(), await table.join(), await table.join()];
    await table.step(4);
    const isShielded = () => red.entities.get(ally.me.id).params.immune;
    assert.equal(isShielded(), true);
    await table.step(40);
    assert.equal(isShielded(), false);
  });

  it("stops shots at cover, and scores a kill in the open", async () => {
    const covered = await staged(["red", 100, 300], ["blue", 260, 300]);
    covered.hold(45, { button: "fire", aim: 0 });
    assert.equal(covered.world.entity("bo").hp, 100);

    const { world, hold } = await staged(["red", 60, 100], ["blue", 160, 200]);
    hold(45, { button: "fire", aim: 45 });
    assert.deepEqual(world.match.params, { redScore: 1, blueScore: 0, round: 1 });
    assert.deepEqual([world.entity("ada").params.kills, world.entity("bo").states], [1, ["down"]]);
  });

  it("dashes the way that it aims, and not again at once", async () => {
    const { world, hold } = await staged(["red", 80, 100], FAR_BLUE);
    for (let press = 0; press < 2; press++) {
      hold(1, { button: "dash", aim: 90 });
      hold(12);
    }
    const { x, y } = world.entity("ada");
    assert.ok(x === 80 && Math.abs(y - 228) <= 22, `${x}, ${y}`);
  });

  it("has hunters that go round a wall, and whose kills score for nobody", async () => {
    const { world, hold } = await staged(["red", 100, 200], FAR_BLUE, ["hunter", 450, 200]);
    assert.deepEqual(world.entity("hunter-0").states, ["hunt"]);
    world.set("ada", "hp", 20);
    hold(27, { moveY: 1 });
    assert.equal(world.entity("hunter-0").params.targetVisible, false);
    for (let tick = 0; tick < 300 && world.entity("ada").hp > 0; tick++) hold(1);
    hold(4);
    assert.deepEqual(world.entity("ada").states, ["down"]);
    assert.deepEqual(world.match.params, { redScore: 0, blueScore: 0, round: 1 });
  });

  it("has medkits that heal once, and then refill", async () => {
    const { world, hold } = await staged(["red", 60, 100], FAR_BLUE, ["medkit", 120, 100]);
    world.set("ada", "hp", 10);
    hold(20, { moveX: 1 });
    hold(20, { moveX: -1 });
    assert.deepEqual([world.entity("ada").hp, world.entity("medkit-0").states], [60, ["empty"]]);
    hold(300);
    assert.deepEqual(medkitsIn(world), [[120, 100, "full"]]);
  });

  it("heals whoever stands on an empty medkit, once it is back", async () => {
    const { world, hold } = await staged(["red", 120, 100], FAR_BLUE, ["medkit", 120, 100]);
    world.set("ada", "hp", 10);
    hold(240);
    assert.equal(world.entity("ada").hp, 10);
    hold(60);
    assert.deepEqual([world.entity("ada").hp, medkitsIn(world)], [60, [[120, 100, "empty"]]]);
  });

  it("deals the teams again for the next round when one has left, and scores for the new ones", async () => {
    const { world, hold } = await staged(["red", 60, 100], ["blue", 160, 200]);
    world.leave("bo");
    for (const id of ["gone", "bo"]) world.join(id);
    world.leave("gone");
    const seats = () => ["ada", "bo"].map((id) => world.entity(id)).map(({ team, x }) => `${team} ${x}`);
    assert.deepEqual(seats(), ["red 60", "red 60"]);
    world.set("match", "redScore", 9);
    world.fire("match", "scored", { isRed: true });
    hold(220);
    assert.deepEqual(seats(), ["red 60", "blue 160"]);
    hold(45, { button: "fire", aim: 45 });
    assert.deepEqual(world.match.params, { redScore: 1, blueScore: 0, round: 2 });
  });
});
