import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import Ajv from "ajv";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import { parse } from "yaml";
import { shippedGames } from "../../dist/src/cli/paths.js";
import { jsonSchemas } from "../../dist/src/content/internal.js";
import { ROOT, write } from "../support/files.js";
import { layer, objects } from "../support/editors/maps.js";
import { serveHere, stopAll, tickstate } from "../support/processes.js";

const point = (id, type, name, x) => ({ id, type, name, x, y: 96, point: true });
const GAME = {
  "room.yaml": `# A small quest.
map: map.tmj
match: match.yaml
teams: [red, blue]
commands: [ready, buy]
players:
  knight: { machine: hero.yaml }
  mage: { machine: hero.yaml, team: blue }
npcs:
  door: { machine: door.yaml }
  bat: { machine: bat.yaml, gravity: 0, team: red }
`,
  "map.tmj": JSON.stringify({
    ...{ width: 4, height: 4, tilewidth: 32, tileheight: 32 },
    layers: [
      layer("ground", ["....", "....", "....", "1111"]),
      objects("things", [
        point(1, "red", "", 16),
        point(2, "blue", "", 48),
        point(3, "door", "gate", 80),
        point(4, "marker", "nest", 112),
      ]),
    ],
  }),
  "hero.yaml": `id: hero
params: { gold: 0, immune: false }
triggers: [{ buy: { item: 0 } }, { hit: { damage: 0 } }]
states:
  alive:
    transitions:
      - { on: buy, when: team(red) and match.round > 0, do: [{ set: { gold: buy.item + match.price } }] }
      - { on: hit, do: [{ teleport: nest }, { team: blue }] }
`,
  "door.yaml": `id: door
params: { solid: false }
triggers: [{ open: { wide: false } }]
states: { shut: { transitions: [{ on: open, do: [despawn] }] } }
`,
  "bat.yaml": "id: bat\nparams: { hp: 1, spawned: 0 }\nstates: { fly: { enter: [{ chase: spawned }] } }\n",
  "match.yaml": `id: match
params: { round: 0, price: 3 }
sync: { round: room, price: room }
triggers: [{ ready: { player: 0 } }]
states:
  lobby: { transitions: [{ to: play, on: ready, when: "count(players, alive) > 0" }] }
  play:
    enter:
      - { set: { round: round + 1 } }
      - { spawn: { kind: bat, at: nest, params: { hp: round } } }
      - { send: { to: gate, trigger: open, with: { wide: round > 1 } } }
      - lock
`,
};

const game = (files = {}) => write(files, write(GAME, join(write({}), "quest")));
const problemsOf = (folder) =>
  loadGame(folder).then(
    ({ warnings }) => warnings,
    (error) => error.problems ?? Promise.reject(error),
  );
const report = async (folder) =>
  (await problemsOf(folder)).map(({ file, line, message, remedy }) => `${basename(file)}:${line} ${message} ${remedy}`);
const withCode = (files) => game({ "room.yaml": (text) => `${text}module: server.ts\nshared: moves.ts\n`, ...files });
const CODE = {
  "server.ts": "export const actions = { pay() {} }, onJoin = () => ({}), guards = { rich: () => true };",
  "moves.ts": 'import { far } from "./far.js";\nexport default { actions: { dash: (): number => far } };',
  "far.ts": "export const far = 7;",
};

