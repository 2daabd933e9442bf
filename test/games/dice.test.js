import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import bot from "../../dist/rooms/dice/bot.js";
import { ROOT, write } from "../support/files.js";
import { tickstate } from "../support/processes.js";
import { openTable } from "../support/table.js";
import { until } from "../support/wait.js";

const DICE = join(ROOT, "rooms/dice");

describe("Liar's dice", () => {
  let table;
  afterEach(() => table?.close());

  const isIn = (state) => table.world.match.states.includes(state);
  const paramsOf = (game) => table.world.entity(game.me.id).params;
  const seenBy = (game, other) => game.players.get(other.me.id).params;
  const fire = (game, ...command) => table.meanwhile(game.fire(...command));

  async function stepUntil(done, maxTicks = 1000) {
    for (let tick = 0; !done(); tick++) {
      assert.ok(tick < maxTicks, `Still not true after ${maxTicks} ticks: ${done}`);
      table.room.stepNow();
    }
    await table.step(1);
  }
  const reach = (state) => stepUntil(() => isIn(state));

  async function sit(names, settings) {
    table = await openTable({ folder: DICE, ...settings });
    const games = [];
    for (const name of names) games.push(await table.join({ options: { name } }));
    return games;
  }

  /** Three players, and the first one's turn. */
  async function begin() {
    const games = await sit(["Ada", "Bo", "Cy"]);
    await table.meanwhile(Promise.all(games.map((game) => game.fire("ready"))));
    await reach("bidding");
    return games;
  }

  async function playBots(games, done) {
    const bots = await Promise.all(games.map(({ room }) => bot(room, { random: () => 0.5 })));
    for (let turn = 0; !done(); turn++) {
      assert.ok(turn < 1000, `The bots are stuck in ${table.world.match.states}.`);
      await table.meanwhile(Promise.all(bots.map((act) => act())));
      await table.step(5);
    }
  }

  it("is played by bots to the end and into a second round, and the recording replays", async () => {
    const record = write({});
    const games = await sit(["Ada", "Bo", "Cy"], { record });
    await playBots(games, () => isIn("over"));
    await table.step(2);
    assert.deepEqual(games.map(({ me }) => me.states[0]).sort(), ["out", "out", "won"]);
    for (const game of games) assert.equal(seenBy(games[0], game).wins, game.me.states[0] === "won" ? 1 : 0);

    await playBots(games, () => table.world.match.params.round === 2 && table.world.match.params.bidder !== 0);
    assert.equal(games[1].match.params.diceInPlay, 9);
    for (const { me } of games) assert.match(String(me.params.cup), /^[1-6],[1-6],[1-6]$/);

    const { tick } = table.world;
    await table.close();
    table = undefined;
    const { stdout, output } = await tickstate("replay", join(record, readdirSync(record)[0]));
    assert.match(stdout, new RegExp(`Replayed ${tick} ticks.*Every hash matches`, "s"), output);
  });

  it("gives a lone player two robots, who move in time and go when the round is over", async () => {
    const [ada] = await sit(["Ada"]);
    const robots = () => [...ada.entities.values()].filter(({ kind }) => kind === "robot");
    await playBots([ada], () => isIn("bidding"));
    assert.equal(robots().length, 2);
    await playBots([ada], () => assert.ok(!isIn("tooSlow")) || isIn("over") || isIn("tie"));
    await reach("open");
    await table.step(10);
    assert.deepEqual(robots(), []);
  });

  it("calls it a tie, with no winner, when only robots are left", async () => {
    const [ada] = await sit(["Ada"]);
    await fire(ada, "ready");
    await reach("bidding");
    table.world.set(ada.me.id, "dice", 1);
    await stepUntil(() => isIn("over") || isIn("tie"));
    await table.step(2);
    const ends = [...ada.entities.values()].map(({ states, params }) => `${states} ${params.wins}`);
    assert.deepEqual([ada.match.states, ends.sort()], [["tie"], ["out 0", "tied 0", "tied 0"]]);
  });

  it("counts down in the lobby, and then starts without those who are not ready", async () => {
    const [ada, bo] = await sit(["Ada", "Bo"]);
    await fire(ada, "ready");
    await stepUntil(() => table.world.match.params.secondsLeft === 15);
    await table.step(100);
    assert.deepEqual([bo.match.states, bo.match.params.secondsLeft], [["starting"], 5]);
    await table.step(53);
    assert.deepEqual([bo.match.states, bo.match.params.secondsLeft, bo.me.states], [["seating"], 0, ["watching"]]);
  });

  it("refuses a move out of turn and a bid against the rules", async () => {
    const [ada, bo] = await begin();
    assert.equal(await fire(bo, "bid", { quantity: 2, face: 4 }), false);
    const forged = bo.room.request("fire", { name: "bid", fields: { player: ada.me.ref, quantity: 2, face: 4 } });
    assert.notEqual((await table.meanwhile(forged)).taken, true);
    assert.equal(await fire(ada, "liar"), false);
    assert.equal(await fire(ada, "bid", { quantity: 2, face: 4 }), true);
    await reach("bidding");
    assert.equal(await fire(ada, "liar"), false);
    const wrong = [[2, 4], [2, 3], [1, 6], [10, 2], [3, 1], [3, 7], [2.5, 4], [2, 4.5]]; // prettier-ignore
    for (const [quantity, face] of wrong)
      assert.equal(await fire(bo, "bid", { quantity, face }), false, `${quantity} of ${face}`);
    assert.equal(await fire(bo, "bid", { quantity: 2, face: 5 }), true);
  });

  for (const [quantity, verdict, dice] of [
    [4, "bidWasTrue", [3, 2, 3]],
    [5, "bidWasALie", [2, 3, 3]],
  ]) {
    it(`counts ones as wild, and takes a die when the ${verdict}`, async () => {
      const games = await begin();
      const cups = [[5, 1, 5], [2, 3, 4], [6, 6, 1]]; // prettier-ignore
      games.forEach(({ me }, seat) => table.world.set(me.id, "cup", cups[seat]));
      await fire(games[0], "bid", { quantity, face: 5 });
      await reach("bidding");
      await fire(games[1], "liar");
      await reach(verdict);
      const seen = (param) => games.map((game) => seenBy(games[2], game)[param]);
      assert.deepEqual([games[2].match.params.found, seen("shown"), seen("dice")], [4, cups, dice]);
      await reach("bidding");
      assert.deepEqual(seen("shown"), [[], [], []]);
      assert.equal(games[2].match.params.turn, games[dice.indexOf(2)].me.ref);
    });
  }

  it("counts a turn down, and takes a die from a player who lets it run out", async () => {
    const [ada, bo] = await begin();
    await table.step(100);
    assert.equal(bo.match.params.secondsLeft, 20);
    await table.step(195);
    assert.deepEqual(bo.match.states, ["bidding"]);
    await table.step(10);
    assert.deepEqual([bo.match.states, seenBy(bo, ada).dice], [["tooSlow"], 2]);
  });

  it("rolls again when a player leaves in its turn, and the last one left wins", async () => {
    const [ada, bo, cy] = await begin();
    await fire(ada, "bid", { quantity: 2, face: 4 });
    await reach("bidding");
    await bo.room.leave();
    await reach("rolling");
    await reach("bidding");
    const { diceInPlay, bidDice, turn } = cy.match.params;
    assert.deepEqual([diceInPlay, bidDice, turn, cy.players.size], [6, 0, ada.me.ref, 2]);
    await cy.room.leave();
    await reach("over");
    assert.deepEqual([ada.me.states, ada.me.params.wins, ada.match.params.winner], [["won"], 1, ada.me.ref]);
  });

  it("shows a late joiner the match, and goes on when it leaves", async () => {
    const [ada, bo] = await begin();
    await fire(ada, "bid", { quantity: 2, face: 4 });
    await reach("bidding");
    const late = await table.join();
    await table.step(1);
    assert.deepEqual(late.match, ada.match);
    assert.deepEqual([late.match.params.bidFace, late.match.params.turn, late.me.states], [4, bo.me.ref, ["watching"]]);
    assert.deepEqual(seenBy(late, ada), { dice: 3, shown: [], wins: 0 });
    assert.equal(await fire(late, "liar"), false);
    await late.room.leave();
    await table.step(5);
    assert.deepEqual([ada.match.states, ada.match.params.bidFace], [["bidding"], 4]);
  });

  async function drop(game) {
    const back = new Promise((resolve) => game.room.onReconnect(resolve));
    const { room } = table;
    const isConnected = () => room.clients.some(({ sessionId }) => sessionId === game.me.id);
    room.clients.getById(game.me.id).ref.terminate();
    await until(() => !isConnected());
    return async () => {
      await back;
      await table.meanwhile(until(() => game.tick === room.state.tick));
      await table.step(2);
    };
  }

  it("shows a player who reconnects the hand that was rolled meanwhile", async () => {
    const [ada, , cy] = await begin();
    const old = [...cy.me.params.cup];
    const comeBack = await drop(cy);
    for (const state of ["tooSlow", "bidding"])
      for (let tick = 0; tick < 1000 && !isIn(state); tick++) table.room.stepNow();
    await comeBack();
    assert.notDeepEqual(paramsOf(cy).cup, old);
    assert.deepEqual(cy.me.params.cup, paramsOf(cy).cup);
    assert.deepEqual(cy.match, ada.match);
    assert.equal(seenBy(cy, ada).dice, 2);
  });

  it("sends no byte of a cup to anyone else until the showdown", async () => {
    const [ada, bo, cy] = await begin();
    const TELLTALE = 654326543;
    const forms = ["writeInt32LE", "writeInt32BE", "writeDoubleLE", "writeDoubleBE", "writeFloatLE"].map((method) => {
      const bytes = Buffer.alloc(8);
      return bytes.subarray(0, bytes[method](TELLTALE));
    });
    // Tapped on the server, so that it has the first messages of a join and of a reconnection too.
    const sent = [];
    const clients = Object.getPrototypeOf(table.room.clients[0]);
    const { raw } = clients;
    clients.raw = function (bytes, ...rest) {
      sent.push({ to: this.sessionId, bytes: Buffer.from(bytes) });
      return raw.call(this, bytes, ...rest);
    };
    const tells = ({ bytes }) => [...forms, String(TELLTALE)].some((form) => bytes.includes(form));
    const told = () => new Set(sent.filter(tells).map(({ to }) => to));
    try {
      table.world.set(ada.me.id, "cup", [TELLTALE]);
      await fire(ada, "bid", { quantity: 2, face: 4 });
      await reach("bidding");
      const late = await table.join();
      const comeBack = await drop(cy);
      await comeBack();
      assert.deepEqual(told(), new Set([ada.me.id]));

      await fire(bo, "liar");
      await table.step(3);
      assert.deepEqual(told(), new Set([ada, bo, cy, late].map(({ me }) => me.id)));
    } finally {
      clients.raw = raw;
    }
  });
});
