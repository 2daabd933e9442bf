import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Metadata } from "@colyseus/schema";
import * as protocol from "../../dist/src/protocol/schemas.js";
import { ARENA, arenaWith, fixture, ROOT, write } from "../support/files.js";
import { run, serve, stopAll, tickstate } from "../support/processes.js";

describe("tickstate test", () => {
  it("passes all the worked examples", async () => {
    const { code, stdout } = await tickstate("test", fixture("machine-cases.test.yaml"));
    assert.deepEqual([code, stdout.split("\n").at(-2)], [0, "18 passed, 0 failed"]);
  });

  it("shows the line, what was expected and the transitions that led there", async () => {
    const script = "  script:\n    - { set: { distance: 50 }, step: 1 }\n    - { expect: [attack] }\n";
    const folder = write({ "g.test.yaml": `- name: wrong\n  machine: ${join(ARENA, "guard.yaml")}\n${script}` });
    const { code, stdout } = await tickstate("test", folder);
    assert.equal(code, 1);
    assert.match(
      stdout,
      /g.test.yaml:5: expected states \["attack"\], but got \["chase"\]\n +tick 1: idle -> chase: distance \(50\) < sight \(200\)/,
    );
  });

  it("fails on a misspelt key, a wrong trail or param, and a fault or the lack of one", async () => {
    const machine =
      "{ id: m, params: { n: 0 }, states: { a: { transitions: [{ to: b }] }, b: { update: [{ set: { n: n / n } }] } } }";
    for (const [line, message] of [
      ["{ expcet: [a] }", /Did you mean "expect"/],
      ["{ set: { n: 1 }, step: 1, trail: [+b] }", /expected trail/],
      ["{ params: { n: 1 } }", /expected "n" to be 1, but got 0/],
      ["{ in: [a, b] }", /expected to be in "b", but got \["a"\]/],
      ["{ in: c }", /no state "c"/],
      ["{ step: 1 }", /is frozen/],
      ["{ faulted: true }", /expected faulted/],
    ]) {
      const { code, output } = await tickstate(
        "test",
        write({ "m.test.yaml": `- { name: x, machine: ${machine}, script: [${line}] }` }),
      );
      assert.match(output, message);
      assert.equal(code, 1);
    }
  });

  it("lets a case answer for the game's guards, give their owner a team, and check one region", async () => {
    const folder = write({
      "code.mjs": `export const guards = {
        atBase: (self) => self.owner.x > 800,
        isBlue: (self) => self.owner.team === "blue",
      };`,
      "runner.yaml": `
        id: runner
        regions:
          legs: { states: { out: { transitions: [{ to: home, when: atBase }] }, home: } }
          shirt: { states: { plain: { transitions: [{ to: dyed, when: isBlue and team(blue) }] }, dyed: } }`,
      "runner.test.yaml": `
        - name: answered
          machine: runner.yaml
          script:
            - { step: 1, in: [legs, out] }
            - { set: { atBase: true }, reload: true, step: 1, in: home }
        - name: the next case asks the code again
          machine: runner.yaml
          script: [{ set: { team(blue): true }, reload: true, step: 1, expect: [out, dyed] }]
        - name: a number
          machine: runner.yaml
          script: [{ set: { atBase: 3 } }]`,
    });
    const { stdout } = await tickstate("test", folder, "--module", join(folder, "code.mjs"));
    assert.match(stdout, /^ok +answered\nok +the next.*\nFAIL a number\n.*The guard "atBase" is true or false, not 3/);
  });
});

