import assert from "node:assert/strict";
import { BANK, commandsOf, namesOf, search, tableGame } from "../support/explore.js";
import { write } from "../support/files.js";

const CODE = Array.from({ length: 24 }, (_, i) => 1000 + ((i * 7919) % 8999));
const lock = () =>
  tableGame({
    commands: ["dial"],
    player: "states: { here: }",
    match: `
params: { step: 0 }
tuning: { code: { list: number, initial: [${CODE}] } }
triggers: [{ dial: { number: 0 } }]
states:
  shut:
    transitions:
      - { to: open, when: step == size(code) }
      - { on: dial, when: "dial.number == code[step]", do: [{ set: { step: step + 1 } }] }
      - { on: dial, do: [{ set: { step: 0 } }] }
  open:
`,
    rules: "players: 1\nreach: { it opens: in(match.open) }",
  });

/** A winding corridor from above, with the start and the chest at one end, and the key at the other. */
function longLevel() {
  const [width, height] = [60, 13];
  const isWall = (x, y) => x === 0 || x === width - 1 || (y % 4 === 0 && !(y === 4 && x > 55) && !(y === 8 && x < 4));
  const data = Array.from({ length: width * height }, (_, i) => Number(isWall(i % width, Math.floor(i / width))));
  const at = (type, x, y, id) => ({ id, type, name: "", point: true, x: x * 32, y: y * 32 });
  const objects = [at("player", 4, 3, 1), at("chest", 2, 3, 2), at("key", 57, 11, 3)];
  const layers = [
    { type: "tilelayer", name: "walls", width, height, data },
    { type: "objectgroup", name: "things", objects },
  ];
  return write({
    "map.tmj": JSON.stringify({ orientation: "orthogonal", width, height, tilewidth: 32, tileheight: 32, layers }),
    "room.yaml": `
world: top
map: map.tmj
solid: [walls]
player: { machine: player.yaml, width: 24, height: 24 }
npcs:
  key: { machine: key.yaml, team: neutral, width: 64, height: 64 }
  chest: { machine: chest.yaml, team: neutral, width: 64, height: 64 }
`,
    "player.yaml": `
id: player
params: { hasKey: false }
triggers: [found]
states:
  walking:
    physics: [{ move: 200 }]
    transitions: [{ on: found, do: [{ set: { hasKey: true } }] }]
`,
    "key.yaml": `
id: key
triggers: [{ touch: { other: 0 } }]
states: { lying: { transitions: [{ on: touch, do: [{ send: { to: touch.other, trigger: found } }, despawn] }] } }
`,
    "chest.yaml": `
id: chest
triggers: [{ touch: { other: 0 } }]
states: { shut: { transitions: [{ to: open, on: touch, when: touch.other.hasKey }] }, open: }
`,
    "explore.yaml": 'players: 1\nreach: { the chest opens: "count(chest, open) == 1" }',
  });
}

const turns = (whenLeft) =>
  tableGame({
    commands: ["pass"],
    player: "states: { here: }",
    match: `
params: { turn: 0 }
triggers: [{ pass: { player: 0 } }, { left: { player: 0 } }]
states:
  lobby:
    transitions: [{ to: play, after: 1s, when: count(players) > 0, do: [{ set: { turn: "draw(players)" } }] }]
  play:
    transitions: [{ to: lobby, on: pass, when: pass.player == turn }, ${whenLeft}]
`,
    rules: "players: 1..3\nneverStuck:\n  a round ends: { from: in(match.play), to: in(match.lobby), steps: 10000 }",
  });

