import { NONE } from "./body.js";
import type { Herd } from "./pool.js";
import type { Spawn } from "../terrain/map.js";
import { placeAtHome } from "../movement/physics.js";
import type { Placement } from "./placement.js";

/** Gives a herd a new entity, under the id that its population gives next. Its machine may despawn it at once. */
export function addEntity(herd: Herd, ref: number, placement: Placement): void {
  const { spawn, x, y, facing, waypoint, spawner = 0, team = herd.teams.usual, params } = placement;
  const id = herd.driver.nextId();
  if (id >= herd.capacity) herd.reserve(id + 1 + (id >> 2));
  const body = herd.body(id);
  body.clear();
  body.ref = ref;
  body.spawn = spawn;
  body.homeX = x;
  body.homeY = y;
  body.facing = facing;
  body.waypoint = waypoint;
  body.cell = NONE;
  body.spawner = spawner;
  register(herd, id, team, params);
  herd.sleep.wake(id);
  placeAtHome(herd, id);
  // The caller may be an action that still holds the actor, which the newcomer's own actions will move.
  const acting = herd.actor.id;
  herd.population.spawn(undefined, startingParams(herd, id));
  herd.actor.id = acting;
  if (!herd.population.has(id)) return;
  herd.sense(id, herd.senses.withContact);
  herd.index?.update(herd, id);
}

/** Fills in what a herd keeps beside the row of a body that is new or restored. */
export function register(herd: Herd, id: number, team: number, params: Placement["params"]): void {
  herd.teams.add(id, team);
  if (params) herd.given.set(id, params);
  else herd.given.delete(id);
  const zone = herd.spawnOf(id)?.zone;
  const verticalRange = zone ? zone.bottom - zone.top : herd.context.edition.verticalRange(herd.kind);
  herd.verticalRange = Math.max(herd.verticalRange, verticalRange);
}

/** A machine that has been reloaded may no longer have every param that the map sets. */
function startingParams(herd: Herd, id: number): Spawn["params"] {
  const mapped = herd.spawnOf(id)?.params;
  const given = herd.given.get(id);
  if (!mapped && !given) return undefined;
  const { params } = herd.population.machine.model;
  const fits = ([name, value]: [string, unknown]) => params.get(name)?.boolean === (typeof value === "boolean");
  return Object.fromEntries(Object.entries({ ...mapped, ...given }).filter(fits));
}