describe("tickstate check", () => {
  it("says what a colour is made of", async () => {
    const folder = arenaWith({ "room.yaml": (text) => text.replace(/"#\w{6}"/, '"#44f"') });
    assert.match((await tickstate("check", folder)).output, /color is "#44f": expected # and six hex digits/);
  });

  it("exits 0 with warnings and 1 with errors, over files and folders", async () => {
    const folder = write({
      "fine.yaml": "id: m\nstates: { a: , b: }",
      "sub/bad.json": '{ "id": "m",\n "stats": {} }',
      "package.json": "{}",
    });
    const [fine, all] = [await tickstate("check", join(folder, "fine.yaml")), await tickstate("check", folder)];
    assert.deepEqual([fine.code, all.code], [0, 1]);
    assert.match(
      all.stdout,
      /fine.yaml:2: warning.*\n.*bad.json:2: error: Unknown key "stats". Did you mean "states"\?\nChecked 2 files: 1 error, 1 warning.\n$/,
    );
  });

  it("says of one file what it says of that file within its game, and nothing of the others", async () => {
    const folder = arenaWith({
      "room.yaml": (text) => text.replace("boar.yaml", "a/b/c/boar.yaml").replace("map.tmj", "maps/map.json"),
      "a/b/c/boar.yaml": readFileSync(join(ARENA, "boar.yaml"), "utf8").replace("effect: bleed", "effect: bleeed"),
      "player.yaml": (text) => text.replace("  pace: 120", "  pace: 120\n  arrived: 0"),
      "maps/map.json": readFileSync(join(ARENA, "map.tmj"), "utf8").replace('"type": "coward"', '"type": "cowrad"'),
    });
    const about = (file, { stdout }) => stdout.split("\n").filter((line) => line.startsWith(join(folder, file)));
    const whole = await tickstate("check", folder);
    for (const [file, code] of Object.entries({ "a/b/c/boar.yaml": 0, "player.yaml": 1, "maps/map.json": 0 })) {
      const alone = await tickstate("check", join(folder, file));
      assert.notDeepEqual(about(file, whole), []);
      assert.deepEqual([alone.code, about("", alone)], [code, about(file, whole)]);
    }
  });

  it("reports a broken tileset for the game, for its map and for itself", async () => {
    const folder = arenaWith({
      "map.tmj": (text) => JSON.stringify({ ...JSON.parse(text), tilesets: [{ firstgid: 1, source: "tiles.tsj" }] }),
      "tiles.tsj": "{ ,",
    });
    for (const file of ["", "map.tmj", "tiles.tsj"])
      assert.match((await tickstate("check", join(folder, file))).stdout, /tiles.tsj:1: error/);
  });

  it("knows each kind of file outside a game, and its limits", async () => {
    const map = { width: 1, height: 1, tilewidth: 32, tileheight: 32, orientation: "isometric", layers: [] };
    const folder = write({
      "large.json": JSON.stringify(map) + " ".repeat(300_000),
      "tiles.tsx": "<tileset/>",
      "one.test.yaml": "name: x",
      "deep.yaml": `id: m\nstates: ${"{ a: { states: ".repeat(450)}{}${" } }".repeat(450)}`,
    });
    const { code, stdout } = await tickstate("check", ...readdirSync(folder).map((name) => join(folder, name)));
    for (const pattern of [
      /large.json.*isometric/,
      /tiles.tsx.*checked with its map/,
      /one.test.yaml.*not a list of test cases/,
      /deep.yaml:2.*deeper than 80/,
    ])
      assert.match(stdout, pattern);
    assert.equal(code, 1);
  });
});

describe("The name of a game's folder", () => {
  afterEach(stopAll);

  it("is refused by init, and warned of by check, if it cannot name a room", async () => {
    const parent = write({});
    const { code, stderr } = await tickstate("init", join(parent, "My Game"));
    assert.deepEqual([code, readdirSync(parent)], [1, []]);
    assert.match(stderr, /"My Game" cannot name a room/);
    assert.match((await tickstate("check", arenaWith({}, "My Game"))).stdout, /warning: "My Game" cannot name a room/);
  });

  it("does not change which game the page opens", async () => {
    const server = await serve([ARENA, arenaWith({}, "2048")]);
    assert.deepEqual(await (await fetch(`${server.url}/games`)).json(), ["arena", "2048"]);
  });
});

describe("tickstate diagram", () => {
  it("draws nesting, regions, initial states and priorities", async () => {
    const { stdout } = await tickstate("diagram", join(ARENA, "player.yaml"));
    const id = (name) => new RegExp(`state "${name}" as (\\w+)`).exec(stdout)[1];
    assert.ok(stdout.startsWith("stateDiagram-v2\n") && stdout.match(/^ +--$/gm).length === 3);
    for (const line of [
      `[*] --> ${id("idle")}`,
      `${id("ground")}any --> ${id("jump")} : on jump`,
      `${id("charging")} --> ${id("skill1")} : after skill1Hold, not charge`,
    ]) {
      assert.ok(stdout.includes(`${line}\n`), line);
    }
  });

  it("keeps names as text", async () => {
    const { stdout } = await tickstate(
      "diagram",
      join(write({ "m.yaml": "id: m\nstates: { 'a\" <b>%%{x}; -->': }" }), "m.yaml"),
    );
    assert.ok(stdout.includes('state "a#34; #60;b#62;#37;#37;#123;x#125;#59; -#45;#62;" as s1'), stdout);
  });
});

describe("tickstate init", () => {
  it("writes a game that checks clean and passes its test, and never overwrites", async () => {
    const folder = join(write({}), "dungeon");
    assert.equal((await tickstate("init", folder)).code, 0);
    assert.match((await tickstate("check", folder)).stdout, /^Checked 5 files: 0 errors, 0 warnings/);
    assert.match((await tickstate("test", folder)).stdout, /2 passed, 0 failed/);
    const [, schema] = /\$schema=(.*)/.exec(readFileSync(join(folder, "slime.yaml"), "utf8"));
    assert.equal(JSON.parse(readFileSync(join(folder, schema), "utf8")).title, "Tickstate machine");

    const mine = write({ "map.tmj": "mine" });
    const { code, stderr } = await tickstate("init", mine);
    assert.deepEqual([code, readdirSync(mine), readFileSync(join(mine, "map.tmj"), "utf8")], [1, ["map.tmj"], "mine"]);
    assert.match(stderr, /already exist/);
  });

  it("writes the Phaser project, with a tarball of Tickstate that needs no build", async () => {
    const folder = join(write({}), "My Quest");
    assert.match((await tickstate("init", folder, "--template", "phaser")).stdout, /cd '.*My Quest'\n +npm install/);
    assert.match((await tickstate("check", join(folder, "game"))).stdout, / 0 errors, 0 warnings/);
    assert.match(readFileSync(join(folder, ".gitignore"), "utf8"), /^\.tickstate$/m);
    const { name, dependencies } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const tarball = join(folder, dependencies.tickstate.replace("file:", ""));
    const packed = JSON.parse((await run("tar", ["-xzOf", tarball, "package/package.json"])).stdout);
    assert.deepEqual([name, packed.name, packed.scripts], ["my-quest", "tickstate", undefined]);
    assert.match((await run("tar", ["-tzf", tarball])).stdout, /^package\/dist\/page\/index.html$/m);
  });
});

describe("schema-codegen --csharp", () => {
  it("gives a class for each wire schema, with every field at its index and of its type", async () => {
    const output = write({});
    await run(join(ROOT, "node_modules/.bin/schema-codegen"), [
      join(ROOT, "src/protocol/schemas.ts"),
      "--csharp",
      "--output",
      output,
    ]);
    const schemas = Object.entries(protocol).filter(([, value]) => value[Symbol.metadata]);
    assert.equal(schemas.length, 11);
    for (const [name, schema] of schemas) {
      const generated = [
        ...readFileSync(join(output, `${name}.cs`), "utf8").matchAll(/Type\((\d+), "(\w+)".*\s+public \S+ @?(\w+)/g),
      ];
      const fields = Object.entries(Metadata.getFields(schema)).map(([field, type], index) => [
        String(index),
        typeof type === "string" ? type : typeof type === "function" ? "ref" : Object.keys(type)[0],
        field,
      ]);
      assert.deepEqual(
        generated.map((match) => match.slice(1)),
        fields,
      );
    }
  });
});
