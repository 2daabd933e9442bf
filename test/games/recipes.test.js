import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import { mayHold } from "../../dist/src/protocol/internal.js";
import { ROOT, write } from "../support/files.js";
import { tickstateIn } from "../support/processes.js";
import { project } from "../support/project.js";
import { followSamples } from "../support/samples.js";
import { steps } from "../support/games/small-game.js";
import { openTable } from "../support/table.js";

const BAD_COUNTS = [-1, 0.5, 1.5, 1e308];
const BAD_ITEMS = ["", "wand", "hp", "gold", "__proto__", "constructor", "sword.x"];

/** What the pages leave to the reader: a room for each machine that they show alone. */
const ROOMS = {
  "market/trader.yaml": readFileSync(join(ROOT, "test/games/trader.yaml"), "utf8"),
  "market/room.yaml": "{ world: none, player: { machine: trader.yaml }, commands: [trade, put, pay, accept, cancel] }",
  "camp/room.yaml": `
    map: ../gate/map.tmj
    player: { machine: ../gate/player.yaml }
    npcs: { slime: { machine: ../gate/slime.yaml }, ogre: { machine: ../ogre.yaml } }
    spawns: [{ kind: ogre, x: 500, y: 384 }]`,
  "museum/idler.yaml": "{ id: idler, params: { hp: 1 } }",
  "museum/room.yaml": `
    world: top
    map: ../gate/map.tmj
    solid: [ground]
    player: { machine: idler.yaml }
    npcs: { slime: { machine: ../gate/slime.yaml }, guard: { machine: ../guard.yaml, range: 250, fieldOfView: 90 } }
    spawns: [{ kind: guard, x: 100, y: 384 }]`,
};

