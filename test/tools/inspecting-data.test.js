import assert from "node:assert/strict";
import { defineMachine, Population } from "tickstate/fsm";
import { Inspector } from "../../dist/src/inspect/index.js";
import { NamedPopulations } from "../../dist/src/inspect/populations.js";
import { marketFolder } from "../support/games/market.js";
import { openTable } from "../support/table.js";

describe("The inspector, with text, lists and maps", () => {
  let table, game, inspector;
  const ask = (request) => inspector.handle("admin", request);
  const look = () => inspector.inspectionFor("admin");
  const param = (name) => look().entity.params.find(([one]) => one === name);
  const read = async (of, more) =>
    (await ask({ op: "entries", of, filter: "", offset: 0, limit: 20, ...more })).entries;
  const fire = (name, fields) => table.meanwhile(game.room.request("fire", { name, fields }));
  beforeEach(async () => {
    table = await openTable({ folder: marketFolder() });
    game = await table.join({ options: { name: "Ada" } });
    inspector = table.room.session.inspector;
    await ask({ op: "select", entity: game.me.id });
  });
  afterEach(() => table.close());

  it("sends only a summary of a long list, and its entries by the page", async () => {
    const of = { entity: "match", name: "chat" };
    const value = Array.from({ length: 1000 }, (_, index) => ({ who: game.me.ref, said: `line ${index}` }));
    await ask({ op: "select", entity: "match" });
    assert.deepEqual(await ask({ op: "set", entity: "match", param: "chat", value }), {});
    const { size, version } = param("chat")[2].collection;
    assert.equal(size, 1000);
    assert.ok(JSON.stringify(look()).length < 5000);
    assert.equal(param("chat")[2].collection.version, version);
    assert.deepEqual((await read(of, { offset: 5000 })).rows.at(-1), ["999", value[999]]);
    assert.deepEqual(await read(of, { filter: "LINE 417" }), {
      count: 1,
      offset: 0,
      rows: [["417", value[417]]],
      referents: [{ ref: game.me.ref, entity: game.me.id, title: "Ada" }],
    });
    await ask({ op: "entry", of, key: "417", was: value[417] });
    assert.notEqual(param("chat")[2].collection.version, version);
  });

  it("edits one entry, and refuses a wrong edit with nothing changed", async () => {
    const [bag, hand, owed] = ["bag", "hand", "owed"].map((name) => ({ entity: game.me.id, name }));
    await ask({ op: "entry", of: bag, key: "__proto__", value: 3 });
    await ask({ op: "entry", of: bag, key: "potion" });
    await ask({ op: "entry", of: hand, key: "1", was: "10H", value: "2C" });
    for (const [edit, message] of [
      [{ of: hand, value: "3C" }, /"hand" cannot have more than 3 elements/],
      [{ of: hand, key: "1", was: "10H" }, /has changed at 1/],
      [{ of: bag, key: "sword", value: "many" }, /takes a number/],
      [{ of: owed, key: "Ada", value: 1 }, /keys of "owed" are numbers/],
    ])
      assert.match((await ask({ op: "entry", ...edit })).error, message);
    assert.deepEqual((await read(bag)).rows, [
      ["__proto__", 3],
      ["iron_ore", 5],
    ]);
    assert.equal(param("hand")[1], '["AS","2C","QD"]');
    await ask({ op: "entry", of: { kind: "player", name: "odds" }, value: 7 });
    await ask({ op: "tune", kind: "player", name: "greeting", value: "hi there" });
    const { tuning } = look().kinds.find(({ kind }) => kind === "player");
    assert.deepEqual(
      tuning.map(([, value]) => value),
      ["hi there", "[1,2,7]"],
    );
  });

  it("names the refs that it infers, and finds an entity by a value", async () => {
    const other = await table.join({ options: { name: "Bo" } });
    await fire("give", { to: other.me.ref });
    const { transitions } = look();
    assert.equal(transitions.at(-1).refs[0][1].title, "Bo");
    assert.equal(param("partner")[2].referent.title, "Bo");
    assert.equal(param("gold")[2], undefined);
    assert.deepEqual(param("owed")[2].collection.refSlots, ["{}"]);
    await fire("buy", { item: "sword" });
    assert.match(look().transitions.at(-1).reason, /item "sword".*price \(40\)/);
    const { found } = await ask({ op: "search", text: "bag=sword" });
    assert.deepEqual(
      found.flatMap(({ instances }) => instances.map(({ title }) => title)),
      ["Ada"],
    );
  });

  it("shows that a limit was met", async () => {
    look();
    for (const text of ["one", "two"]) await ask({ op: "fire", entity: game.me.id, trigger: "note", fields: { text } });
    await table.step(2);
    assert.match(look().warnings.join(), /Ada: .*"notes" cannot have more than 1/);
  });
});

describe("The inspector, over a plain population", () => {
  it("reads and edits a list, and fires with text", async () => {
    const machine = defineMachine({
      id: "diary",
      params: { lines: { list: "text" } },
      triggers: [{ note: { text: "" } }],
      transitions: [{ on: "note", do: [{ add: { lines: "note.text" } }] }],
    });
    const diaries = new Population(machine);
    const entity = `diaries/${diaries.spawn()}`;
    const inspector = new Inspector(new NamedPopulations({ diaries }, () => undefined));
    const of = { entity, name: "lines" };
    await inspector.handle("admin", { op: "entry", of, value: "first" });
    await inspector.handle("admin", { op: "fire", entity, trigger: "note", fields: { text: "second" } });
    diaries.step();
    const { entries } = await inspector.handle("admin", { op: "entries", of, filter: "", offset: 0, limit: 20 });
    assert.deepEqual(entries.rows.flat(), ["0", "first", "1", "second"]);
  });
});
