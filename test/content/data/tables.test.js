import assert from "node:assert/strict";
import fc from "fast-check";
import { loadGame } from "tickstate/content";
import { readGame, watchFiles } from "../../../dist/src/content/internal.js";
import { write } from "../../support/files.js";
import { until } from "../../support/wait.js";

const ROOM = "world: none\nplayer: { machine: hero.yaml }\n";
const HERO = "id: hero\nstates: { idle: }";

async function load(content, { file = "items.csv", settings = "", name = "items" } = {}) {
  const room = `${ROOM}tables:\n  ${name}: { file: ${file}, ${settings} }`;
  const game = await loadGame(write({ "room.yaml": room, "hero.yaml": HERO, [file]: content }));
  return game.data.tables[name];
}

const valuesOf = async (cells, options) =>
  (await load(`name;x\n${cells.map((cell, index) => `k${index};${cell}`).join("\n")}`, options)).columns[0].values;

const ITEMS = {
  key: "name",
  keys: ["sword", "épée", "__proto__"],
  columns: [
    { name: "price", type: "number", values: [1200, -2.5, null] },
    { name: "rare", type: "boolean", values: [true, false, false] },
    { name: "delay", type: "number", values: [1.5, 0.2, 0] },
    { name: "note", type: "text", values: ['Long, "sharp"; old', null, "two\nlines"] },
  ],
  isPublic: false,
};
const CLEAN =
  'name,price,rare,delay,note\nsword,1200,true,1.5s,"Long, ""sharp""; old"\népée,-2.5,false,200ms,\n__proto__,,false,0,"two\nlines"\n';
const GERMAN =
  'name;price;rare;delay;note\r\nsword;1.200;WAHR;1,5s;"Long, ""sharp""; old"\r\népée;−2,5;FALSCH;200 ms;\r\n__proto__;;FALSCH;0;"two\nlines"\r\n';
const TABBED =
  'name\tprice\trare\tdelay\tnote\nsword\t1\u202f200\tVRAI\t1,5 s\t"Long, ""sharp""; old"\népée\t-2,5\tFAUX\t200ms\t\n__proto__\t\tFAUX\t0\t"two\nlines"';
const YAML_LIST = `- { name: sword, price: 1200, rare: true, delay: 1.5s, note: 'Long, "sharp"; old' }
- &common { name: épée, price: -2.5, rare: false, delay: 200ms }
- { <<: *common, name: __proto__, price: null, delay: 0, note: "two\\nlines" }`;
const JSON_MAP = `{ // A comment
\t"sword": { "price": 1200, "rare": true, "delay": "1.5s", "note": "Long, \\"sharp\\"; old" },
\t"épée": { "price": -2.5, "rare": false, "delay": "200ms", "note": "" },
\t"__proto__": { "rare": false, "delay": 0, "note": "two\\nlines" } }`;

