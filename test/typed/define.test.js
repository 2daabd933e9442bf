import assert from "node:assert/strict";
import { shippedGames } from "../../dist/src/cli/paths.js";
import { project, typeCheck } from "../support/project.js";
import { assertMistakes } from "./mistakes.js";
import { asTypeScript } from "./shipped.js";

/** Each line with an `error` is a mistake, and the rest is right. */
const WRONG = `
import { defineGame } from "tickstate/game";

export default defineGame({
  maps: {
    town: "town.tmj",
    cave: {
      generate: "cav", // error: '"cav"' is not assignable to type '"cave"'
      match: { id: "raid", states: { calm: { transitions: [{ to: "clam" }] } } }, // error: '"clam"' is not assignable
      spawns: [{ kind: "slim", x: 0, y: 0 }], // error: Did you mean '"slime"'?
    },
  },
  world: "topp", // error: Did you mean '"top"'?
  teams: ["red"],
  commands: ["wave", "wavee"], // error: Did you mean '"wave"'?
  tables: { items: "items.csv" },
  players: {
    hero: {
      team: "redd", // error: Did you mean '"red"'?
      poses: { idlee: "walk" }, // error: Did you mean to write 'idle'?
      touches: ["slimes"], // error: Did you mean '"slime"'?
      machine: {
        id: "hero",
        params: { health: 10, bag: { map: "number" }, pet: "" },
        tuning: { speed: 100, rest: "1s" },
        triggers: ["wave", { heal: { amount: 0 } }],
        sync: { helth: "owner" }, // error: Did you mean to write 'health'?
        saved: ["helth"], // error: Did you mean '"health"'?
        initial: "idlee", // error: Did you mean '"idle"'?
        states: {
          idle: {
            transitions: [
              { to: "swing", on: "wave", after: "rest", when: "health > 0" },
              { to: "swign" }, // error: Did you mean '"swing"'?
              { to: "prowl" }, // error: '"prowl"' is not assignable
              { to: { swing: 1, idlee: 2 } }, // error: Did you mean to write 'idle'?
              { to: "swing", on: "wavee" }, // error: Did you mean '"wave"'?
              { to: "swing", after: "restt" }, // error: Did you mean '"rest"'?
              { to: "swing", wen: "health > 0" }, // error: Did you mean to write 'when'?
              { to: "swing", do: [{ goto: "sick" }] },
            ],
          },
          swing: {
            enter: [
              "stop",
              "cheer",
              { cheer: { loudly: true } },
              { walk: "speed * 2" },
              { set: { health: "health + 1", "bag.sword": 1 } },
              { strike: { damage: 3, reach: "speed", around: true, effect: "poisoned" } },
              { spawn: { kind: "slime", params: { size: 2 } } },
              { spawn: { kind: "pet" } },
              { send: { to: "players", trigger: "heal", with: { amount: 1 } } },
              { travel: { map: "cave" } },
              { exchange: { with: 1, give: { "bag.sword": 1 } } },
              "stopp", // error: Did you mean '"stop"'?
              "cheeer", // error: Did you mean '"cheer"'?
              "walk", // error: '"walk"' is not assignable
              { wallk: 1 }, // error: Did you mean to write 'walk'?
              { walk: true }, // error: is not assignable to type 'string | number
              { strike: { damage: 3, reach: 1, arond: true } }, // error: 'arond' does not exist
              { strike: { damage: 3 } }, // error: Property 'reach' is missing
              { strike: { damage: 3, reach: 1, effect: "poisond" } }, // error: Did you mean '"poisoned"'?
              { set: { helth: 1 } }, // error: Did you mean to write 'health'?
              { fire: "wavee" }, // error: Did you mean '"wave"'?
              { fire: { heal: { amont: 1 } } }, // error: Did you mean to write 'amount'?
              { spawn: { kind: "slim" } }, // error: Did you mean '"slime"'?
              { spawn: { kind: "slime", params: { sizee: 2 } } }, // error: Did you mean to write 'size'?
              { send: { to: "players", trigger: "heall" } }, // error: Did you mean '"heal"'?
              { send: { to: "players", trigger: "heal", with: { amont: 1 } } }, // error: Did you mean to write 'amount'?
              { travel: { map: "cavee" } }, // error: Did you mean '"cave"'?
              { team: "redd" }, // error: Did you mean '"red"'?
            ],
          },
          busy: { invoke: { task: "lookup", done: "heal" } },
          lost: { invoke: "lookupp" }, // error: Did you mean '"lookup"'?
          odd: { behaviour: "dancee" }, // error: Did you mean '"dance"'?
          late: { entre: ["stop"] }, // error: 'entre' does not exist
        },
      },
    },
  },
  npcs: {
    slime: {
      widht: 20, // error: Did you mean to write 'width'?
      machine: { id: "slime", params: { size: 1 }, states: { prowl: {} } },
    },
    king: {
      machine: {
        id: "king",
        extends: { id: "base", states: { sit: {} } },
        states: { rage: { transitions: [{ to: "sit" }, { to: "sitt" }] } }, // error: Did you mean '"sit"'?
      },
    },
  },
  include: [
    {
      id: "poison",
      triggers: ["poisoned"],
      states: { well: { transitions: [{ to: "sickk", on: "poisoned" }] }, sick: {} }, // error: Did you mean '"sick"'?
    },
  ],
  actions: {
    cheer(self) {
      self.set("health", self.get("health") + self.tuning("speed") + self.get("heal.amount") + self.owner.x);
      self.get("helth"); // error: '"helth"' is not assignable
      self.set("health", "full"); // error: 'string' is not assignable to parameter of type 'number'
      self.goto("swign"); // error: '"swign"' is not assignable
      self.fire("heal", { amont: 1 }); // error: Did you mean to write 'amount'?
      self.owner.wallk(1); // error: Did you mean 'walk'?
    },
    grow: { takes: "number", run: (self, by: number) => self.set("sizee", by) }, // error: '"sizee"' is not assignable
  },
  guards: { isBig: (self) => self.in("prowel") }, // error: '"prowel"' is not assignable
  tasks: { lookup: async ({ params }) => ({ amount: params.helth }) }, // error: Did you mean 'health'?
  behaviours: { dance: { onEnter: (self) => self.goto("idle") } },
  generators: { cave: (random) => ({ width: random() }) },
  onJoin: () => ({ kind: "herro" }), // error: '"herro"' is not assignable to type '"hero"'
});
`;