describe("The games of the docs", () => {
  const games = {};
  let folder, world;

  before(async () => {
    folder = project(ROOMS);
    for (const page of ["tutorial", "tutorial-2", "recipes", "perception"])
      for (const { commands } of followSamples(`docs/${page}.md`, folder))
        for (const args of commands) if (args[0] === "init") await tickstateIn(folder, ...args);
    for (const name of "dungeon vale keep gate shop fair vault chat cards market camp museum".split(" "))
      games[name] = await loadGame(join(folder, name));
  });

  function open(name, players = ["ada"], seed = 1) {
    world = new World(games[name], { seed });
    for (const id of players) world.join(id, { name: id });
    world.step();
  }
  const of = (id) => world.entity(id).params;
  const ref = (id) => world.entity(id).ref;
  const holdings = (id) => [of(id).gold, of(id).bag];

  /** Whether the command was taken. */
  function ask(id, command, fields) {
    let answer;
    world.fire(id, command, fields, (isTaken) => (answer = isTaken));
    world.step();
    return answer;
  }
  const take = (...command) => assert.equal(ask(...command), true, JSON.stringify(command));
  const refuse = (...command) => assert.equal(ask(...command), false, JSON.stringify(command));

  function hold(frame, ticks) {
    for (let tick = 0; tick < ticks; tick++) world.step([["ada", frame]]);
    return world.entity("ada");
  }

  it("have a hunt that can be won", () => {
    const [JUMP, FIRE] = [2, 8];
    open("dungeon");
    take("ada", "start");
    while (world.match.states[0] === "hunt")
      hold({ moveX: 1, buttons: world.entity("ada").x === 500 ? JUMP : FIRE }, 1);
    assert.deepEqual(world.match.states, ["won"]);
  });

  it("have a hero who is paid for a rat, and walks round to a door", () => {
    const [GO, ATTACK] = [2, 4];
    open("vale");
    assert.equal(hold({ buttons: GO | ATTACK, pointerX: 280, pointerY: 380 }, 90).params.gold, 5);
    hold({ buttons: GO, pointerX: 200, pointerY: 200 }, 90);
    assert.equal(world.travels.get("ada").map, "cave");
  });

  it("have a coin that pays once, and a score", () => {
    const FIRE = 8;
    open("keep");
    assert.deepEqual([hold({ moveX: 1 }, 30).params.gold, world.entity("coin-0")], [5, undefined]);
    world.spawn("slime", 1, 490, 384);
    assert.equal(hold({ buttons: FIRE }, 90).params.kills, 1);
  });

  it("have a door that the lever opens", () => {
    open("gate");
    assert.ok(hold({ moveX: 1 }, 60).x < 304);
    hold({ moveX: -1 }, 60);
    assert.ok(hold({ moveX: 1 }, 60).x > 304);
  });

  it("have a guard who chases, searches and gives up", () => {
    const stateAfter = (ticks) => steps(world, ticks).entity("guard-0").states[0];
    open("museum");
    assert.equal(stateAfter(5), "chasing");
    world.leave("ada");
    assert.deepEqual([stateAfter(5), stateAfter(90)], ["searching", "watching"]);
  });

  describe("have a shop", () => {
    beforeEach(() => open("shop"));

    it("that sells at the price and buys at half", () => {
      take("ada", "buy", { item: "potion", count: 3 });
      refuse("ada", "buy", { item: "sword" });
      refuse("ada", "sell", { item: "potion", count: 4 });
      take("ada", "sell", { item: "potion", count: 3 });
      assert.deepEqual(holdings("ada"), [85, {}]);
    });

    it("whose prices may have fractions", async () => {
      const copy = write({ "items.csv": "name,price\napple,0.10\n" });
      cpSync(join(folder, "shop"), copy, { recursive: true, force: false });
      games.grocer = await loadGame(copy);
      open("grocer");
      for (const counts of [[1, 1, 1], [3]]) {
        world.set("ada", "gold", 0.3);
        for (const count of counts) take("ada", "buy", { item: "apple", count });
        refuse("ada", "buy", { item: "apple" });
      }
      for (let sold = 0; sold < 3; sold++) take("ada", "sell", { item: "apple" });
      assert.deepEqual(holdings("ada"), [0.15, { apple: 3 }]);
    });

    it("whose page knows what is too dear", async () => {
      const table = await openTable({ folder: join(folder, "shop") });
      const { me, info } = await table.join();
      const { buy } = info.kinds[0].forms;
      const known = { me: { ...me, params: { gold: 30 } }, tables: info.tables };
      await table.close();
      const isAfforded = (item) => mayHold(buy.condition, known, { item, count: 1 });
      assert.deepEqual(["dagger", "ring"].map(isAfforded), [true, false]);
      assert.deepEqual(buy.inputs.item.choices, [{ table: "items", columns: ["price"] }]);
    });

    it("that refuses bad counts and unknown items", () => {
      take("ada", "buy", { item: "potion", count: 3 });
      for (const command of ["buy", "sell"]) {
        for (const count of [0, ...BAD_COUNTS]) refuse("ada", command, { item: "potion", count });
        for (const item of BAD_ITEMS) refuse("ada", command, { item });
      }
      assert.deepEqual(holdings("ada"), [70, { potion: 3 }]);
    });
  });

  it("have a sale that is made once, and only at the price that the buyer named", () => {
    open("fair", ["ada", "bo", "cy"]);
    const bid = { from: world.entity("ada").ref, item: "pike", price: 5 };
    const goldAndPikes = () => ["ada", "bo", "cy"].map((id) => [of(id).gold, of(id).bag.pike]);
    const before = goldAndPikes();
    take("bo", "buy", { ...bid, item: "", price: 0 });
    take("ada", "offer", { item: "pike", price: 9 });
    take("bo", "buy", bid);
    steps(world, 3);
    assert.deepEqual(goldAndPikes(), before);
    take("ada", "offer", { item: "pike", price: 5 });
    for (const id of ["bo", "bo", "cy"]) world.fire(id, "buy", bid);
    steps(world, 3);
    assert.deepEqual(goldAndPikes().flat(), [25, 1, 15, 3, 20, 2]);
  });

  it("have a loot table that draws by weight, once for each key", () => {
    open("vault");
    world.set("ada", "keys", 2000);
    for (let key = 0; key < 2000; key++) take("ada", "open");
    refuse("ada", "open");
    for (const [item, expected] of Object.entries({ coin: 1400 * 12.5, potion: 500 * 1.5, crown: 100 }))
      assert.ok(Math.abs(of("ada").bag[item] / expected - 1) < 0.25, JSON.stringify(of("ada").bag));
  });

  it("have a chat that keeps the last lines, and that one player cannot flood", () => {
    open("chat", ["ada", "bo"]);
    refuse("ada", "say", { text: "" });
    take("ada", "say", { text: "<b>hi</b>" });
    refuse("ada", "say", { text: "again" });
    take("bo", "say", { text: "hello" });
    assert.throws(() => ask("bo", "say", { text: "x".repeat(121) }), /120/);
    assert.throws(() => ask("bo", "say", { text: "x", who: "ada" }), /who/);
    assert.deepEqual(steps(world, 30).match.params.chat, [
      { who: "ada", text: "<b>hi</b>" },
      { who: "bo", text: "hello" },
    ]);
    for (let line = 0; line < 20; line++) {
      take("bo", "say", { text: `${line}` });
      steps(world, 30);
    }
    assert.deepEqual([world.match.params.chat.length, world.match.params.chat[0].text], [20, "0"]);
  });

  it("have a deck whose cards are each played once, by whoever holds them", () => {
    open("cards", ["ada", "bo"]);
    steps(world, 20);
    assert.deepEqual([of("ada").hand.length, of("bo").hand.length], [3, 3]);
    for (const card of [of("bo").hand[0], world.match.params.deck[0], -1, 0.5]) refuse("ada", "play", { card });
    for (let turn = 0; turn < 12; turn++) {
      const id = turn % 2 === 0 ? "ada" : "bo";
      const [card] = of(id).hand;
      for (let twice = 0; twice < 2; twice++) world.fire(id, "play", { card });
      steps(world, 5);
    }
    const { pile } = world.match.params;
    const inOrder = Array.from({ length: 12 }, (_, index) => index + 1);
    assert.deepEqual(
      pile.toSorted((one, other) => one - other),
      inOrder,
    );
  });

  describe("have a trade", () => {
    const START = [100, { potion: 3, sword: 1 }];
    const seen = (id) => ({ revision: of(id).revision });
    const settled = (id) => steps(world, 4) && holdings(id);

    // The lower ref makes the exchange, so each takes each part.
    for (const [seller, buyer] of [
      ["ada", "bo"],
      ["bo", "ada"],
    ]) {
      // prettier-ignore
      describe(`in which ${seller} sells`, () => {
        beforeEach(() => {
          open("market", ["ada", "bo", "cy"]);
          take(seller, "trade", { other: ref(buyer) });
          take(buyer, "trade", { other: ref(seller) });
          take(seller, "put", { item: "sword" });
          take(buyer, "pay", { amount: 40 });
        });

        it("once both accept", () => {
          take(buyer, "accept", seen(seller));
          assert.deepEqual(settled(buyer), START);
          take(seller, "accept", seen(buyer));
          assert.deepEqual(settled(buyer), [60, { potion: 3, sword: 2 }]);
          assert.deepEqual(holdings(seller), [140, { potion: 3 }]);
          for (const id of [seller, buyer]) assert.deepEqual(world.entity(id).states, ["browsing"]);
        });

        it("and cannot change the offer after the other accepts, or just before", () => {
          const looked = seen(seller);
          take(buyer, "accept", looked);
          world.fire(seller, "put", { item: "sword", count: 0 });
          take(seller, "accept", seen(buyer));
          refuse(buyer, "accept", looked);
          assert.deepEqual(settled(buyer), START);
        });

        it("and cannot begin again under an old acceptance", () => {
          take(buyer, "accept", seen(seller));
          take(seller, "cancel");
          take(seller, "trade", { other: ref(buyer) });
          take(seller, "accept", seen(buyer));
          assert.deepEqual(settled(buyer), START);
        });

        it("and gains nothing by leaving", () => {
          take(buyer, "accept", seen(seller));
          take(seller, "accept", seen(buyer));
          world.leave(seller);
          assert.deepEqual([settled(buyer), world.entity(buyer).states], [START, ["browsing"]]);
        });

        it("and gains nothing by spending what it offered", () => {
          take(buyer, "accept", seen(seller));
          world.set(seller, "bag", {});
          take(seller, "accept", seen(buyer));
          assert.deepEqual(settled(buyer), START);
        });

        it("and bad fields and a third player are refused", () => {
          for (const count of [4, ...BAD_COUNTS]) refuse(seller, "put", { item: "potion", count });
          for (const item of BAD_ITEMS) refuse(seller, "put", { item });
          for (const amount of [101, ...BAD_COUNTS]) refuse(buyer, "pay", { amount });
          for (const other of [0, ref("cy"), 99, ...BAD_COUNTS]) refuse("cy", "trade", { other });
          take("cy", "trade", { other: ref(seller) });
          refuse("cy", "accept", seen(seller));
        });
      });
    }

    it("in which any commands move only what both accepted", () => {
      const ids = ["ada", "bo", "cy"];
      const move = fc.record({
        by: fc.constantFrom("ada", "bo", ...ids),
        other: fc.constantFrom("ada", "bo", ...ids),
        command: fc.constantFrom("trade", "trade", "put", "pay", "accept", "accept", "accept", "cancel"),
        count: fc.integer({ min: -1, max: 3 }),
        endsTick: fc.boolean(),
      });
      const worth = ({ gold = 0, bag = {}, ...offer }) => gold + 1000 * (bag.potion ?? offer["bag.potion"] ?? 0);
      let trades = 0;
      const property = fc.property(fc.array(move, { minLength: 150, maxLength: 200 }), (moves) => {
        open("market", ids);
        // What each player's last acceptance would gain it, as it saw the offers when the tick began.
        const agreed = {};
        for (const { by, other, command, count, endsTick } of moves) {
          const partner = ids.find((id) => ref(id) === of(by).partner) ?? other;
          const fields = {
            trade: { other: ref(other) },
            put: { item: "potion", count },
            pay: { amount: count },
            accept: seen(partner),
          }[command];
          const theirs = worth(of(partner).offer);
          world.fire(by, command, fields, (isTaken) => isTaken && command === "accept" && (agreed[by] = theirs));
          if (!endsTick) continue;
          const due = ids.map((id) => [worth(of(id)), worth(of(id)) + agreed[id] - worth(of(id).offer)]);
          world.step();
          ids.forEach((id, index) => assert.ok(due[index].includes(worth(of(id))), id));
          if (worth(of("ada")) !== due[0][0]) trades++;
        }
      });
      fc.assert(property, { seed: 1, numRuns: 100 });
      assert.ok(trades >= 10, `Only ${trades} trades were made.`);
    });
  });

  it("have an ogre who chases whoever has hurt it most, and forgets the dead and the gone", () => {
    open("camp", ["ada", "bo"]);
    const ogre = "ogre-0";
    const hit = (id, damage) => take(ogre, "hit", { source: ref(id), damage });
    const target = () => steps(world, 3) && of(ogre).target;
    hit("ada", 5);
    hit("bo", 8);
    assert.equal(target(), ref("bo"));
    assert.ok(world.entity(ogre).x < 500);
    hit("ada", 5);
    assert.equal(target(), ref("ada"));
    world.leave("ada");
    assert.deepEqual([target(), of(ogre).threat], [ref("bo"), { [ref("bo")]: 8 }]);
    world.set("bo", "hp", 0);
    assert.deepEqual([steps(world, 3).entity(ogre).states, of(ogre).threat], [["calm"], {}]);
  });
});
