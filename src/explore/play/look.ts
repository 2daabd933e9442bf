import type { Machine } from "../../fsm/index.js";
import { DataMap, type Datum, mix, mixText, type Variable } from "../../fsm/internal.js";
import type { Pool } from "../../world/internal.js";
import { MAX_LOOKED_AT, type Play } from "./play.js";

/** A place is a square of this many tiles. */
const PLACE_TILES = 2;
/** Whole numbers up to this are told apart. Larger ones differ if they are 9% apart. */
const EXACT = 64;
/** How many levels of hp are told apart. Wearing down an NPC is progress, and a player's wounds are not. */
const HP_LEVELS = { npc: 24, player: 2, match: 2 };
const MAX_ELEMENTS = 16;

const enum Fact {
  Taken,
  State,
  Count,
  Value,
  Size,
  Element,
  Status,
  Goal,
  Margin,
}

/** What the search knows of a world. */
export interface Look {
  tick: number;
  /** A number for each thing that is true of it, such as that a door is open or that a player has 3 keys. */
  facts: number[];
  /** A number for where each player is. With no map, there is one for the states of the match and the players together. */
  places: number[];
  /** The players' hp in all. Of two worlds that are otherwise alike, the search goes on from the healthier. */
  health: number;
  /** How far it is from each goal. */
  distances: number[];
  /** For each `neverStuck` rule, whether its `from` holds and its `to` does not. */
  mustEscape: boolean[];
}

/** Small enough for the engine to hold as an integer. */
const hash = (a: number, b: number, c = 0, d = 0) => mix(mix(mix(a, b), c), d) >> 2;

/** It also takes the play's list of transitions, and clears it. */
export function look(play: Play): Look {
  const { world, conditions, subject } = play;
  const facts = new Set<number>();
  for (const number of play.taken) facts.add(hash(Fact.Taken, number));
  play.taken.clear();

  const counts = new Map<number, number>();
  const { world: view, map } = world.rules.data;
  const places = new Set<number>();
  let [health, together] = [0, 0];
  for (const pool of play.pools()) {
    const { driver, population, kindIndex, role } = pool;
    if (role === "npc") facts.add(hash(Fact.Count, kindIndex, roughly(population.size)));
    const params = paramsOf(pool);
    for (let id = 0; id < Math.min(driver.end, MAX_LOOKED_AT); id++) {
      if (!population.has(id)) continue;
      let states = Number(pool.isConnected);
      for (const { index } of driver.activeLeaves(id)) {
        const fact = hash(Fact.State, kindIndex, index);
        counts.set(fact, (counts.get(fact) ?? 0) + 1);
        states = mix(states, fact);
      }
      if (role !== "npc") together = (together + states) | 0;
      params.forEach((param, index) => addValue(facts, mix(kindIndex, index), driver.datumOf(id, param)));
      if (pool.hp) {
        const full = Number(pool.given.get(id)?.hp ?? pool.hp.initial) || 1;
        const level = Math.ceil((HP_LEVELS[role] * driver.read(id, pool.hp)) / full);
        facts.add(hash(Fact.Value, ~kindIndex, levelOf(level)));
      }
    }
    if (role !== "player") continue;
    const hp = pool.hp ? driver.read(0, pool.hp) : 1;
    health += hp;
    facts.add(hash(Fact.Status, world.players.size, world.players.seats, Number(pool.isConnected)));
    const [column, row] = [pool.xOf(0) / map.tileWidth, pool.yOf(0) / map.tileHeight];
    if (view !== "none" && hp > 0) places.add(hash(Math.floor(column / PLACE_TILES), Math.floor(row / PLACE_TILES)));
  }
  for (const [fact, count] of counts) facts.add(mix(fact, roughly(count)) >> 2);
  if (view === "none") places.add(together >> 2);

  const distances = play.goals.map(({ condition }) => conditions.distance(condition));
  distances.forEach((distance, index) => facts.add(hash(Fact.Goal, index, levelOf(distance))));
  subject.plan.always.forEach(({ condition }, index) =>
    facts.add(hash(Fact.Margin, index, levelOf(conditions.distance(condition, false)))),
  );
  const mustEscape = subject.plan.neverStuck.map(
    ({ from, condition }) => conditions.holds(from) && !conditions.holds(condition),
  );
  return { tick: world.tick, facts: [...facts], places: [...places], health, distances, mustEscape };
}

function addValue(facts: Set<number>, param: number, datum: Datum): void {
  if (typeof datum === "number") return void facts.add(hash(Fact.Value, param, levelOf(datum)));
  if (typeof datum === "string") return void facts.add(hash(Fact.Value, param, levelOfPart(datum)));
  const elements = datum instanceof DataMap ? datum.keys : datum;
  facts.add(hash(Fact.Size, param, levelOf(elements.length)));
  for (let i = 0; i < Math.min(elements.length, MAX_ELEMENTS); i++) {
    const amount = datum instanceof DataMap ? datum.values[i] : 0;
    facts.add(hash(Fact.Element, param, levelOfPart(elements[i]), typeof amount === "number" ? roughly(amount) : 0));
  }
}

/** Text counts by its first few characters, since there is no end of new texts. */
function levelOfPart(part: Datum): number {
  if (typeof part === "string") return mixText(0, part.slice(0, MAX_ELEMENTS));
  return typeof part === "number" ? levelOf(part) : 0;
}

function levelOf(value: number): number {
  const size = Math.abs(value);
  if (size > 1e6) return Math.sign(value) * 1e6;
  return size <= EXACT ? Math.round(value) : Math.sign(value) * (EXACT + Math.floor(8 * Math.log2(size)));
}

/** 0 to 4, and then by powers of two. */
function roughly(count: number): number {
  return Math.abs(count) <= 4 ? Math.round(count) : Math.sign(count) * (34 - Math.clz32(Math.abs(count)));
}

const ownParams = new WeakMap<Machine, Variable[]>();

/** Those that the machine sets itself. Senses and buttons follow from where it is and what is pressed. */
function paramsOf({ population: { machine }, senses, hp }: Pool): Variable[] {
  if (!ownParams.has(machine)) {
    const sensed = new Set(Object.values(senses).flatMap((list) => list.map(({ param }) => param)));
    const isOwn = (param: Variable) => !param.isField && !param.isInput && !sensed.has(param) && param !== hp;
    ownParams.set(machine, [...machine.model.params.values()].filter(isOwn));
  }
  return ownParams.get(machine)!;
}
