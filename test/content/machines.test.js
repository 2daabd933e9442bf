import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import Ajv from "ajv";
import { loadGame, loadMachine } from "tickstate/content";
import { Population } from "tickstate/fsm";
import { parse } from "yaml";
import { ARENA, arenaWith, ROOT, write } from "../support/files.js";

const load = (text, name = "m.yaml", others = {}) => loadMachine(join(write({ [name]: text, ...others }), name));
const brief = ({ file, line, message, remedy }) => `${basename(file)}:${line} ${message} ${remedy}`;
function problemsOf(...given) {
  try {
    return load(...given).warnings.map(brief);
  } catch (error) {
    return error.problems.map(brief);
  }
}
const withTransition = (text) =>
  `id: m\nparams: { hp: 1, grounded: true }\ntriggers: [hit]\nstates:\n  idle:\n    transitions:\n      - ${text}\n  run:\n`;

describe("Checks at load", () => {
  for (const [transition, expected] of Object.entries({
    "{ to: rnu }": 'Unknown state "rnu". Did you mean "run"?',
    "{ too: run }": 'Unknown key "too". Did you mean "to"?',
    "{ to: run, when: hpp < 1 }": 'Did you mean "hp"?',
    "{ to: run, on: hti }": 'Unknown trigger "hti". Did you mean "hit"?',
    "{ to: run, when: hit }": "is a trigger, not a param. Write on: hit.",
    "{ to: run, do: [stpo] }": 'Unknown action "stpo". Did you mean "stop"?',
    "{ to: run, when: wallAhead }": "To use this sense, declare it under params.",
    "{ to: run, do: [{walk:60}] }": "Put a space after the colon.",
    "{ to: run, do: [walk] }": '"walk" needs a number.',
    "{ to: run, do: [{ strike: { damage: 1, reach: 1, efect: x } }] }": 'Did you mean "effect"?',
    "{ to: run, do: [{ set: { grounded: 1 } }] }": "is a number, not true or false.",
    "{ to: run, when: smells(1) }": 'Unknown function or guard "smells".',
    "{ to: run, when: hp + 1 }": "is a number, not true or false.",
    "{ to: run, when: hp = 1 }": "To compare, write ==.",
    "{ to: run, when: not hp > 1 }": "Compare it in brackets",
    "{ to: run, when: hp.constructor }": "is a number, not true or false",
    "{ to: run, when: constructor }": 'Unknown param or tuning value "constructor".',
    "{ to: run, after: 2 }": "The time 2 has no unit. Write 2s or 2ms.",
    "{ to: run, after: 4s..2s }": "Write the shorter first",
    "{ to: idle }": "Add reenter: true",
    "{ to: run, pop: true }": "both to and pop",
    "{ to: run, history: depp }": 'Did you mean "deep"?',
    "{ to: { run: 0 } }": "Nothing can be drawn",
    "{ to: run, when: !grounded }": "as a tag. Write not",
    "{ to: run, when: ! grounded }": "as a tag. Write not",
    "{ to: run, when: !grounded && hp > 1 }": "as a tag. Write not",
    "{ to: run, to: idle }": "duplicate",
    inherited: "has no base",
  })) {
    it(`refuse ${transition}, with its line and a remedy`, () => {
      const [first] = problemsOf(withTransition(transition));
      assert.ok(first.startsWith("m.yaml:7 ") && first.includes(expected), first);
    });
  }

  it("list every problem at once, each in the file where it is written", () => {
    const base = "id: base\nstates:\n  a: { enter: [nope] }\n  b:\n    states: { a: }\n";
    const variant =
      "extends: base.yaml\nstates:\n  a:\n    enter:\n      - inherited\n      - neither\n  c: { instant: true, transitions: [{ to: d }] }\n  d: { instant: true, transitions: [{ to: c }] }\n";
    assert.deepEqual(
      problemsOf(variant, "m.yaml", { "base.yaml": base }).map((problem) => problem.split(".").slice(0, 2).join(".")),
      [
        'm.yaml:6 Unknown action "neither"',
        "m.yaml:7 Instant states form a ring that never ends: c -> d -> c",
        'base.yaml:3 Unknown action "nope"',
        'base.yaml:5 The name "a" is used twice',
      ],
    );
  });

  it("refuse a ring of instant states through weights, unless a draw can leave it", () => {
    const ring = (other) =>
      `id: m\nstates:\n  a: { instant: true, transitions: [{ to: { a: 1, b: 1 } }] }\n  b: ${other}`;
    assert.match(problemsOf(ring("{ instant: true, transitions: [{ to: a }] }"))[0], /form a ring/);
    assert.deepEqual(problemsOf(ring("")), []);
  });

  it("refuse files that extend each other, or one that is missing", () => {
    assert.match(
      problemsOf("extends: b.yaml", "m.yaml", { "b.yaml": "extends: m.yaml" })[0],
      /^b.yaml:1 These files extend each other/,
    );
    assert.match(problemsOf("id: m\nextends: gone.yaml")[0], /^m.yaml:2 There is no file/);
  });

  it("warn of what is never reached, taken or used, and load all the same", () => {
    const text =
      "id: m\ntuning: { unused: 1 }\nstates:\n  a:\n    transitions:\n      - { to: b }\n      - { to: b, after: 1s }\n  b:\n  lost:\n";
    assert.deepEqual(
      problemsOf(text).map((problem) => problem.split(/[.:] /)[0]),
      [
        'm.yaml:2 Nothing uses "unused"',
        "m.yaml:7 This transition is never taken",
        "m.yaml:9 Nothing reaches this state",
      ],
    );
  });

  it("do not call a param unused if declaring it changes what the world does", () => {
    const problems = problemsOf("id: m\nparams: { hp: 1, distance: 0, grounded: true }\nstates: { a: }");
    assert.deepEqual(problems, ['m.yaml:2 Nothing uses "grounded". Use it or remove it.']);
    assert.match(problemsOf("id: m\ntuning: { hp: 1 }\nstates: { a: }")[0], /Nothing uses "hp"/);
  });

  it("refuse what is past a limit", () => {
    const nested = (depth) => (depth === 0 ? null : { states: { [`s${depth}`]: nested(depth - 1) } });
    const bomb = Array.from({ length: 30 }, (_, i) => `x-${i + 1}: &a${i + 1} [*a${i}, *a${i}]`).join("\n");
    for (const [text, limit] of [
      [`id: m\n#${"x".repeat(300_000)}`, /larger than 256 KiB/],
      [JSON.stringify({ id: "m", ...nested(33) }), /deeper than 32/],
      ["[".repeat(50_000) + "]".repeat(50_000), /deeper than 80/],
      ["id: m\nstates: &loop { a: { states: *loop } }", /deeper than 80/],
      [`id: m\nx-0: &a0 [1]\n${bomb}`, /More than 100000 values/],
      [`id: m\nstates:\n${Array.from({ length: 1001 }, (_, i) => `  s${i}:\n`).join("")}`, /More than 1000 states/],
      [withTransition(`{ to: run, when: "${"(".repeat(2000)}" }`), /longer than 1000/],
    ]) {
      assert.match(problemsOf(text).join("\n"), limit);
    }
    assert.deepEqual(problemsOf(JSON.stringify({ id: "m", ...nested(32) })), []);
  });
});