const CONSTANTS = `
import type { Self } from "tickstate/fsm";
import { defineGame } from "tickstate/game";

const right = { id: "right", params: { size: 1 }, states: { a: { enter: ["stop", { set: { size: 2 } }] } } } as const;
const state = { id: "state", states: { idle: { transitions: [{ to: "idlee" }] } } } as const;
const key = { id: "key", params: { size: 1 }, states: { a: { enter: [{ set: { size: 1, sizee: 2 } }] } } } as const;
const field = { id: "field", states: { a: { enter: [{ moveTo: { speed: 1, plase: "door" } }] } } } as const;
const plain = (self: Self) => self.set("anything", 1);

defineGame({
  tickrate: 20, // error: Did you mean to write 'tickRate'?
  player: { machine: right },
});
defineGame({
  player: { machine: right },
  npcs: {
    state: { machine: state }, // error: Unknown name idlee at state.states.idle.transitions.to
    key: { machine: key }, // error: Unknown key sizee at key.states.a.enter.set
    field: { machine: field }, // error: Unknown key plase at field.states.a.enter.moveTo
    rows: { table: "beasts", machine: right }, // error: '"beasts"' is not assignable to type '"beast"'
  },
  tables: { beast: "beast.csv" },
  actions: { plain },
  onJoin: () => ({ kind: "player", team: "neutral", params: { size: 2 } }),
});
defineGame({
  players: { right: { machine: right } },
  teams: ["red"],
  onJoin: async ({ options }) => (options.red ? { kind: "right", team: "red" } : undefined),
  onLeave: ({ params }) => params.size,
});
// What is in a file may have any name.
defineGame({
  module: "code.ts",
  commands: ["anything"],
  player: { machine: { id: "hero", extends: "base.yaml", enter: ["own", { goto: "inherits" }] } },
  npcs: { slime: { machine: "slime.yaml" }, parsed: { machine: JSON.parse("") } },
});
`;

