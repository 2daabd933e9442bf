import type { Value } from "../../fsm/index.js";
import { type Legend, legendOf, type Model, type SavedPopulation, savePopulation } from "../../fsm/internal.js";
import type { Block } from "../terrain/blocks.js";
import { BODY_LEGEND, type BodyLegend, type SavedBodies } from "../entities/body.js";
import type { Effect } from "../effects/effects.js";
import type { Pool } from "../entities/pool.js";
import type { Path } from "../navigation/paths.js";
import type { Placement } from "../entities/placement.js";
import type { Frame } from "../entities/player.js";
import type { SavedRewind } from "../combat/rewind.js";
import type { GameData } from "../rules.js";
import type { SavedJourneys, Ticket } from "../travel/journeys.js";
import type { WorldState } from "../state.js";

/*
 * These types and all that they name are the saved-world format, `GameData`, `Effect`, `Block`, `Placement` and `Frame`
 * among them. A field may be added if its absence has a meaning, and any other change needs a new format and a
 * migration in `read.ts`.
 *
 * - A team is an index into heroes, monsters, neutral and then the rest of `game.teams`.
 * - A spawn is an index into `game.spawns`, or -1. Bit n of a frame's buttons is the nth of `game.buttons`.
 * - Entities name each other by ref. Handles, cells and alarms are never saved.
 */

export interface SavedPool {
  machines: SavedPopulation;
  bodies: SavedBodies;
  /** By id, 1 for those that the next tick must look at. When the others are next due is worked out again. */
  awake: Uint8Array;
  given: [id: number, params: Record<string, Value>][];
  paths?: [id: number, path: Path][];
  /** A body has walked on from its tick `at` through this one, as `displacement` counts. */
  movedThrough: number;
  frame: Frame;
}

export interface SavedPlayer {
  id: string;
  name: string;
  kind: string;
  placement: Placement;
  keyedAt?: number;
  wasFired?: boolean;
  isAway?: boolean;
  ticket?: Ticket;
  pool: SavedPool;
}

/** A world between two ticks. */
export interface SavedWorld {
  /** Of the release that played it. Only a replay goes on by those rules. */
  rulesVersion: number;
  game: GameData;
  seed: number;
  /** The secret of its random draws, unless they come from the seed. */
  key?: readonly number[];
  /** As the world was asked for. `copiesFor` gives from it how often the map is repeated. */
  npcs?: number;
  tick: number;
  lastRef: number;
  seats: number;
  batches: number;
  /** The highest speed that any body has been given. Format 1 has none. */
  fastest?: number;
  /** Of the map's objects that have had NPCs. */
  objectNames: string[];
  room: { isLocked: boolean; isClosed: boolean; maxNpcs: number };
  bodyLegend: BodyLegend;
  /** The pool of a class of players is empty, and holds its tuning. */
  kinds: { name: string; legend: Legend; pool: SavedPool }[];
  players: SavedPlayer[];
  effects: Effect[];
  blocks: Block[];
  touches: [player: number, npcs: number[]][];
  /** Those of projectiles and of kinds with `touches`. */
  contacts?: [feeler: number, others: number[]][];
  rewind: SavedRewind;
  journeys?: SavedJourneys;
}

const NO_BODIES: SavedBodies = { rows: new Int32Array(0), columns: {} };
const legends = new WeakMap<Model, Legend>();

/** One for each kind. */
export function poolsOf(world: WorldState): Pool[] {
  const { players, npcs, matchMachine } = world;
  return [...players.templates, ...npcs.pools, ...(matchMachine ? [matchMachine.pool] : [])];
}

/** It shares the world's memory, so it holds only until the world changes. */
export function describeWorld(world: WorldState): SavedWorld {
  const { players, npcs, rules } = world;
  npcs.active.catchUpAll();
  world.targets.resolveAll();
  const { isLocked, isClosed, maxNpcs } = world.resolver;
  return {
    rulesVersion: world.rulesVersion,
    game: rules.data,
    seed: world.seed,
    key: world.context.secret?.key,
    npcs: world.npcsAsked,
    tick: world.tick,
    lastRef: world.refs.last,
    seats: players.seats,
    batches: npcs.batches,
    fastest: world.context.space.fastest,
    objectNames: [...npcs.named.keys()],
    room: { isLocked, isClosed, maxNpcs },
    bodyLegend: BODY_LEGEND,
    kinds: poolsOf(world).map((pool) => {
      return { name: pool.kind.name, legend: legendFor(pool.population.machine.model), pool: describePool(pool) };
    }),
    players: Array.from(players.values(), ({ entity, placement, keyedAt, ticket, pool }) => {
      const { name: id, title: name, kind } = entity;
      return {
        id,
        name,
        kind,
        placement,
        keyedAt,
        wasFired: pool.wasFired,
        isAway: !pool.isConnected,
        ticket,
        pool: describePool(pool),
      };
    }),
    effects: world.effects.pending,
    blocks: world.context.space.blocks.all(),
    touches: Array.from(world.touches.overlaps, ([player, touched]) => [player, [...touched]]),
    contacts: world.contacts.save(),
    rewind: world.rewind.save(),
    journeys: world.journeys.save(),
  };
}

/** The parts of a saved world that its machines settle. In a game of many kinds they are most of its text. */
export function constantsOf({ game, kinds }: SavedWorld): Set<object> {
  return new Set([...game.kinds.map(({ definition }) => definition), ...kinds.map(({ legend }) => legend)]);
}

function legendFor(model: Model): Legend {
  if (!legends.has(model)) legends.set(model, legendOf(model));
  return legends.get(model)!;
}

function describePool(pool: Pool): SavedPool {
  return {
    machines: savePopulation(pool.population),
    bodies: pool.driver.end === 0 ? NO_BODIES : pool.body(0).saveAll(pool.driver.end),
    awake: pool.sleep.whoIsAwake(),
    given: [...pool.given],
    paths: [...pool.paths],
    movedThrough: pool.movedThrough,
    frame: pool.frame,
  };
}