describe("A machine file as people save it", () => {
  const clean = readFileSync(join(ARENA, "guard.yaml"), "utf8");
  const expected = parse(clean);

  for (const [form, [text, name]] of Object.entries({
    "with CRLF and a byte-order mark": [`\uFEFF${clean.replaceAll("\n", "\r\n")}`],
    "with CR alone": [clean.replaceAll("\n", "\r")],
    "with the no-break spaces of a web page": [clean.replaceAll(" ", "\u00a0")],
    "as JSON with tabs": [JSON.stringify(expected, null, "\t"), "m.json"],
    "as JSON with comments and a schema": [
      `// note\n${JSON.stringify({ $schema: "https://x/y", ...expected }, null, 1).replace("{", "{ /* a\nb */")}`,
      "m.json",
    ],
    "with anchors and merges": [
      `x-dying: &dying { to: dead }\n${clean.replace("{ to: dead, when", "{ <<: *dying, when")}`,
    ],
    "under a YAML 1.1 directive, where on means true": [`%YAML 1.1\n---\n${clean}`],
  })) {
    it(`loads the same ${form}`, () => assert.deepEqual(load(text, name).definition, expected));
  }

  for (const [cause, text, name = "m.yaml"] of [
    [":1 This line is a Markdown fence", `\`\`\`yaml\n${clean}\`\`\`\n`],
    [":1 This line is a Markdown fence", `\`\`\`json\n${JSON.stringify(expected, null, 1)}\n\`\`\``, "m.json"],
    [":2 A merge conflict", "id: m\n<<<<<<< HEAD\nstates: { a: }\n=======\nstates: { b: }\n>>>>>>> other\n"],
    [":2 This line is indented with a tab", "- name: x\n\tmachine: m.yaml\n\tscript: []\n"],
    [":2 The file holds more than one document", "id: m\n---\nid: n\n"],
  ]) {
    it(`gets one message: ${name}${cause}`, () => {
      const problems = problemsOf(text, name);
      assert.ok(problems.length === 1 && problems[0].startsWith(name + cause), problems.join("\n"));
    });
  }

  it("says so when it is not UTF-8", () =>
    assert.match(problemsOf(Buffer.from(`\uFEFF${clean}`, "utf16le"))[0], /not UTF-8/));

  for (const [param, from, to] of [
    ["生命", "巡逻", "追击"],
    ["constructor", "__proto__", "toString"],
    ["__proto__", "hasOwnProperty", "constructor"],
  ]) {
    it(`runs and saves with the names ${param}, ${from} and ${to}`, () => {
      const base = `id: m\nparams: { ${param}: 1 }\nstates:\n  ${from}: { transitions: [{ to: ${to}, when: ${param} < 1 and in(${from}), after: 2 s }] }\n`;
      const population = new Population(
        load(`extends: base.yaml\nstates: { ${to}: }`, "m.yaml", { "base.yaml": base }),
      );
      population.set(population.spawn(), param, 0);
      population.restore(JSON.parse(JSON.stringify(population.snapshot())));
      while (population.in(0, from)) population.step();
      assert.deepEqual([population.states(0), population.tick, {}.transitions], [[to], 60, undefined]);
    });
  }
});

