import type { Value } from "../../fsm/index.js";
import { isRaw, quote } from "../../fsm/internal.js";
import type {
  AlertEffect,
  Amounts,
  ExchangeEffect,
  SendEffect,
  SpawnEffect,
  TravelEffect,
} from "../effects/effects.js";
import type { Pool } from "../entities/pool.js";
import { isRelative } from "../match/teams.js";
import type { Point } from "../movement/movement.js";
import { inWorld, locate } from "./places.js";

/* The effects of `alert`, `send`, `exchange` and `spawn`. Those of `strike`, `shoot` and `hurt` are in `combat/blows.ts`. */

/** @inline */
export interface Alert {
  trigger: string;
  radius: number;
}

/** @inline */
export interface SpawnNpcs {
  kind: string;
  count?: number;
  /** With `y`, a point of the world, in place of `at`. */
  x?: number;
  y?: number;
  /** From the spawner, from that point or from `at`. */
  dx?: number;
  dy?: number;
  /** A ref, or the name of objects in the map. */
  at?: number | string;
  params?: Record<string, Value>;
}

/** @inline */
export interface Send {
  /** One ref or several, `match`, a group, or the name of objects in the map. */
  to: number | number[] | string;
  trigger: string;
  with?: Record<string, Value>;
}

/** @inline */
export interface Exchange {
  with: number;
  /** Amounts by path, such as `gold` or `bag.sword`. */
  give?: Record<string, number>;
  take?: Record<string, number>;
}

/** @inline */
export interface Travel {
  map: string;
  at?: string;
  instance?: string | number;
}

export function alertOf(pool: Pool, id: number, { trigger, radius }: Alert): AlertEffect {
  const { x, y, ref } = pool.body(id);
  return { type: "alert", doer: ref, x, y, radius, trigger };
}

export function sendOf(pool: Pool, id: number, { to, trigger, with: fields = {} }: Send): SendEffect {
  return {
    type: "send",
    doer: pool.body(id).ref,
    to: Array.isArray(to) ? [...to] : to,
    team: isRelative(to, pool.context.groups) ? pool.teams.of(id) : undefined,
    trigger,
    fields: finiteValues(fields),
  };
}

export function travelOf(pool: Pool, id: number, { map, at, instance }: Travel): TravelEffect {
  if (!pool.isPlayer) throw new Error("only a player can travel");
  // Empty text is what a door without that property sends.
  const to = { map: String(map), at: at ? String(at) : undefined, instance: String(instance ?? "") || undefined };
  return { type: "travel", doer: pool.body(id).ref, to };
}

export function exchangeOf(
  pool: Pool,
  id: number,
  trade: { with: number; give?: Amounts; take?: Amounts },
): ExchangeEffect {
  const { with: other, give = [], take = [] } = trade;
  // It is the other's ref in a field of `exchanged`.
  return { type: "exchange", doer: pool.body(id).ref, other: Number.isFinite(other) ? other : 0, give, take };
}

/** Undefined if there is nothing to spawn, or its place has gone. */
export function spawnOf(pool: Pool, id: number, npcs: SpawnNpcs): SpawnEffect | undefined {
  const { kind, count = 1, dx = 0, dy = 0, params } = npcs;
  const { ref: doer, facing } = pool.body(id);
  const from = spawnOrigin(pool, id, npcs);
  if (!from || !(count >= 1)) return undefined;
  const wanted = inWorld(pool.context.space, from.x + dx, from.y + dy);
  const origin = pool.context.past.throughWalls ? undefined : from;
  return {
    type: "spawn",
    doer,
    kind,
    count: Math.floor(count),
    ...wanted,
    origin,
    facing,
    params: params && finiteValues(params),
  };
}

function spawnOrigin(pool: Pool, id: number, { x, y, at }: SpawnNpcs): Point | undefined {
  if (at !== undefined) return locate(pool, id, at);
  if (x !== undefined || y !== undefined) return inWorld(pool.context.space, x!, y!);
  const body = pool.body(id);
  return { x: body.x, y: body.y };
}

/** A copy. A throw here freezes only the sender; one when the effect lands would end the room. */
export function finiteValues(values: Record<string, Value>): Record<string, Value> {
  const copy = { ...values };
  for (const [name, value] of Object.entries(values)) {
    if (Array.isArray(value) || isRaw(value)) copy[name] = structuredClone(value);
    else if (typeof value !== "boolean" && typeof value !== "string" && !Number.isFinite(value))
      throw new RangeError(`${quote(name)} is ${quote(value)}`);
  }
  return copy;
}
