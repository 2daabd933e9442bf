// A field of entities that all do one thing in each tick.
import assert from "node:assert/strict";
import { join } from "node:path";
import { loadGame } from "../../../../src/content/index.js";
import type { Frame, Rules } from "../../../../src/world/index.js";
import { hashWorld, Simulation } from "../../../../src/world/internal.js";
import { figure } from "../../../table.js";
import { newFolder, writeFiles } from "../../support.js";
import { type Case, sizesFrom, TICK_MS, timeRepeated } from "../case.js";
import { generateMap, TILE, WORLDS, type WorldType } from "../game.js";

/** The map is repeated for each hundred NPCs, so their density is the same at each size. */
const [COLUMNS, ROWS, NPCS_A_MAP] = [30, 21, 100];
const PROOF_TICKS = 3;
const ELEMENTS = 10;

/** One use of a name. Its actions are YAML, as between the brackets of a list. */
export interface Use {
  yaml?: string;
  /** The same as the body of an action in JavaScript, with `self` and `owner`. */
  code?: string;
  /** Actions that give it something to work on. They run before it in each tick, and are timed with it. */
  before?: string;
  /** More params, as between the braces of a map. */
  params?: string;
  by?: "npc" | "player" | "match";
  only?: WorldType;
  /** Whether it works on `list`, `bag` or `spare`. It then has a further case, in which those grow. */
  hasElements?: boolean;
}

interface Plan extends Use {
  world: WorldType;
  action: string;
  elements: number;
}

const keysOf = (count: number) => Array.from({ length: count }, (_, index) => `item${index}`);

function machineOf({ before, action, params = "", by = "npc", hasElements, elements }: Plan): string {
  const numbers = keysOf(elements).map((_, index) => 1 + ((index * 7919) % 1009));
  const bag = Object.fromEntries(keysOf(elements).map((key, index) => [key, numbers[index]]));
  const list = `{ list: number, max: 2000, initial: [${numbers}] }`;
  const data = `list: ${list}, spare: ${list}, bag: { map: number, max: 2000, initial: ${JSON.stringify(bag)} },`;
  return `id: doer
params: { ticks: 0, out: 0, ${by === "match" ? "" : "hp: 1000000,"} ${hasElements ? data : ""} ${params} }
triggers: [{ ping: { n: 0 } }]
transitions: [{ on: ping, do: [{ set: { out: out + 1 } }] }]
update: [${["{ set: { ticks: ticks + 1 } }", before, action].filter(Boolean).join(", ")}]
states: { one: null, other: null }`;
}

function load(plan: Plan): Promise<Rules> {
  const { world, by = "npc", code = "", elements } = plan;
  const fileOf = (role: string) => (role === by ? "doer.yaml" : "idle.yaml");
  const body = { width: 20, height: 24 };
  const room = {
    world,
    map: "map.tmj",
    aim: true,
    pointer: true,
    teams: ["red", "blue"],
    view: { width: COLUMNS * TILE, height: ROWS * TILE },
    maxSpawned: 100_000,
    module: "code.mjs",
    match: by === "match" ? "doer.yaml" : "match.yaml",
    tables: { items: "items.csv" },
    player: { machine: fileOf("player"), ...body },
    npcs: {
      fox: { machine: fileOf("npc"), team: "red", ...body },
      hare: { machine: fileOf("npc"), team: "blue", ...body },
      spark: { machine: "spark.yaml", width: 8, height: 8, gravity: world === "side" ? 0 : undefined },
    },
  };
  const npcs = Array.from({ length: NPCS_A_MAP }, (_, index) => ({ type: index % 2 ? "fox" : "hare" }));
  const objects = [{ type: "player" }, { name: "well" }, ...npcs, { name: "yard", width: 200, height: 200 }];
  return loadGame(
    writeFiles(join(newFolder(), "field"), {
      "room.json": JSON.stringify(room),
      "map.tmj": generateMap({ world, columns: COLUMNS, rows: ROWS, objects }),
      "items.csv": ["name,price", ...keysOf(elements).map((key, index) => `${key},${index + 1}`)].join("\n"),
      "doer.yaml": machineOf(plan),
      "idle.yaml": "{ id: idle, params: { hp: 1000000 } }",
      "match.yaml": "{ id: match, params: { round: 1 } }",
      "spark.yaml": "{ id: spark, transitions: [{ after: 50ms, do: [despawn] }] }",
      "code.mjs": `export const actions = { act(self) { const { owner } = self; ${code}; } };`,
    }),
  );
}