describe("A game folder", () => {
  const problemsIn = (files) =>
    loadGame(arenaWith(files))
      .then(
        ({ warnings }) => warnings,
        ({ problems }) => problems,
      )
      .then((problems) => problems.map(brief));

  it("such as the arena has nothing to report", async () => assert.deepEqual(await problemsIn({}), []));

  it("has its settings, machines and map checked together", async () => {
    const problems = await problemsIn({
      "room.yaml": (text) =>
        text
          .replace("tickRate: 30", "tickRate: 0")
          .replace("shape: beast", "shap: beast")
          .replace("robot.yaml", "robto.yaml"),
      "boar.yaml": (text) => text.replace("[turn]", "[trun]"),
      "map.tmj": (text) => text.replace('"type": "coward"', '"type": "cowrad"'),
    });
    const expected = [
      /^room.yaml:3 tickRate is 0/,
      /^room.yaml:\d+ Unknown key "shap". Did you mean "shape"/,
      /^room.yaml:\d+ There is no file/,
      /^boar.yaml:\d+ .*"turn"/,
      /^map.tmj:\d+ .*Did you mean "coward"/,
    ];
    assert.equal(problems.length, expected.length, problems.join("\n"));
    expected.forEach((pattern, index) => assert.match(problems[index], pattern));
  });

  it("is told of buttons, keys and kinds that do nothing", async () => {
    const problems = await problemsIn({
      "room.yaml": (text) => `${text.replace("fire: [KeyJ", "fier: [KeyD")}  ghost: { machine: boar.yaml }\n`,
      "boar.yaml": (text) => text.replaceAll("distance", "distnace"),
    });
    for (const pattern of [
      /"fier". Did you mean "fire"/,
      /shares a key with "right"/,
      /Nothing spawns "ghost"/,
      /Did you mean "distance"/,
    ])
      assert.match(problems.join("\n"), pattern);
    assert.match(
      (await problemsIn({ "room.yaml": (text) => text.replace("ControlLeft", "Ctrl") }))[0],
      /KeyboardEvent.code/,
    );
  });

  it("is told of a key left empty, and of a line break in a name, on one line", async () => {
    const npcs = (rest) => ({ "room.yaml": (text) => text.replace(/^npcs:[^]*/m, `npcs:${rest}`) });
    assert.match((await problemsIn(npcs("\n")))[0], /^room.yaml:\d+ npcs is empty\./);
    await assert.rejects(
      loadGame(arenaWith(npcs('\n  "a\\nb\\e": { machine: boar.yaml }'))),
      ({ message, problems }) => {
        assert.match(message, /npcs\.a\\nb\\u001b is /);
        return message.split("\n").length === problems.length;
      },
    );
  });

  it("is told of a number in quotes", async () => {
    const problems = await problemsIn({ "room.yaml": (text) => text.replace("tickRate: 30", 'tickRate: "30"') });
    assert.match(problems[0], /tickRate is the text "30". Remove the quotes/);
  });

  it("may bind any key that keyboards send, and none that only looks like one", async () => {
    const bind = (codes) => loadGame(arenaWith({ "room.yaml": (text) => text.replace("KeyJ", codes) }));
    assert.deepEqual((await bind("ContextMenu, NumLock, Pause, NumpadAdd, F24, IntlRo")).warnings, []);
    for (const code of ["NumpadPlus", "F0", "IntlX"])
      await assert.rejects(bind(code), new RegExp(`"${code}" is not a KeyboardEvent.code`));
  });

  it("may say edition: 2, which changes nothing, and is told how to upgrade from edition 1", async () => {
    const withEdition = (edition) => loadGame(arenaWith({ "room.yaml": (text) => `edition: ${edition}\n${text}` }));
    assert.deepEqual((await withEdition(2)).data, (await loadGame(arenaWith({}))).data);
    await assert.rejects(withEdition(1), /room.yaml:1: .*delete the line.*CHANGELOG.md/);
  });

  it("is told of senses and messages that are misspelt or of the wrong type", async () => {
    const problems = await problemsIn({
      "boar.yaml": (text) => text.replaceAll("wallAhead", "wallahead").replace("effect: bleed", "effect: bleeed"),
      "player.yaml": (text) => text.replace("  pace: 120", "  pace: 120\n  arrived: 0"),
    });
    for (const pattern of [
      /Did you mean "wallAhead"/,
      /trigger "bleeed". Did you mean "bleed"/,
      /sets "arrived" to a boolean/,
    ])
      assert.match(problems.join("\n"), pattern);
  });
});

describe("The JSON Schemas", () => {
  const validator = (name) =>
    new Ajv({ strict: false }).compile(JSON.parse(readFileSync(join(ROOT, `dist/schemas/${name}.json`), "utf8")));

  it("accept every file of the arena, and refuse what the checks refuse", () => {
    const [machine, room] = [validator("machine"), validator("room")];
    for (const name of readdirSync(ARENA).filter((file) => /(?<!\.test)\.yaml$/.test(file))) {
      const validate = { "room.yaml": room, "explore.yaml": validator("explore") }[name] ?? machine;
      assert.ok(
        validate(parse(readFileSync(join(ARENA, name), "utf8"))),
        `${name}: ${JSON.stringify(validate.errors)}`,
      );
    }
    for (const transition of ["{ too: run }", "{ to: run, after: 2 }", "{ do: [{ strike: { damage: 1 } }] }"])
      assert.ok(!machine(parse(withTransition(transition))), transition);
    assert.ok(!room({ map: "m.tmj", player: { machine: "p.yaml" }, tickrate: 30 }));
  });
});
