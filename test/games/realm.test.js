import assert from "node:assert/strict";
import { join } from "node:path";
import fc from "fast-check";
import { connect } from "tickstate/client";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import { botContext } from "../../dist/loadtest/bot.js";
import { dig } from "../../dist/rooms/realm/maps/crypt.js";
import { gameWith, ROOT, write } from "../support/files.js";
import { serve, stopAll, tickstate } from "../support/processes.js";
import { delay, until } from "../support/wait.js";

const REALM = join(ROOT, "rooms/realm");

describe("The realm", function () {
  this.timeout(90_000);

  it("passes its own tests, with no warning", async () => {
    assert.match((await tickstate("check", REALM)).output, /0 errors, 0 warnings/);
    const { code, output } = await tickstate("test", REALM);
    assert.equal(code, 0, output);
  });

  it("digs crypts in which all that is placed can be reached", () => {
    for (let seed = 0; seed < 100; seed++) {
      const { width, layers } = dig(botContext(0, seed).random);
      const [floor, , { objects }] = layers;
      const cellOf = ({ x, y }) => (y / 32 - 1) * width + Math.floor(x / 32);
      const reached = new Set([cellOf(objects.find(({ type }) => type === "player"))]);
      for (const cell of reached)
        for (const next of [cell - 1, cell + 1, cell - width, cell + width]) if (floor.data[next]) reached.add(next);
      assert.deepEqual(
        objects.filter((object) => !reached.has(cellOf(object))),
        [],
      );
    }
  });

  describe("in a world of its own", () => {
    let game;
    before(async () => (game = await loadGame(REALM)));

    function worldOf(heroes) {
      const world = new World(game, { seed: 1, onFault: ({ message }) => assert.fail(message) });
      for (const [id, seating] of Object.entries(heroes)) world.join(id, seating);
      const run = (ticks, frames = {}) => {
        for (let tick = 0; tick < ticks; tick++) world.step(Object.keys(heroes).map((id) => [id, frames[id] ?? {}]));
      };
      run(2);
      return { world, run, of: (id) => world.entity(id) };
    }
    const press = (button) => ({ buttons: 1 << game.data.buttons.indexOf(button) });

    it("lets no commands of three traders make or lose anything", () => {
      const ids = ["a", "b", "c"];
      const hero = fc.constantFrom(...ids);
      const item = fc.constantFrom("potion", "potion", "gold", "hp", "stick", "lichbane", "");
      const move = fc.oneof(
        fc.tuple(hero, fc.constantFrom("put", "wear", "buy", "sell"), fc.record({ item })),
        fc.tuple(hero, fc.constant("pay"), fc.record({ amount: fc.constantFrom(-5, 0.5, 7, 20, 1e9) })),
        fc.tuple(hero, fc.constantFrom("trade", "invite"), fc.record({ other: fc.integer({ min: -1, max: 8 }) })),
        fc.tuple(hero, fc.constant("accept")),
        fc.tuple(hero, fc.constant("accept")),
      );
      let trades = 0;
      const keepsTheSum = (moves) => {
        const { world, run, of } = worldOf({ a: {}, b: {}, c: {} });
        world.fire("a", "trade", { other: of("b").ref });
        world.fire("b", "trade", { other: of("a").ref });
        for (const [id, name, fields] of moves) {
          const partner = ids.map(of).find(({ ref }) => ref === of(id).params.partner);
          world.fire(id, name, fields ?? { revision: partner?.params.revision ?? 0 });
          run(1);
        }
        run(3);
        const all = ids.map((id) => of(id).params);
        const total = (read) => all.reduce((sum, params) => sum + read(params), 0);
        assert.deepEqual([total(({ gold }) => gold), total(({ bag }) => bag.potion ?? 0)], [60, 9]);
        for (const { gold, bag, hp } of all) assert.ok(gold >= 0 && hp === 60 && Object.keys(bag).length <= 1);
        assert.equal(new Set(all.map(({ party }) => party)).size, 3);
        trades += all.some(({ gold, bag }) => gold !== 20 || bag.potion !== 3);
      };
      fc.assert(fc.property(fc.array(move, { minLength: 30, maxLength: 50 }), keepsTheSum), { seed: 1, numRuns: 40 });
      assert.ok(trades > 5, `Only ${trades} runs had a trade.`);
    });

    it("waits for a partner to join a trade, and ends it for both when one stops", () => {
      const { world, run, of } = worldOf({ a: {}, b: {} });
      const after = (id, name, fields) => {
        world.fire(id, name, fields);
        run(4);
        return [of("a").states.includes("trading"), of("a").params.news];
      };
      assert.deepEqual(after("a", "trade", { other: of("b").ref }), [true, ""]);
      assert.deepEqual(after("b", "trade", { other: of("a").ref }), [true, `${of("b").name} joins the trade.`]);
      assert.deepEqual(after("b", "refuse", {}), [false, "The trade is off."]);
    });

    it("has the cleric heal whoever has the least of their health", () => {
      const { world, run, of } = worldOf({ cleric: { kind: "cleric" }, mage: {}, rogue: { kind: "rogue" } });
      world.set("mage", "hp", 30);
      world.set("rogue", "hp", 32);
      run(1);
      run(3, { cleric: press("skill") });
      assert.deepEqual([of("mage").hp, of("rogue").hp], [30, 50]);
    });

    it("has a fireball that bursts on the first beast, and hurts those beside it", () => {
      const { world, run, of } = worldOf({ mage: {} });
      world.tune("boar", "speed", 0);
      const boarAt = (dx, dy) => world.spawn("boar", 1, of("mage").x + dx, of("mage").y + dy)[0];
      const boars = [boarAt(100, 0), boarAt(100, 30), boarAt(200, 0)];
      const [{ hp }, { power }] = [of(boars[0]), of("mage").params];
      run(1);
      run(1, { mage: press("attack") });
      run(30);
      assert.deepEqual(
        boars.map((id) => hp - of(id).hp),
        [power, power, 0],
      );
      assert.equal(of("fireball-0"), undefined);
    });

    it("has a trap that clicks, and then hurts whoever is still there", () => {
      const { x, y } = worldOf({ first: {} }).of("first");
      const { world, run, of } = worldOf({ stays: { at: { x, y } }, runs: { at: { x: x + 20, y } } });
      const { hp } = of("stays");
      const [trap] = world.spawn("trap", 1, x, y);
      run(4, { runs: { moveX: 1 } });
      assert.deepEqual([of(trap).states[0], of("stays").hp], ["clicking", hp]);
      run(10, { runs: { moveX: 1 } });
      assert.deepEqual([of("stays").hp, of("runs").hp], [hp - 20, hp]);
    });

    it("has the lich poison, go for the greater threat, and lose a rogue who hides", () => {
      const { world, run, of } = worldOf({ mage: {}, rogue: { kind: "rogue" } });
      const [lich] = world.spawn("lich", 1, of("mage").x - 60, of("mage").y);
      world.tune("lich", "damage", 1);
      world.fire(lich, "hit", { source: of("mage").ref, damage: 5 });
      world.fire(lich, "hit", { source: of("rogue").ref, damage: 50 });
      run(75);
      assert.ok(of("mage").states.includes("poisoned"));
      assert.equal(of(lich).params.target, of("rogue").ref);
      run(60, { rogue: press("skill") });
      assert.equal(of(lich).params.target, of("mage").ref);
    });
  });

  describe("through sockets", () => {
    const games = [];
    let server;
    after(async () => {
      await Promise.all(games.map((game) => game.leave()));
      await stopAll();
    });

    const enter = async (options) => games[games.push(await connect(server.url, "realm", options)) - 1];
    const find = (game, kind) =>
      [...game.entities.values()]
        .filter((it) => it.kind === kind && !it.states.includes("dead") && !it.states.includes("gone"))
        .sort((a, b) => Math.abs(a.x - game.me.x) - Math.abs(b.x - game.me.x))[0];
    /** Clicks on the nearest of a kind in every tick, or with none in view towards the east. */
    const approach = (game, kind, isDone, more) =>
      until(async () => {
        const { x, y } = find(game, kind) ?? { x: 880, y: 544 };
        game.send({ go: true, pointerX: x, pointerY: y, ...more });
        await delay(33);
        return game.status === "playing" && isDone(game.me);
      }, 30_000);
    const pass = (game, map) => approach(game, `to_${map}`, () => game.mapName === map);
    const take = async (game, name, fields) => assert.ok(await game.fire(name, fields), name);
    const owned = ({ me: { params } }) => [params.gold, params.bag, params.worn, params.xp, params.goal];

    it("is played from the town to the fields and a party's crypt, and keeps the hero", async () => {
      // Heroes run faster. The crypt is small and harmless, and has a gate beside the start of the fields.
      const gate = "spawns: [{ kind: to_crypt, x: 304, y: 720 }], match: maps/fields.yaml";
      const changes = {
        "room.yaml": (text) => text.replace("match: maps/fields.yaml", gate),
        "heroes/hero.yaml": (text) => text.replace("speed: 180", "speed: 500"),
        "maps/crypt.ts": (text) => text.replace("HALLS = 6", "HALLS = 2").replaceAll('place("trap"', 'place(""'),
        "npcs/lich.yaml": (text) => text.replace("hp: 1600", "hp: 5").replace("damage: 28", "damage: 0"),
      };
      // A busy machine must not make the server refuse a travel.
      server = await serve([gameWith(REALM, changes), `--state=${write({})}`, "--overload-seconds=0"]);
      const [ada, ben, cy] = [await enter({ name: "Ada" }), await enter({ kind: "cleric" }), await enter({})];

      await approach(ada, "elder", ({ states }) => states.includes("talking"));
      await take(ada, "answer", { reply: "How can I help?" });
      await take(ada, "answer", { reply: "I will do it." });
      await approach(ada, "merchant", ({ states }) => states.includes("shopping"));
      await take(ada, "buy", { item: "potion" });
      await take(ada, "say", { text: "Who comes along?" });
      await until(() => cy.match.params.chat[0]?.who === "Ada");
      await take(ada, "invite", { other: ben.me.ref });
      await until(() => ben.me.states.includes("asked"));
      await take(ben, "join");
      assert.equal(await cy.fire("join"), false);

      await Promise.all([ada, ben, cy].map((game) => pass(game, "fields")));
      assert.deepEqual(owned(ada).slice(0, 2), [5, { potion: 4 }]);
      await approach(ada, "slime", ({ params }) => params.xp > 0, { attack: true });
      assert.match(ada.me.params.goal, /[1-3] of 4/);
      await approach(ada, "loot", ({ params }) => /gold|Found/.test(params.news));
      assert.notDeepEqual(owned(ada).slice(0, 2), [5, { potion: 4 }]);

      await Promise.all([ada, ben, cy].map((game) => pass(game, "crypt")));
      assert.equal(ben.room.roomId, ada.room.roomId);
      assert.notEqual(cy.room.roomId, ada.room.roomId);
      assert.notDeepEqual(cy.map.runs, ada.map.runs);

      await approach(ada, "lich", () => ada.match.states.includes("cleansed"), { attack: true });
      await approach(ada, "loot", ({ params }) => params.bag.lichbane || params.bag.shroud);
      await until(() => ben.me.params.level > 1);
      await until(() => [...ada.entities.values()].some(({ kind, x }) => kind === "to_town" && x > 800));
      await approach(ada, "loot", () => !find(ada, "loot"));

      const had = owned(ada);
      await ada.leave();
      const again = await enter({ guestKey: ada.guestKey });
      assert.deepEqual([again.me.name, again.room.roomId, owned(again)], ["Ada", ben.room.roomId, had]);
    });
  });
});
