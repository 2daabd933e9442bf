import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { shippedGames } from "../../dist/src/cli/paths.js";
import { ROOT, write } from "../support/files.js";
import { CLI, start, stopAll, tickstateIn } from "../support/processes.js";
import { project, typeCheck } from "../support/project.js";
import { until } from "../support/wait.js";
import { assertMistakes } from "./mistakes.js";

const FAIR = {
  "fair/room.yaml": `
world: none
teams: [red]
match: match.yaml
commands: [buy, vote, wave]
buttons: { jump: [Space] }
tables:
  items: { file: items.csv, public: true }
  beasts: beasts.csv
players:
  knight: { machine: knight.yaml, include: [poison.yaml] }
  mage: { machine: mage.yaml }
npcs:
  wild: { table: beasts, machine: beast.yaml }
`,
  "fair/items.csv": 'name,price,note\nsword,5,sharp\n"a ""big"" axe",7,\n',
  "fair/beasts.csv": "name,fur\nwolf,1\nbear,2\n",
  "fair/knight.yaml": `
id: knight
params: { gold: 0, title: "", level: 1, secret: 0, bag: { map: number }, chat: { list: { who: 0, line: "" } } }
sync: { gold: owner, bag: owner, title: view, chat: view, level: room }
triggers: [wave, { buy: { item: "", count: 1 } }]
states: { alive: { states: { idle: {}, swing: {} } } }
`,
  "fair/mage.yaml": `
id: mage
params: { mana: 0, level: 1 }
sync: { mana: owner, level: room }
states: { idle: {}, cast: {} }
`,
  "fair/poison.yaml": "id: poison\nparams: { sick: false }\nsync: { sick: view }\nstates: { well: {} }\n",
  "fair/beast.yaml": "id: beast\nparams: { fur: 0 }\nsync: { fur: view }\nstates: { prowl: {} }\n",
  "fair/match.yaml": `
id: match
params: { round: 0, plan: 0 }
sync: { round: room }
triggers: [{ vote: { player: 0, yes: false } }]
states: { lobby: {}, playing: {} }
`,
};

const CLIENT = `
import type { Room } from "@colyseus/sdk";
import { attach, connect, type Game, playWithKeyboard, spectate, type Sprite, type TypesOf } from "tickstate/client";
import type rules from "./fair/game.js";

const game = await connect<typeof rules>("url", "fair", { kind: "mage", name: "Ada" });
await connect<typeof rules>("url", "fair", { kind: "mag" }); // error: Did you mean '"mage"'?
await connect<{ name: string }>("url", "fair"); // error: TypedRules
const spectator = await spectate<typeof rules>("url", "a");
spectator.follow([...spectator.players.keys()][0]);
spectator.me; // error: Property 'me' does not exist
const { me } = game;
const level: number = me.params.level;
me.params.mana; // error: Property 'mana' does not exist
if (me.kind === "knight") {
  const sum: number = me.params.gold + me.params.bag.sword + me.params.chat[0].who;
  const sick: boolean = me.params.sick;
  me.states.includes("well");
  me.params.glod; // error: Property 'glod' does not exist
  me.params.secret; // error: Property 'secret' does not exist
  me.params.title * 2; // error: must be of type 'any', 'number'
  me.states.includes("cast"); // error: '"cast"' is not assignable
  me.states.includes("alive"); // error: '"alive"' is not assignable
}
me.kind === "wolf"; // error: have no overlap
me.team === "rde"; // error: have no overlap
game.mapName === "cave"; // error: have no overlap
for (const entity of game.entities.values()) {
  if (entity.kind === "bear") entity.params.fur.toFixed();
  if (entity.kind === "knight") entity.params.title.trim();
  if (entity.kind === "knight") entity.params.gold.toFixed(); // error: is possibly 'undefined'
}
for (const player of game.players.values()) {
  player.params.level.toFixed();
  if (player.kind === "knight") player.params.title.trim(); // error: is possibly 'undefined'
}
for (const sprite of game.scene().entities) {
  const plain: Sprite = sprite;
  const named: TypesOf<typeof rules>["sprite"] = sprite;
  sprite.states[0].name === "prowl";
  sprite.states[0].name === "prowel"; // error: have no overlap
}
game.onTransition(({ to }) => to === "prowel"); // error: have no overlap
game.onEffect(({ to }) => to === "prowl"); // error: have no overlap
game.match.params.round.toFixed();
game.match.params.plan; // error: Property 'plan' does not exist
game.match.states.includes("loby"); // error: '"loby"' is not assignable
game.send();
game.send({ moveX: 1, jump: true, cancel: false });
game.send({ jumpp: true }); // error: Did you mean to write 'jump'?
game.send({ aim: 90 }); // error: 'aim' does not exist
const taken: boolean = await game.fire("wave");
const { kept } = await game.fire("buy", { item: "sword" }, { details: true });
game.fire("vote", { yes: true });
game.fire("by"); // error: '"by"' is not assignable
game.fire("buy", { itemm: "sword" }); // error: Did you mean to write 'item'?
game.fire("buy", { count: "2" }); // error: Type 'string' is not assignable to type 'number'
game.fire("vote", { player: 3 }); // error: 'player' does not exist
game.fire("wave", { high: true }); // error: is not assignable to type 'never'
game.tables.items.sword.price + game.tables.items['a "big" axe'].price + (game.tables.items[me.name]?.price ?? 0);
game.tables.items.sword.note.trim(); // error: is possibly 'undefined'
game.tables.items.swrod.price; // error: is possibly 'undefined'
game.tables.items.sword.prise; // error: Did you mean 'price'?
game.tables.beasts; // error: Property 'beasts' does not exist

playWithKeyboard(game);
const plain: Game = game;
declare const room: Room;
(await attach<typeof rules>(room)).send({ jumpp: true }); // error: Did you mean to write 'jump'?

for (const untyped of [await connect("url", "fair", { kind: 3 }), await attach(room)]) {
  untyped.send({ anything: 1 });
  untyped.fire("anything", { at: ["all"] });
  untyped.me.states.includes(untyped.me.kind);
  untyped.tables.any.row.cell;
  untyped.me.params.gold.toFixed(); // error: Property 'toFixed' does not exist
}
`;