describe("A whole game's folder", () => {
  afterEach(stopAll);

  it("loads with nothing to report, and plays", async () => {
    const rules = await loadGame(game());
    assert.deepEqual(rules.warnings, []);
    assert.deepEqual(
      rules.data.kinds.map(({ name, role }) => `${role} ${name}`),
      ["player knight", "player mage", "npc door", "npc bat", "match match"],
    );
    const world = new World(rules, { seed: 1 });
    world.join("ada", { kind: "mage" });
    assert.deepEqual([world.entity("ada").team, world.entity("ada").x], ["blue", 48]);
    world.fire("ada", "ready");
    for (let tick = 0; tick < 3; tick++) world.step([]);
    assert.deepEqual([world.entity("bat-0").x, world.entity("door-0")], [112, undefined]);
  });

  for (const [file, right, wrong, expected] of [
    ["room.yaml", "team: red", "team: rde", /^room.yaml:11 Unknown team "rde". Did you mean "red"/],
    ["room.yaml", "[ready,", "[redy,", /^room.yaml:5 Neither .* "redy". Did you mean "ready"/],
    ["room.yaml", "[ready,", "[hit, ready,", /^room.yaml:5 The world fires "hit"/],
    ["room.yaml", "  bat:", "  heroes: { machine: bat.yaml }\n  bat:", /"heroes" is both a kind of NPC and a team/],
    ["room.yaml", "blue]", "blue, green]", /^room.yaml:2 Players on "green" have nowhere to start/],
    ["room.yaml", "npcs:", "player: { machine: hero.yaml }\nnpcs:", /^room.yaml:9 There are both/],
    ["room.yaml", "npcs:", "world: none\nnpcs:", /^room.yaml:2 With world: none there is no map/],
    ["hero.yaml", "team(red)", "team(rad)", /^hero.yaml:7 Unknown team "rad"/],
    ["hero.yaml", "team(red)", "count(bat) > 0", /^hero.yaml:7 Only the match can count/],
    ["hero.yaml", "team: blue", "team: blu", /^hero.yaml:8 Unknown team "blu"/],
    ["hero.yaml", "{ team: blue }", "reset", /^hero.yaml:8 Only the match can reset/],
    ["hero.yaml", "{ team: blue }", "despawn", /^hero.yaml:8 Only an NPC/],
    ["hero.yaml", "{ team: blue }", "{ velocity: { angle: 9 } }", /^hero.yaml:8 velocity takes/],
    ["hero.yaml", ": nest", ": nets", /^hero.yaml:8 "nets" is no object .* Did you mean "nest"/],
    ["hero.yaml", "gold: 0", "gold: 0, nest: 0", /^hero.yaml:8 "nest" is both a param and an object of the map/],
    ["hero.yaml", "damage: 0", "dammage: 0", /^hero.yaml:3 .* no field "dammage". Did you mean "damage"/],
    ["hero.yaml", "damage: 0", "damage: false", /^hero.yaml:3 The world sets hit.damage to a number/],
    ["bat.yaml", "states:", "sync: { hp: room }\nstates:", /^bat.yaml:3 The NPC "bat" cannot sync "hp"/],
    ["match.yaml", "round: room, ", "", /^hero.yaml:7 A predicted machine reads match.round/],
    ["match.yaml", "player: 0", "player: false", /^match.yaml:4 The server sets ready.player/],
    ["match.yaml", "(players", "(player", /^match.yaml:6 Unknown group "player". Did you mean "players"/],
    ["match.yaml", "alive)", "fly)", /^match.yaml:6 Nothing in "players" has the state "fly"/],
    ["match.yaml", "at: nest, ", "", /^match.yaml:10 The match has no body to spawn beside/],
    ["match.yaml", "kind: bat", "kind: mage", /^match.yaml:10 Unknown kind of NPC "mage"/],
    ["match.yaml", "hp: round", "ph: round", /^match.yaml:10 "bat" has no param "ph". Did you mean "hp"/],
    ["match.yaml", "to: gate", "to: gat", /^match.yaml:11 "gat" is no group/],
    ["match.yaml", "to: gate", "to: nest", /^match.yaml:11 The map's "nest" is no NPC/],
    ["match.yaml", "to: gate", "to: players", /^match.yaml:11 Nothing that "players" reaches has the trigger "open"/],
    ["match.yaml", "wide:", "wid:", /^match.yaml:11 "open" has no field "wid"/],
    ["match.yaml", "round > 1", "round + 1", /^match.yaml:11 "wide" is a boolean, but "round \+ 1" is a number/],
    ["match.yaml", "- lock", "- stop", /^match.yaml:12 The match has no body, so it cannot stop/],
  ]) {
    it(`is refused with ${JSON.stringify(wrong)} for ${JSON.stringify(right)} in ${file}`, async () => {
      const folder = game({ [file]: (text) => text.replace(right, wrong) });
      await assert.rejects(loadGame(folder));
      const found = (await report(folder)).filter((line) => !line.includes("Nothing spawns"));
      assert.equal(found.length, 1, found.join("\n"));
      assert.match(found[0], expected);
    });
  }

  it("takes a label for anything that the page names", async () => {
    const labels = `{ lobby: "Round {round:digits}", gold: "", ready: Go, item: Ware, mage: Witch, bat: Moth, red: Us }`;
    assert.deepEqual(await report(game({ "room.yaml": (text) => `${text}labels: ${labels}` })), []);
  });

  for (const [label, expected] of [
    ["loby: Wait", /"loby" is no state, .* Did you mean "lobby"/],
    ['lobby: "{rond}"', /No machine with "lobby" syncs "rond". Did you mean "round"/],
    ['alive: "{gold}"', /No machine with "alive" syncs "gold". List it under sync/],
    ['lobby: "{round:clok}"', /Unknown style "clok" .* Did you mean "clock"/],
    ['mage: "{round}"', /only in the label of a state or a param/],
  ]) {
    it(`loads with a warning of the label ${label}`, async () => {
      const { warnings } = await loadGame(game({ "room.yaml": (text) => `${text}labels:\n  ${label}` }));
      assert.deepEqual(
        warnings.map(({ line }) => line),
        [13],
      );
      assert.match(`${warnings[0].message} ${warnings[0].remedy}`, expected);
    });
  }

  it("may have an action of its own with the name of a built-in one", async () => {
    const folder = game({
      "room.yaml": `map: map.tmj\nteams: [red]\nplayer: { machine: a.yaml, gravity: 1 }\nmodule: a.mjs\nspawns: [{ kind: player, x: 16, y: 96 }]`,
      "a.yaml": `id: hero\ntriggers: [{ hit: { damage: 0 } }]\nstates:\n  a: { transitions: [{ on: hit, when: team(red), do: [setHome, spawn] }] }`,
      "a.mjs": "export const actions = { spawn() {} };",
    });
    // The built-in spawn would need a kind.
    assert.deepEqual(
      (await report(folder)).filter((line) => !line.startsWith("map.tmj")),
      [],
    );
  });

  it("needs no map with world: none, where a player may read any param of the match", async () => {
    const room = `world: none\nmatch: m.yaml\nplayer: { machine: p.yaml }\nnpcs: { pot: { machine: p.yaml } }\nspawns: [{ kind: pot, name: bank }]`;
    const { data, warnings } = await loadGame(
      write({
        "room.yaml": room,
        "m.yaml": "id: m\nparams: { limit: 2 }\nstates: { a: null }",
        "p.yaml": "id: p\nstates: { a: { transitions: [{ to: b, when: match.limit > 1 }] }, b: null }",
      }),
    );
    assert.deepEqual([warnings, data.places], [[], [{ name: "bank", x: 0, y: 0 }]]);
    const fits = new Ajv({ strict: false }).compile(jsonSchemas().room);
    const rooms = [room, GAME["room.yaml"], room.replace("world: none", "")];
    assert.deepEqual(
      rooms.map((text) => fits(parse(text))),
      [true, true, false],
    );
  });

  it("has tests that know its match, and give inputs", async () => {
    const folder = game({
      "hero.test.yaml": `- name: buys
  machine: hero.yaml
  script:
    - { set: { team(red): true, match.price: 2 }, tune: { match.round: 1 } }
    - { fire: { buy: { item: 5 } }, step: 1, params: { gold: 7 } }
- name: starts
  machine: match.yaml
  script: [{ set: { "count(players,alive)": 1 }, fire: ready, step: 1, expect: play }]`,
    });
    assert.match((await tickstate("test", join(folder, "hero.test.yaml"))).output, /2 passed, 0 failed/);
  });

  it("gets one error from check when its match is missing", async () => {
    const { output } = await tickstate("check", game({ "room.yaml": (text) => text.replace("match.yaml", "no.yaml") }));
    assert.match(output, /^[^\n]*room.yaml:3: error: There is no file[^\n]*\nChecked .* 1 error/);
  });

  it("serves its classes and its shared code", async () => {
    const { url } = await serveHere([withCode(CODE)]);
    const get = (path) => fetch(new URL(`/games/${path}`, url));
    assert.deepEqual(await (await get("quest.json")).json(), {
      name: "quest",
      kinds: ["knight", "mage"],
      world: "side",
      match: true,
      isFull: false,
    });
    const source = await (await get("quest/shared.js?revision=1")).text();
    const { actions } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
    assert.deepEqual([Object.keys(actions), actions.dash(), source.includes("quest")], [["dash"], 7, false]);
    assert.equal((await get("other.json")).status, 404);
  });

  it("can be started from each shipped game", async () => {
    for (const template of shippedGames()) {
      const folder = join(write({}), "mine");
      await tickstate("init", folder, "--template", template);
      assert.deepEqual(readdirSync(folder).sort(), [".schemas", ...readdirSync(join(ROOT, "rooms", template))].sort());
      assert.doesNotMatch(readFileSync(join(folder, "room.yaml"), "utf8"), /dist\/schemas/);
      assert.deepEqual(await report(folder), []);
    }
  });
});

describe("A game's code", () => {
  it("is the same objects until one of its files changes", async () => {
    const folder = withCode(CODE);
    const [first, second] = [await loadGame(folder), await loadGame(folder)];
    assert.deepEqual([Object.keys(first.code.actions), typeof first.onJoin], [["pay", "dash"], "function"]);
    assert.equal(first.code.actions, second.code.actions);
    assert.ok(second.files.includes(join(folder, "far.ts")));
    const third = await loadGame(write({ "far.ts": "export const far = 8;" }, folder));
    assert.deepEqual([third.code.actions.dash(), third.onJoin], [8, first.onJoin]);
    assert.notEqual(third.shared.source, first.shared.source);
  });

  it("in JavaScript shares its variables with the program, until it is changed", async () => {
    const folder = game({
      "room.yaml": (text) => `${text}module: code.mjs\n`,
      "code.mjs": 'export { actions } from "./actions.mjs";',
      "actions.mjs": "export const actions = { pay: () => 1 };",
    });
    const own = await import(pathToFileURL(join(folder, "actions.mjs")));
    assert.equal((await loadGame(folder)).code.actions, own.actions);
    write({ "actions.mjs": (text) => text.replace("1", "2") }, folder);
    assert.equal((await loadGame(folder)).code.actions.pay(), 2);
  });

  for (const [files, expected] of [
    [{ "far.ts": '\nexport { sep as far } from "node:path";' }, /^far.ts:2 Shared code runs in browsers/],
    [{ "moves.ts": "export const actions = { pay() {} };" }, /^room.yaml:13 Both module and shared have "pay"/],
    [{ "moves.ts": "export const tasks = {};" }, /^room.yaml:13 .* exports tasks, which no client runs/],
  ]) {
    it(`is refused with ${JSON.stringify(files)}`, async () => {
      assert.match((await report(withCode({ ...CODE, ...files }))).join("\n"), expected);
    });
  }

  it("lets a player with a server's guard read what is not synced", async () => {
    const folder = withCode({
      ...CODE,
      "match.yaml": (text) => text.replace("round: room, ", ""),
      "hero.yaml": (text) => text.replace("team(red)", "rich"),
    });
    assert.deepEqual(await report(folder), []);
  });
});