describe("A table", () => {
  const saved = {
    "clean CSV": CLEAN,
    "CSV with a byte order mark": `\uFEFF${CLEAN}`,
    "CSV with CR alone": CLEAN.replaceAll("\n", "\r"),
    "German CSV": GERMAN,
    "CSV that names its separator": `sep=;\r\n${GERMAN}`,
    "French text with tabs": TABBED,
    "UTF-16": Buffer.from(`\uFEFF${TABBED}`, "utf16le"),
    "big-endian UTF-16": Buffer.from(`\uFEFF${TABBED}`, "utf16le").swap16(),
    "CSV under a title": `Table 1\n${CLEAN}`,
    "CSV under a title with a comma": `Items, second draft\n${GERMAN}`,
    "CSV under a block of titles": `Items;;;;\nSaved by;the designer;;;\n;;;;\n${GERMAN}`,
    "CSV with empty rows": `\n,,,,\n${CLEAN.replace("\n", "\n\n,,,,\n")}${",,,,\n".repeat(200_000)}`,
    "CSV with empty columns": GERMAN.replaceAll("\r\n", `${";".repeat(2000)}\r\n;`).replace(/^/, ";"),
    "CSV with stray spaces": CLEAN.replace("name,price,", " name , price ,").replace(',"Long', ', "Long'),
  };
  for (const [form, content] of Object.entries(saved))
    it(`is read from ${form}`, async () => assert.deepEqual(await load(content), ITEMS));

  it("is read from YAML and JSON, as a list or a map", async () => {
    assert.deepEqual(await load(YAML_LIST, { file: "items.yaml" }), ITEMS);
    assert.deepEqual(await load(JSON_MAP.replace("1200", '"1200"'), { file: "items.json" }), { ...ITEMS, key: "key" });
  });

  it("keeps any text, under any separator", async () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab ,;\t|"\né'), maxLength: 8 }).map((inner) => `x${inner}y`);
    const rows = fc.uniqueArray(fc.tuple(text, text), { selector: ([key]) => key, minLength: 1 });
    const property = fc.asyncProperty(rows, fc.constantFrom(",", ";", "\t"), async (rows, separator) => {
      const quoted = (cell) =>
        cell.includes(separator) || /["\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
      const { keys, columns } = await load(
        [["name", "note"], ...rows].map((row) => row.map(quoted).join(separator)).join("\n"),
      );
      assert.deepEqual(
        keys.map((key, index) => [key, columns[0].values[index]]),
        rows,
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  it("has numbers as keys only if all are plain numbers, in the file's order", async () => {
    assert.deepEqual((await load("level,xp\n2,10\n1,0")).keys, [2, 1]);
    assert.deepEqual((await load('{ "2": {}, "1": {} }', { file: "a.json" })).keys, [2, 1]);
    assert.deepEqual((await load("code,xp\n007,10\n1,0")).keys, ["007", "1"]);
    assert.deepEqual((await load("name\nAda\nBo; or Bob")).keys, ["Ada", "Bo; or Bob"]);
  });

  it("names its columns so that expressions can", async () => {
    const { columns } = await load("Name,Max HP,Weight (kg),DAMAGE,drop_rate\na,1,2,3,4");
    assert.deepEqual(
      columns.map(({ name }) => name),
      ["maxHp", "weightKg", "DAMAGE", "drop_rate"],
    );
  });

  it("reads numbers as spreadsheets show them", async () => {
    const shown = ["1.234,5", "1,000", "1’000", "1\u00a0000", "12,50 €", "-€3", "1,5E+03", ",5"];
    assert.deepEqual(await valuesOf(shown), [1234.5, 1, 1000, 1000, 12.5, -3, 1500, 0.5]);
    assert.deepEqual(await valuesOf(["1,1%", "50 %", "1"]), [0.011, 0.5, 1]);
    assert.deepEqual(await valuesOf(["1,000", "1,000,000", "1,00,000", "1.125"]), [1000, 1e6, 1e5, 1.125]);
  });

  it("takes a word for a boolean only as a spreadsheet writes it", async () => {
    assert.deepEqual(await valuesOf(["SAND", "FALSK", "True"]), [true, false, true]);
    assert.deepEqual(await valuesOf(["sand", "sand", "grass"]), ["sand", "sand", "grass"]);
  });

  it("takes its decimal mark, its text columns and whether it is public from the room file", async () => {
    assert.deepEqual(await valuesOf(["1.000"], { settings: 'decimal: ","' }), [1000]);
    assert.deepEqual(await valuesOf(["1.125"], { settings: 'decimal: "."' }), [1.125]);
    assert.deepEqual(await valuesOf(["9", "10", "J"], { settings: "text: [X]" }), ["9", "10", "J"]);
    assert.equal((await load(CLEAN, { settings: "public: true" })).isPublic, true);
  });

  const yaml = { file: "items.yaml" };
  const refused = [
    [
      "a number with two readings",
      "name;x\na;1\nb;1,000",
      /items.csv:3: .*Row 3, column "x": "1,000" could be 1000 or 1.*decimal:/,
    ],
    ["such a number among marks that disagree", "name;x\na;1.5\nb;1,5\nc;1.000", /:4: .*could be 1 or 1000/],
    ["such a number beside a time", "name;x;y\na;1.200;1.5s", /"1.200" could be 1.2 or 1200/],
    ["a doubled key", 'Title\nname,x\na,"1\n"\n\na,2', /:6: .*Row 5, column "name": "a" is also the key of row 3/],
    ["a missing key", "name,x\na,1\n,2", /:3: .*the key is empty/],
    ["a stray word", "name,x\na,1\nb,lots\nc,3", /:3: .*Row 3, column "x": "lots" is not a number.*text: \[x\]/],
    ["a stray among booleans", "name,x\na,TRUE\nb,FALSE\nc,3", /:4: .*"3" is not true or false/],
    ["a time with no unit", "name,x\na,200ms\nb,300", /:3: .*"300" has no unit/],
    ...["#N/A", "#DIV/0!", "#NV", "#¿NOMBRE?", "#Н/Д", "Err:502", "###"].map((error) => [
      error,
      `name,x\na,#FF0000\nb,${error}`,
      /^\S*items.csv:3: .*Row 3, column "x": .* is a spreadsheet's error[^\n]*$/,
    ]),
    ["columns that differ only by case", "name,hp,HP\na,1,2", /:1: .*"hp" and "HP" have the same name/],
    ["a missing header", "sword,10\naxe,12", /:1: .*"10" cannot name a column/],
    ["a cell under no name", "name,x\na,1\nb,1,5", /:3: .*Row 3 has "5" in column C, which has no name/],
    ["a quote that is not closed", 'name,x\na,1\nb,"2\nc,3\nd,4', /:3: .*never closed/],
    ["an older encoding", Buffer.from("name,x\na,1\népée,2", "latin1"), /:3: .*not UTF-8.*CSV UTF-8/],
    ["a Markdown fence", "```csv\nname,x\na,1\nb,2\n```", /:5: .*Markdown fence/],
    ["a tab in YAML", "a:\n  x: 1\n\ty: 2", /:3: .*indented with a tab/, yaml],
    ["an empty file", "\n", /The table is empty/],
    ["a workbook", "PK", /room.yaml:4: .*export the sheet as CSV/, { file: "items.xlsx" }],
    ["a long cell", `name,x\na,${"x".repeat(4097)}`, /:2: .*more than 4096 characters/],
    ["too many rows", `name\n${"a\n".repeat(100_001)}`, /more than 100,000 rows/],
    ["too many columns", `${"a,".repeat(100_000)}b`, /more than 256 columns/],
    ["too many bytes", Buffer.alloc(16 * 1024 * 1024 + 1), /larger than/],
    ["a doubled key in YAML", "a: { x: 1 }\nb: { x: 1 }\na: { x: 2 }", /items.yaml:3: .*"a" is there twice/, yaml],
    ["a stray word in YAML", "a:\n  x: 1\n\nb:\n  x: lots", /:4: .*Row 2, column "x": "lots"/, yaml],
    ["a list in a cell", "- { name: a }\n- { name: b, x: [1] }", /:2: .*Row 2, column "x": a cell cannot hold/, yaml],
    ["rows that are not maps", "[a, b]", /Row 1 has no named cells/, yaml],
    ["deep nesting", "[".repeat(100_000), /items.yaml:1: .*cannot be read/, yaml],
    ["an unknown text column", CLEAN, /room.yaml:4: .*Did you mean "price"/, { settings: "text: [prize]" }],
    ["a misspelt setting", CLEAN, /room.yaml:4: .*Did you mean "public"/, { settings: "publik: true" }],
    ["the name of a group", CLEAN, /"players" is both a table and the group of all players/, { name: "players" }],
    ["a name that is no identifier", CLEAN, /room.yaml:4: /, { name: "my-items" }],
  ];
  for (const [what, content, message, options] of refused)
    it(`is refused for ${what}`, () =>
      assert.rejects(load(content, options), ({ message: text }) => (assert.match(text, message), true)));

  it("has a warning for a row of sums", async () => {
    const files = {
      "room.yaml": `${ROOM}tables: { items: a.csv }`,
      "hero.yaml": HERO,
      "a.csv": "name,x\na,1\nTotal,1",
    };
    assert.match((await loadGame(write(files))).warnings[0].message, /"Total", looks like a sum/);
  });

  it("is read again when its file changes, even after a mistake", async () => {
    const folder = write({ "room.yaml": `${ROOM}tables: { items: a.csv }`, "hero.yaml": HERO, "a.csv": "name,x\na,1" });
    let latest;
    const watching = await watchFiles((await loadGame(folder)).files, {
      read: (sources) => readGame(folder, sources),
      onLoad: ({ data }) => (latest = data.tables.items.columns[0].values[0]),
      onError: ({ message }) => (latest = message),
    });
    try {
      write({ "a.csv": "name,x\na,#N/A" }, folder);
      await until(() => /a.csv:2/.test(latest));
      write({ "a.csv": "name,x\na,2" }, folder);
      await until(() => latest === 2);
    } finally {
      await watching.close();
    }
  });
});