describe("tickstate types", () => {
  afterEach(stopAll);
  const typesIn = (folder) => readFileSync(join(folder, "fair/game.d.ts"), "utf8");

  it("gives a client the game's names, and no others", async () => {
    const folder = project({ ...FAIR, "client.ts": CLIENT });
    assert.equal((await tickstateIn(folder, "types", "fair")).output, "Wrote fair/game.d.ts.\n");
    assertMistakes(folder, "client.ts");
    assert.doesNotMatch(typesIn(folder), /secret|plan|beasts/);
    assert.match(typesIn(folder), /kind: "wolf" \| "bear";/);
    assert.equal((await tickstateIn(folder, "types", "fair")).output, "fair/game.d.ts is up to date.\n");
  });

  it("writes types that compile for every shipped game", async () => {
    const folder = project({});
    for (const name of shippedGames()) {
      const { code, output } = await tickstateIn(folder, "types", join(ROOT, "rooms", name), "--out", `${name}.ts`);
      assert.equal(code, 0, output);
    }
    const uses = shippedGames().map(
      (name) => `import type ${name} from "./${name}.js";
playWithKeyboard(await connect<typeof ${name}>("url", "${name}"));`,
    );
    write({ "client.ts": `import { connect, playWithKeyboard } from "tickstate/client";\n${uses.join("\n")}` }, folder);
    assert.equal(typeCheck(folder, "client.ts").output, "");
  });

  it("writes nothing for a broken game, over a file of the user's, or where a source would hide it", async () => {
    for (const [files, args, message] of [
      [{ "fair/mage.yaml": "id: mage\ninitial: none\nstates: { idle: {} }" }, [], /mage\.yaml:2/],
      [{ "mine.ts": "export {};" }, ["--out", "mine.ts"], /mine\.ts exists and was not generated/],
      [{ "fair/game.ts": "export {};" }, [], /would read fair\/game\.ts in place of/],
      [{}, ["--out", "fair"], /fair is not a TypeScript file/],
    ]) {
      const folder = write({ ...FAIR, ...files });
      const { code, stderr } = await tickstateIn(folder, "types", "fair", ...args);
      assert.equal(code, 1);
      assert.match(stderr, message);
      assert.ok(!existsSync(join(folder, "fair/game.d.ts")));
    }
  });

  it("keeps them fresh with --watch, through a broken save", async () => {
    const folder = write(FAIR);
    const watching = start(process.execPath, [CLI, "types", "fair", "--watch"], { cwd: folder });
    await until(() => watching.stdout.includes("Watching"), 45000);
    write({ "fair/mage.yaml": (text) => text.replace("cast: {}", "cast: {") }, folder);
    await until(() => watching.stderr.includes("mage.yaml"));
    assert.match(typesIn(folder), /"cast"/);
    write({ "fair/mage.yaml": (text) => text.replace("cast: {", "chant: {}") }, folder);
    await until(() => typesIn(folder).includes('"chant"'));
  });
});
