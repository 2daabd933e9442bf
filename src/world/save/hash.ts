import { hashInstance, hashShared, mix, mixNumber, mixText } from "../../fsm/internal.js";
import type { Body } from "../entities/body.js";
import type { Pool } from "../entities/pool.js";
import { pathToWords } from "../navigation/paths.js";
import type { WorldState } from "../state.js";
import { FIRST_SENSES } from "../past/rules.js";

/*
 * Recordings store these hashes, so they read only what the rules decide, and nothing that depends on who is asleep.
 * Each covers the players and up to `max` NPCs of each kind, a different slice in each tick.
 */

/** The fields of a body, apart from its position, that one tick leaves to the next. Reading them by a list of names is far slower. */
function lastingFields(body: Body): number[] {
  return [
    body.ref,
    body.vx,
    body.vy,
    body.facing,
    body.air,
    body.arcTicks,
    body.goalX,
    body.goalY,
    body.spawn,
    body.homeX,
    body.homeY,
    body.waypoint,
    body.target,
    body.callDx,
    body.callDy,
    body.spawner,
    body.keptTarget,
    body.team,
    body.blocking,
    body.heading,
    body.aim,
    body.following,
  ];
}

/** With more kinds of NPC than this, a hash of slices leaves out the empty ones. No earlier release had so many. */
const MAX_KINDS_ALL_HASHED = 64;

/** Everything that later ticks depend on. */
export function hashWorld(world: WorldState, max = Infinity): number {
  let hash = mixAll(world.tick, [world.players.seats, world.refs.last, world.npcs.batches]);
  for (const { population } of world.players.templates) hash = hashShared(hash, population);
  for (const { pool } of world.players.values()) {
    hash = hashPool(mixAll(hash, [pool.frame.buttons, pool.movedThrough]), pool, [0]);
  }
  for (const pool of hashedPools(world, max)) hash = hashPool(hash, pool, sliceOf(pool, world.tick, max));
  if (world.matchMachine) hash = hashPool(mix(hash, Number(world.resolver.isLocked)), world.matchMachine.pool, [0]);
  for (const [player, npcs] of world.touches.overlaps)
    hash = mixAll(hash, [player, ...[...npcs].sort((a, b) => a - b)]);
  for (const [feeler, others] of world.contacts.save()) hash = mixAll(hash, [feeler, ...others]);
  for (const [player, { map }] of world.journeys.travels) hash = mixText(mixText(hash, player), map);
  for (const effect of world.effects.pending) {
    for (const key of Object.keys(effect).sort()) {
      const value: unknown = effect[key as keyof typeof effect];
      // A key that a later release adds changes nothing while it is undefined.
      if (value !== undefined)
        hash = typeof value === "number" ? mixNumber(hash, value + 0) : mixText(hash, JSON.stringify(value));
    }
  }
  return hash >>> 0;
}

function hashedPools({ npcs: { pools, active } }: WorldState, max: number): Pool[] {
  if (max < Infinity && pools.length > MAX_KINDS_ALL_HASHED)
    return active.pools.filter(({ population }) => population.size > 0);
  active.catchUpAll();
  return pools;
}

function hashPool(start: number, pool: Pool, ids: number[]): number {
  const { withTarget, withMotion } = pool.senses;
  const senses = new Set([...withTarget, ...withMotion].map(({ param }) => param));
  let hash = hashShared(start, pool.population);
  for (const id of ids) {
    pool.resolveTarget(id);
    const body = pool.body(id);
    hash = mixAll(mix(mix(hash, pool.xOf(id)), pool.yOf(id)), lastingFields(body));
    if (body.following > 1)
      hash = mixAll(hash, [body.destinationX, body.destinationY, ...pathToWords(pool.paths.get(id))]);
    if (body.pace !== 0 || body.nextPace !== 0) hash = mixAll(hash, [body.pace, body.nextPace, body.pushed]);
    if (body.hidden !== 0 || !pool.isConnected) hash = mixAll(hash, [body.hidden, Number(pool.isConnected)]);
    if (body.shooter !== 0) hash = mixAll(hash, [body.shooter, body.lag]);
    hash = hashInstance(hash, pool.population, id, senses);
  }
  return hash;
}

/** The hash of recording format 1. It covers only positions, speeds, active states and params. */
export function hashFormat1(world: WorldState, max = Infinity): number {
  let hash = world.tick;
  for (const { pool } of world.players.values()) hash = hashEntityFormat1(hash, pool, 0);
  for (const pool of world.npcs.active.pools) {
    for (const id of sliceOf(pool, world.tick, max)) hash = hashEntityFormat1(hash, pool, id);
  }
  for (const { x, y } of world.effects.shots) hash = mixAll(hash, [x, y]);
  return hash >>> 0;
}

function hashEntityFormat1(start: number, pool: Pool, id: number): number {
  const { driver, population } = pool;
  const { y, vx, vy, facing } = pool.body(id);
  let hash = mixAll(start, [pool.xOf(id), y, vx, vy, facing]);
  for (const state of driver.activeStates(id)) hash = mixAll(hash, [state.index, driver.enteredAt(id, state)]);
  for (const [name, param] of population.machine.model.params) {
    if (!FIRST_SENSES.has(name)) hash = mixNumber(hash, driver.read(id, param));
  }
  return hash;
}

function sliceOf({ driver: { end }, population }: Pool, tick: number, max: number): number[] {
  const first = end > max ? (tick % Math.ceil(end / max)) * max : 0;
  const ids: number[] = [];
  for (let id = first; id < end && id < first + max; id++) if (population.has(id)) ids.push(id);
  return ids;
}

function mixAll(start: number, words: number[]): number {
  let hash = start;
  for (const word of words) hash = mix(hash, word);
  return hash;
}
