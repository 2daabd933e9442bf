import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { jsonSchemas } from "../../dist/src/content/internal.js";
import { BANK, namesOf, search, tableGame } from "../support/explore.js";
import { write } from "../support/files.js";
import { tickstate, tickstateIn } from "../support/processes.js";

describe("tickstate explore", () => {
  it("names the rule and what was not reached, and writes the same recording on any number of threads", async () => {
    const folder = tableGame(BANK);
    const runs = [];
    for (const threads of [1, 3]) {
      const cwd = write({});
      const { code, stdout, stderr } = await tickstateIn(
        cwd,
        "explore",
        folder,
        "--steps=20000",
        `--threads=${threads}`,
      );
      assert.equal(code, 1, stderr);
      assert.match(stderr, /\d+ s: [\d,]+ steps, /);
      runs.push([stdout, readFileSync(join(cwd, "findings/always-no-minting.jsonl"), "utf8")]);
    }
    assert.deepEqual(runs[0], runs[1]);
    const [stdout, recording] = runs[0];
    assert.match(stdout, /FAIL .*explore.yaml:3: always "no minting" is broken at tick \d/);
    assert.match(stdout, /player.yaml:\d+: not reached: state "rich"/);
    assert.doesNotMatch(stdout, /--map/);
    const replayed = await tickstate("replay", join(write({ "r.jsonl": recording }), "r.jsonl"));
    assert.match(replayed.stdout, /Every hash matches/);
  });

  it("exits with 0 for a sound game, and with 1 for a goal that is missed", async () => {
    const player = BANK.player.replace(
      "when: pay.amount",
      "when: pay.amount % 1 == 0 and pay.amount > 0 and pay.amount",
    );
    const folder = tableGame({ ...BANK, player });
    const sound = await tickstateIn(folder, "explore", ".", "--steps=10000", "--threads=1");
    assert.equal(sound.code, 0, sound.output);
    assert.ok(!existsSync(join(folder, "findings")));

    write({ "explore.yaml": "players: 2\nreach:\n  a fortune: sum(players, p => p.gold) > 500\n" }, folder);
    const missed = await tickstateIn(folder, "explore", ".", "--seconds=0.2", "--threads=1");
    assert.equal(missed.code, 1);
    assert.match(missed.stdout, /explore.yaml:3: reach "a fortune" was not reached\n.*came nearest at tick.*> 500/);
  });

  it("refuses at once an --out that cannot be written", async () => {
    const { code, stderr } = await tickstateIn(tableGame(BANK), "explore", ".", "--out=room.yaml/found");
    assert.equal(code, 1);
    assert.match(stderr, /^error: .*room.yaml is not a folder/);
  });

  it("explores another map with --map, and both grants and refuses a travel", async () => {
    const folder = tableGame({
      commands: ["go"],
      room: "maps: { town: {}, cave: { match: cave.yaml } }",
      "cave.yaml": `
id: cave
triggers: [{ left: { player: 0 } }]
states: { quiet: { transitions: [{ to: deserted, on: left }] }, deserted: }`,
      player: `
triggers: [go, { travelFailed: { map: "" } }]
states:
  here: { transitions: [{ on: go, do: [{ travel: { map: town } }] }, { to: refused, on: travelFailed }] }
  refused:`,
      rules: `
players: 1
maps:
  cave:
    reach: { gone: in(match.deserted), refused: "count(players, refused) > 0" }`,
    });
    assert.deepEqual(namesOf(await search(folder, { map: "cave" })).sort(), ["reach gone", "reach refused"]);
    await assert.rejects(search(folder, { map: "cove" }), /no map "cove".*"cave"/);
    const { stdout } = await tickstateIn(folder, "explore", ".", "--steps=300", "--threads=1");
    assert.match(stdout, /^Only the map "town" was explored. Add --map for "cave".$/m);
  });
});

describe("explore.yaml", () => {
  for (const [what, rules, message] of [
    ["an unknown key", "players: 2\nalway: {}", /:2: .*Unknown key "alway".*"always"/s],
    ["a falling range", "\nplayers: 4..2", /:2: .*players is "4..2".*such as 2..4/s],
    ["too many players", "players: 2..5000", /:1: .*a room holds.*maxPlayers/s],
    ["an unknown param", "always:\n  a: true\n  b: sum(players, p => p.gild) < 5", /:3: .*"gild".*"gold"/s],
    ["a player's param with no player", "always:\n  a: gold > 0", /:2: .*"gold".*p => p\.gold/s],
    ["an unknown group", "reach:\n  a: count(playrs) > 0", /:2: .*"playrs".*"players"/s],
    ["a match that is not there", "reach:\n  a: in(match.won)", /:2: .*has no match/s],
    ["a rule with no end", "neverStuck:\n  a:\n    from: true", /:[23]: .*neverStuck.a.to is missing/s],
    ["an unknown map", "maps:\n  moon: {}", /:2: .*no map "moon"/s],
  ]) {
    it(`has a line and a remedy for ${what}`, () => assert.rejects(search(tableGame({ ...BANK, rules })), message));
  }

  it("is not passed over when it is named explore.yml", async () => {
    const folder = tableGame({ ...BANK, rules: undefined, "explore.yml": BANK.rules });
    await assert.rejects(search(folder), /explore\.yml.*Rename it to explore\.yaml/s);
  });

  it("is read by check, and has a schema", async () => {
    const { code, stdout } = await tickstate("check", tableGame({ ...BANK, rules: "always:\n  a: gold > 1" }));
    assert.equal(code, 1);
    assert.match(stdout, /explore.yaml:2: .*"gold".*1 error/s);
    const keys = Object.keys(jsonSchemas().explore.properties);
    assert.deepEqual(keys, ["players", "always", "reach", "neverStuck", "maps"]);
  });
});

describe("tickstate replay --against", () => {
  const match = (time) => `
states:
  lobby: { transitions: [{ to: play, after: ${time} }] }
  play: { transitions: [{ to: over, after: 1s }] }
  over:`;
  let folder, file;
  before(async () => {
    folder = tableGame({ player: "states: { here: }", match: match("2s"), rules: "reach: { end: in(match.over) }" });
    await tickstateIn(folder, "explore", ".", "--steps=1000", "--threads=1");
    file = join(folder, "findings/reach-end.jsonl");
  });

  it("passes rules that play the same", async () => {
    const changed = tableGame({ player: "params: { unused: 0 }\nstates: { here: }", match: match("2000ms") });
    const { code, output } = await tickstate("replay", file, "--against", changed);
    assert.equal(code, 0, output);
    assert.match(output, /Replayed 30 ticks against .*Nothing differs/);
  });

  it("names the first tick and entity that differ, with both reasons", async () => {
    const changed = tableGame({ player: "states: { here: }", match: match("1.5s") });
    const { code, output } = await tickstate("replay", file, "--against", changed);
    assert.equal(code, 1);
    assert.match(output, /at tick 15, in match/);
    assert.match(output, /As recorded: its states: .*lobby.*\n +not lobby -> play: 0.5s left/);
    assert.match(output, /its states: .*play.*\n +lobby -> play: .*1.5/);
  });
});
