import type { Value } from "../../fsm/index.js";
import { type Legend, legendOf, type SavedPopulation, savePopulation } from "../../fsm/internal.js";
import type { Block } from "../terrain/blocks.js";
import { BODY_LEGEND, type BodyLegend, type SavedBodies } from "../entities/body.js";
import type { Effect } from "../effects/effects.js";
import type { Herd } from "../entities/pool.js";
import type { Placement } from "../entities/placement.js";
import type { Frame } from "../entities/player.js";
import type { SavedRewind } from "../combat/rewind.js";
import type { GameData } from "../rules.js";
import type { World } from "../world.js";

/*
 * These types and all that they name are saved-world format 1, `GameData`, `Effect`, `Block`, `Placement` and `Frame`
 * among them. A field may be added if its absence has a meaning, and none may change.
 *
 * - A team is an index into heroes, monsters, neutral and then the rest of `game.teams`.
 * - A spawn is an index into `game.spawns`, or -1. Bit n of a frame's buttons is the nth of `game.buttons`.
 * - Entities name each other by ref. Handles, cells and alarms are never saved.
 */

export interface SavedHerd {
  machines: SavedPopulation;
  bodies: SavedBodies;
  /** By id, 1 for those that the next tick must look at. When the others are next due is worked out again. */
  awake: Uint8Array;
  given: [id: number, params: Record<string, Value>][];
  /** A body has walked on from its tick `at` through this one, as `travel` counts. */
  movedThrough: number;
  frame: Frame;
}

export interface SavedPlayer {
  id: string;
  name: string;
  kind: string;
  placement: Placement;
  herd: SavedHerd;
}

/** A world between two ticks. */
export interface SavedWorld {
  game: GameData;
  seed: number;
  /** As the world was asked for. `copiesFor` gives from it how often the map is repeated. */
  npcs?: number;
  tick: number;
  lastRef: number;
  seats: number;
  batches: number;
  /** Of the map's objects that have had NPCs. */
  objectNames: string[];
  room: { isLocked: boolean; isClosed: boolean; mostNpcs: number };
  bodyLegend: BodyLegend;
  /** The herd of a class of players is empty, and holds its tuning. */
  kinds: { name: string; legend: Legend; herd: SavedHerd }[];
  players: SavedPlayer[];
  effects: Effect[];
  blocks: Block[];
  touches: [player: number, npcs: number[]][];
  rewind: SavedRewind;
}

/** One for each kind. */
export function herdsOf(world: World): Herd[] {
  const { players, npcs, matchMachine } = world;
  return [...players.templates, ...npcs.herds, ...(matchMachine ? [matchMachine.herd] : [])];
}

/** It shares the world's memory, so it holds only until the world changes. */
export function describeWorld(world: World): SavedWorld {
  const { players, npcs, rules } = world;
  const { isLocked, isClosed, mostNpcs } = world.landing;
  return {
    game: rules.data,
    seed: world.seed,
    npcs: world.options.npcs,
    tick: world.tick,
    lastRef: world.refs.last,
    seats: players.seats,
    batches: npcs.batches,
    objectNames: [...npcs.named.keys()],
    room: { isLocked, isClosed, mostNpcs },
    bodyLegend: BODY_LEGEND,
    kinds: herdsOf(world).map((herd) => {
      return { name: herd.kind.name, legend: legendOf(herd.population.machine.model), herd: describeHerd(herd) };
    }),
    players: Array.from(players.values(), ({ entity, placement, herd }) => {
      return { id: entity.name, name: entity.title, kind: entity.kind, placement, herd: describeHerd(herd) };
    }),
    effects: world.effects.pending,
    blocks: world.context.space.blocks.all(),
    touches: Array.from(world.touches.overlaps, ([player, touched]) => [player, [...touched]]),
    rewind: world.rewind.save(),
  };
}

function describeHerd(herd: Herd): SavedHerd {
  return {
    machines: savePopulation(herd.population),
    bodies: herd.body(0).saveAll(herd.driver.end),
    awake: herd.sleep.whoIsAwake(),
    given: [...herd.given],
    movedThrough: herd.movedThrough,
    frame: herd.frame,
  };
}