const RIGHT = `
import { defineGame } from "tickstate/game";

const base = {
  id: "base",
  params: { level: 1, gold: 0, secret: 0, title: "", log: { list: { who: 0, line: "" } } },
  sync: { level: "room", gold: "owner", title: "view", log: "view" },
  states: { alive: { states: { idle: {} } } },
} as const;

export default defineGame({
  map: "map.tmj",
  aim: true,
  teams: ["red"],
  buttons: { jump: ["Space"] },
  commands: ["buy", "vote", "wave"],
  tables: { items: { file: "items.csv", public: true }, drops: "drops.csv" },
  match: {
    id: "match",
    params: { round: 0, plan: 0 },
    sync: { round: "room" },
    triggers: [{ vote: { player: 0, yes: false } }],
    states: { lobby: {} },
  },
  players: {
    knight: { machine: { id: "knight", extends: base, triggers: ["wave", { buy: { item: "" } }], states: { alive: {} } } },
    mage: { machine: { id: "mage", extends: base, params: { mana: 0 }, sync: { mana: "owner" }, states: { cast: {} } } },
  },
  npcs: { slime: { machine: { id: "slime", states: { prowl: {} } } }, bat: { machine: "bat.yaml" } },
  include: [{ id: "poison", params: { sick: false }, sync: { sick: "view" }, states: { well: {} } }],
});
`;

const CLIENT = `
import { connect, playWithKeyboard } from "tickstate/client";
import type rules from "./game.js";

const game = await connect<typeof rules>("url", "quest", { kind: "mage" });
const { me } = game;
const sum: number = me.params.level + me.params.gold + me.params.log[0].who + game.match.params.round;
const sick: boolean = me.params.sick;
me.params.secret; // error: Property 'secret' does not exist
me.params.mana; // error: Property 'mana' does not exist
if (me.kind === "mage") me.params.mana.toFixed();
if (me.kind === "knight") me.states.includes("idle") && me.states.includes("well");
if (me.kind === "knight") me.states.includes("alive"); // error: '"alive"' is not assignable
me.team === "rde"; // error: have no overlap
for (const entity of game.entities.values()) {
  if (entity.kind === "slime") entity.states.includes("prowel"); // error: '"prowel"' is not assignable
  if (entity.kind === "bat") entity.states.includes(String(entity.params.anything));
  if (entity.kind === "mage") entity.params.gold.toFixed(); // error: is possibly 'undefined'
}
game.match.params.plan; // error: Property 'plan' does not exist
game.send({ moveX: 1, jump: true, aim: 90 });
game.send({ pointerX: 1 }); // error: 'pointerX' does not exist
game.fire("wave");
game.fire("vote", { yes: true });
game.fire("buy", { itemm: "sword" }); // error: Did you mean to write 'item'?
game.fire("vote", { player: 1 }); // error: 'player' does not exist
game.fire("by"); // error: '"by"' is not assignable
game.tables.items.sword.price;
game.tables.drops; // error: Property 'drops' does not exist
playWithKeyboard(game);
`;

describe("defineGame", () => {
  it("refuses each kind of mistake at its word, and gives a client the game's names", () => {
    const files = { "wrong.ts": WRONG, "constants.ts": CONSTANTS, "game.ts": RIGHT, "client.ts": CLIENT };
    assertMistakes(project(files), ...Object.keys(files));
  });

  it("takes every shipped game, with its machines written in place", () => {
    const files = Object.fromEntries(shippedGames().map((name) => [`${name}.ts`, asTypeScript(name)]));
    assert.equal(typeCheck(project(files), ...Object.keys(files)).output, "");
  });
});