function frameOf(player: number, tick: number): Partial<Frame> {
  const moveX = (player + (tick >> 4)) % 2 ? 1 : -1;
  return { moveX, moveY: -moveX, aim: (tick + player) % 360, pointerX: 100 + player, pointerY: 100 + (tick % 100) };
}

/** Its outcome is a hash of the world after a few ticks. */
function start(rules: Rules, npcs: number, players: number) {
  const warnings: string[] = [];
  const world = new Simulation(rules, { seed: 1, npcs, onWarning: (message) => warnings.push(message) });
  const ids = Array.from({ length: players }, (_, index) => `player${index}`);
  for (const id of ids) world.join(id);
  const step = () => world.step(ids.map((id, index) => [id, frameOf(index, world.tick)]));
  for (let tick = 0; tick < PROOF_TICKS; tick++) step();
  return { world, step, warnings, outcome: `${hashWorld(world, NPCS_A_MAP)} ${world.resolver.isClosed}` };
}

/** The work was done if the world differs from one in which the name is not used, and no limit was met. */
function caseOf(name: string, plan: Plan, control: Plan, grows: "entities" | "elements"): Case {
  const unit = grows === "elements" ? grows : plan.by === "player" ? "players" : "NPCs";
  const sizes = sizesFrom({ elements: ELEMENTS, players: 2, NPCs: NPCS_A_MAP }[unit]);
  let rules: Rules | undefined;
  return {
    name,
    sizes,
    unit,
    budgetMs: TICK_MS,
    async measure(size) {
      const [npcs, players] = [unit === "NPCs" ? size : NPCS_A_MAP, unit === "players" ? size : 1];
      if (!rules || unit === "elements") rules = await load(unit === "elements" ? { ...plan, elements: size } : plan);
      const { world, step, warnings, outcome } = start(rules, npcs, players);
      if (size === sizes[0])
        assert.notEqual(outcome, start(await load(control), npcs, players).outcome, "It changed nothing.");
      // The smallest size comes first, and so trains the compiler.
      const ms = timeRepeated(step, size === sizes[0] ? 6 : 3);
      assert.deepEqual(warnings, []);
      assert.ok(world.npcCount >= npcs);
      const doers = { npc: npcs, player: players, match: 1 }[plan.by ?? "npc"];
      return { ms, note: doers > 1 ? `${figure((ms * 1e6) / doers)} ns each` : undefined };
    },
  };
}

/** A case for each use, in YAML and from code, in each world. `without` gives what its proof compares it with. */
export function casesOf(uses: Record<string, Use>, without = (plan: Plan): Plan => ({ ...plan, action: "" })): Case[] {
  return Object.entries(uses).flatMap(([name, use]) =>
    (["yaml", "code"] as const).flatMap((form) => {
      if (use[form] === undefined) return [];
      const planIn = (world: WorldType) => ({
        ...use,
        world,
        action: form === "yaml" ? use.yaml! : "act",
        elements: ELEMENTS,
      });
      const caseIn = (world: WorldType, words: string, grows: "entities" | "elements") =>
        caseOf(`${name} ${form} ${words}`, planIn(world), without(planIn(world)), grows);
      const cases = (use.only ? [use.only] : WORLDS).map((world) => caseIn(world, world, "entities"));
      return use.hasElements ? [...cases, caseIn("top", "elements", "elements")] : cases;
    }),
  );
}