describe("Exploring", () => {
  it("opens a lock of 24 numbers, which random play does not", async () => {
    const result = await search(lock(), { steps: 400_000, until: "reach" });
    assert.deepEqual(namesOf(result), ["reach it opens"]);
    assert.deepEqual(
      commandsOf(result.findings[0], "fire")
        .map(({ fields }) => fields.number)
        .slice(-CODE.length),
      CODE,
    );
    const random = await search(lock(), { steps: result.steps, isGuided: false });
    assert.deepEqual(namesOf(random), []);
    assert.match(random.missedGoals[0].message, /nearest at tick \d+.*in\(match.open\).*is in "shut"/);
  });

  it("fetches a key from the far end of a level, with no match", async () => {
    const result = await search(longLevel(), { steps: 1_000_000, until: "reach", shrinks: false });
    assert.deepEqual(namesOf(result), ["reach the chest opens"]);
    assert.ok(result.findings[0].tick > 1500);
  });

  it("finds a negative amount, and shrinks the way to it", async () => {
    const [finding] = (await search(tableGame(BANK), { until: "always" })).findings;
    assert.match(finding.message, /sum\(players.* <= 200/);
    const fired = commandsOf(finding, "fire");
    assert.equal(fired.length, 1);
    assert.ok(fired[0].fields.amount < 0 && finding.tick <= 3, JSON.stringify(finding));
  });

  it("takes a field's text from a table", async () => {
    const folder = tableGame({
      commands: ["buy"],
      room: "tables: { items: items.csv }",
      "items.csv": "id,price\nrope,3\nlamp,4\nzither,-1\n",
      player: `
params: { gold: 10 }
triggers: [{ buy: { item: "" } }]
states:
  shopping:
    transitions: [{ on: buy, when: "gold >= items[buy.item].price", do: [{ set: { gold: "gold - items[buy.item].price" } }] }]
`,
      rules: "players: 1\nalways: { buying costs: 'sum(players, p => p.gold) <= 10' }",
    });
    const [finding] = (await search(folder, { until: "always" })).findings;
    assert.deepEqual(commandsOf(finding, "fire")[0].fields, { item: "zither" });
  });

  it("finds a turn that waits for one who has left, and says that it is no proof", async () => {
    const [finding] = (await search(turns(""), { steps: 200_000, until: "neverStuck" })).findings;
    assert.match(finding.message, /^10,000 more steps of search found no way on. That is no proof/);
    assert.equal(commandsOf(finding, "leave").length, 1);

    const sound = await search(turns('{ to: lobby, when: "not has(players, turn)" }'), { steps: 40_000 });
    assert.deepEqual(namesOf(sound), []);
    assert.ok(sound.escapes[0].count > 5);
  });

  it("tries a task's success and failure without running it, and drops players", async () => {
    const folder = tableGame({
      room: "module: code.js",
      "code.js": "export const tasks = { load() { process.exit(3); } };",
      player: `
triggers: [done, failed]
states:
  loading:
    invoke: { task: load, done: done, error: failed }
    transitions: [{ to: loaded, on: done }, { to: lost, on: failed }]
  loaded:
    transitions: [{ to: away, when: not connected() }]
  lost:
  away:
`,
    });
    const result = await search(folder);
    assert.deepEqual([result.coverage.missed, namesOf(result)], [[], []]);
  });

  it("with no file, finds a fault, a limit and a restored world that differs", async () => {
    const folder = tableGame({
      commands: ["note", "boom"],
      room: "module: code.js",
      "code.js": `
        let calls = 0;
        export const actions = { explode() { throw new Error("bang"); }, count(self) { self.set("calls", ++calls); } };`,
      player: `
params: { notes: { list: number, max: 2 }, calls: 0 }
triggers: [note, { boom: { code: 0 } }]
states:
  here:
    update: [count]
    transitions: [{ on: note, do: [{ add: { notes: calls } }] }, { on: boom, when: boom.code == 4711, do: [explode] }]
`,
    });
    const { findings } = await search(folder, { steps: 40_000, shrinks: false });
    const messageOf = (wanted) => findings.find(({ kind }) => kind === wanted)?.message;
    assert.match(messageOf("fault"), /player\d froze.*bang/);
    assert.match(messageOf("limit"), /"notes" cannot have more than 2 elements/);
    assert.match(messageOf("restore"), /goes on differently, for "player\d"/);
  });

  it("finds a body in a wall", async () => {
    const folder = write({ "room.yaml": (text) => text.replace("24, height: 24", "24, height: 200") }, longLevel());
    const { findings } = await search(folder, { steps: 1000, shrinks: false });
    assert.match(findings.find(({ kind }) => kind === "wall").message, /player1 is in a wall, at \d+, \d+/);
  });

  it("keeps saved worlds within their memory, and goes on without them", async () => {
    const sizes = [];
    const onProgress = ({ snapshotBytes }) => void sizes.push(snapshotBytes);
    const result = await search(lock(), { maxBytes: 5000, onProgress, steps: 30_000 });
    assert.ok(Math.max(...sizes) <= 5000 && Math.max(...sizes) > 0 && result.facts > 10);
  });

  it("takes moves from the game's bot, and leaves out one that needs a server", async () => {
    const game = (bot) =>
      tableGame({
        commands: ["say"],
        "bot.js": bot,
        player: `
triggers: [{ say: { word: "" } }]
states: { out: { transitions: [{ to: inside, on: say, when: size(say.word) == 17 }] }, inside: }`,
        rules: 'reach: { it gets in: "count(players, inside) > 0" }',
      });
    const client = new URL("../../dist/src/client/index.js", import.meta.url).href;
    const knowing = game(`
      const { attach } = await import(String(${JSON.stringify(client)}));
      export default async (room) => {
        const game = await attach(room);
        return () => game.me.states.includes("out") && game.fire("say", { word: "seventeen letters" });
      };`);
    assert.deepEqual(namesOf(await search(knowing, { bot: true, steps: 40_000 })), ["reach it gets in"]);
    assert.deepEqual(namesOf(await search(knowing, { steps: 40_000 })), []);
    const plain = await search(game('export default (room) => () => room.send("move");'), { bot: true, steps: 40_000 });
    assert.match(plain.botProblem, /room.send is not a function/);
  });
});
