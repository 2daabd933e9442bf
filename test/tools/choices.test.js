import assert from "node:assert/strict";
import { loadGame } from "tickstate/content";
import { drawCommand } from "../../dist/loadtest/bot-commands.js";
import { mayHold, optionsFor } from "../../dist/src/protocol/internal.js";
import { marketFolder } from "../support/games/market.js";
import { smallFolder } from "../support/games/small-game.js";
import { openTable } from "../support/table.js";

describe("The choices of a command's field", () => {
  let table;
  afterEach(() => table?.close().then(() => (table = undefined)));
  const join = async (...edits) => {
    table = await openTable({ folder: marketFolder(...edits) });
    const game = await table.join();
    const { forms } = game.info.kinds.find(({ role }) => role === "player");
    const known = () => ({ me: game.me, match: game.match, tables: game.info.tables, entities: () => [] });
    const options = (command, field) =>
      optionsFor(forms[command], field, "", known()).map(({ value, isPossible }) =>
        isPossible ? value : `(${value})`,
      );
    return { game, forms, known, options };
  };
  const fire = (game, name, fields) => table.meanwhile(game.room.request("fire", { name, fields }));

  it("come from how the machines use it, and follow the state", async () => {
    const { game, forms, known, options } = await join();
    assert.deepEqual(options("buy", "item"), ["potion", "sword", "(halberd)", "iron_ore"]);
    assert.deepEqual(options("sell", "item").sort(), ["iron_ore", "potion"]);
    assert.deepEqual(options("play", "card"), ["AS", "10H", "QD"]);
    assert.deepEqual(options("choose", "reply"), ["quest", "bye"]);
    assert.deepEqual(forms.give.inputs.to.choices, [{ group: null }]);
    assert.deepEqual(forms.say.inputs.text, { max: 40 });
    assert.deepEqual(
      [2, 3].map((count) => mayHold(forms.sell.condition, known(), { item: "potion", count })),
      [true, false],
    );
    await fire(game, "choose", { reply: "quest" });
    await table.step(2);
    assert.deepEqual(options("choose", "reply").sort(), ["accept", "bye"]);
  });

  it("tell a client nothing of a private table or a quiz's answer, even if the room file lists it among others", async () => {
    const { game, forms } = await join();
    assert.deepEqual([forms.enchant.inputs.spell.choices, forms.answer.inputs.city.choices], [undefined, undefined]);
    assert.doesNotMatch(JSON.stringify(game.info), /xyzzy|Lisbo/);
    await table.close();
    const listed = await join((room) => room.replace("choices: {", "choices: { answer.city: [Porto, Lisbon],"));
    assert.deepEqual(listed.options("answer", "city"), ["Porto", "Lisbon"]);
    assert.doesNotMatch(JSON.stringify(listed.forms.answer.condition), /Lisbo/);
  });

  it("are not constants that clients would not otherwise know", async () => {
    const { game, forms } = await join((room) => room.replace(/ {2}accept:.*\n/, ""));
    assert.equal(forms.choose.inputs.reply.choices, undefined);
    assert.doesNotMatch(JSON.stringify(game.info), /accept/);
  });

  it("can be what another has now", async () => {
    const { game, forms, known } = await join((room) =>
      room.replace("choices: {", "choices: { sell.count: partner.gold,"),
    );
    const other = await table.join();
    const counts = () =>
      optionsFor(forms.sell, "count", 1, { ...known(), entities: () => [...game.players.values()] }).map(
        ({ value }) => value,
      );
    assert.deepEqual(counts(), []);
    await fire(game, "give", { to: other.me.ref });
    await table.step(2);
    assert.deepEqual(counts(), [51]);
  });

  it("may be the kinds of a table, whether the room file or the machine names their group", async () => {
    const triggers = [{ sell: { tower: 0 } }, { mend: { tower: 0 } }];
    const transitions = [
      { on: "sell", do: ["stop"] },
      { on: "mend", when: "has(tower, mend.tower)", do: ["stop"] },
    ];
    const folder = smallFolder({
      player: { machine: { triggers, transitions } },
      npcs: { tower: { table: "towers" }, creep: {} },
      tables: { towers: "towers.csv" },
      files: { "towers.csv": "name,cost\narrow,1\ncannon,2\n" },
      commands: ["sell", "mend"],
      choices: { "sell.tower": "tower" },
    });
    table = await openTable({ folder });
    const { me, info } = await table.join();
    const entities = () => ["creep", "cannon", "arrow"].map((kind, index) => ({ ref: 7 + index, kind }));
    for (const form of Object.values(info.kinds[0].forms))
      assert.deepEqual(
        optionsFor(form, "tower", 0, { me, entities }).map(({ value }) => value),
        [9, 8],
      );
  });

  it("are checked at load if the room file gives them", async () => {
    for (const [entry, message] of [
      ["buy.itme: items", /room\.yaml:9.*no field of a command.*Did you mean "buy\.item"/s],
      ["buy.item: itms", /no table, param or group.*Did you mean "items"/s],
      ["buy.item: spells", /not sent the table "spells".*public: true/s],
      ["buy.item: notes", /not sent "notes".*under sync/s],
      ["sell.count: partner.bag", /No kind syncs "bag" to others/],
      ["buy.item: players", /is text, so it cannot be picked from "players"/],
      ["sell.count: [1, two]", /is a number, so it cannot be picked/],
    ])
      await assert.rejects(loadGame(marketFolder((room) => room.replace("offer.goods: bag", entry))), message);
    const { warnings } = await loadGame(marketFolder());
    assert.doesNotMatch(JSON.stringify(warnings), /text value/);
  });

  it("let bots play: all that they send is taken", async () => {
    // Each client may fire only so many commands a second.
    const games = [(await join((room) => room.replace(", enchant]", "]"))).game];
    while (games.length < 4) games.push(await table.join());
    let seed = 1;
    const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    const taken = new Set();
    for (let turn = 0; turn < 70; turn++) {
      const game = games[turn % games.length];
      await table.step(2);
      const { name, fields } = drawCommand(game.room, game.info, random);
      const answer = await fire(game, name, fields);
      assert.equal(answer.taken, true, JSON.stringify([name, fields, answer]));
      taken.add(name);
    }
    assert.deepEqual([...taken].sort(), ["answer", "buy", "choose", "give", "offer", "play", "say", "sell"]);
  });
});
