import { quote, suggest, toDatum, toPlain } from "../../fsm/internal.js";
import { NO_SPAWN } from "../entities/body.js";
import type { WorldContext } from "../context.js";
import type { Pool } from "../entities/pool.js";
import type { Spawn } from "../terrain/map.js";
import { copyForPlayer, placeAt, type Placement } from "../entities/placement.js";
import type { Players } from "../entities/players.js";
import { inWorld } from "../behaviour/places.js";
import { clearPoint } from "../entities/clear-point.js";
import type { Point } from "../movement/movement.js";
import type { JoinOptions } from "../world.js";
import type { GameData, Seating } from "../rules.js";

/** Where and as what the next player starts. Throws, with the cause, before anything has changed. */
export function seat(
  context: WorldContext,
  data: GameData,
  players: Players,
  seating: Seating,
): { template: Pool; placement: Placement } {
  const template = templateOf(players, seating.kind);
  const team = teamOf(context, data, players, template, seating.team);
  const params = seating.params && paramsOf(template, seating.params);

  const { spawns, space, teams, past } = context;
  const lists = startsFor(context, template, team);
  const starts = lists.find(hasAny);
  if (!starts && data.world !== "none")
    throw new Error(`The map has no start for a ${template.kind.name} of ${teams[team]}.`);
  // Teams fill in turns, so a team's own starts go by its size and not by the seat.
  const turn = starts === lists[0] ? sizeOf(players, team) : players.seats;
  const start = starts && emptiest(starts, past.startsInTurn ? [] : startsInUse(players), turn);
  const origin = copyForPlayer(players.seats, space.copies) * space.mapWidth;
  const place = start ? placeAt(start, spawns.indexOf(start), origin) : placeAt({ kind: "", x: 0, y: 0 }, NO_SPAWN, 0);
  return { template, placement: { ...place, team, params, isDealt: isDealt(data, template, seating.team) } };
}

/** Where a player comes in, if not at its start. A point that is deep in a wall, as after an edit of the map, means the start. */
export function entrance(
  context: WorldContext,
  template: Pool,
  at: JoinOptions["at"],
  turn: number,
): Point | undefined {
  if (at === undefined) return undefined;
  const points = typeof at === "string" ? context.places.get(at) : [at];
  if (!points) throw new Error(`The map has no object ${quote(at)}. ${suggest(at, context.places.keys())}`);
  const { x, y } = points[turn % points.length];
  return clearPoint(context, template.movement, inWorld(context.space, x, y));
}

/** The index of the start for a player that changes to this team. Undefined if its starts stay the same. */
export function startAfterChange(
  context: WorldContext,
  players: Players,
  pool: Pool,
  team: number,
): number | undefined {
  const [before, after] = [pool.teams.of(0), team].map((one) => startsFor(context, pool, one).find(hasAny));
  if (context.past.startsInTurn || !after || after[0] === before?.[0]) return undefined;
  return context.spawns.indexOf(emptiest(after, startsInUse(players)));
}

/** Before a new round: evens out the teams that the room has dealt, by moving those who joined last. */
export function dealTeamsAgain(context: WorldContext, data: GameData, players: Players): void {
  const all = [...players.values()];
  const size = (team: number | undefined) => all.filter(({ placement }) => placement.team === team).length;
  for (const player of all.toReversed()) {
    const { pool, placement } = player;
    if (!placement.isDealt || !data.teams?.length) continue;
    const [team] = dealtTeams(context, data, pool).sort((a, b) => size(a) - size(b));
    if (size(placement.team) - size(team) < 2) continue;
    const starts = startsFor(context, pool, team).find(hasAny);
    const inUse = all.flatMap((other) => (other === player ? [] : context.spawns[other.placement.spawn]));
    const start = starts && emptiest(starts, inUse);
    const place = start && placeAt(start, context.spawns.indexOf(start), pool.originOf(0));
    player.placement = { ...placement, ...place, team };
  }
}

function hasAny(list: Spawn[]): boolean {
  return list.length > 0;
}

function startsInUse(players: Players): (Spawn | undefined)[] {
  return Array.from(players.values(), ({ pool }) => pool.spawnOf(0));
}

/** The start that the fewest have. Of several, the first from `turn` on. */
function emptiest(starts: Spawn[], inUse: (Spawn | undefined)[], turn = 0): Spawn {
  const users = new Map<Spawn | undefined, number>();
  for (const start of inUse) users.set(start, (users.get(start) ?? 0) + 1);
  const inTurn = starts.map((_, index) => starts[(turn + index) % starts.length]);
  return inTurn.reduce((best, start) => ((users.get(start) ?? 0) < (users.get(best) ?? 0) ? start : best));
}

function isDealt(data: GameData, template: Pool, wanted: string | undefined): boolean {
  return wanted === undefined && template.kind.team === undefined && Boolean(data.teams?.length);
}

/** A restored room may have gained a team for which the map that it kept has no start. */
function dealtTeams(context: WorldContext, data: GameData, template: Pool): number[] {
  const all = data.teams!.map((name) => context.teams.indexOf(name));
  const placed = all.filter((team) => startsFor(context, template, team).some(hasAny));
  return placed.length > 0 ? placed : all;
}

/** The team's starts, the kind's, and anyone's. */
function startsFor({ spawns, teams }: WorldContext, template: Pool, team: number): Spawn[][] {
  return [teams[team], template.kind.name, "player"].map((name) => spawns.filter(({ kind }) => kind === name));
}

function templateOf({ templates }: Players, kind: string | undefined): Pool {
  const found = kind === undefined ? templates[0] : templates.find((template) => template.kind.name === kind);
  if (found) return found;
  throw new Error(
    `There is no kind of player ${quote(kind)}. ${suggest(
      kind,
      templates.map(({ kind }) => kind.name),
    )}`,
  );
}

function sizeOf(players: Players, team: number): number {
  return [...players.values()].filter(({ entity }) => entity.teamIndex === team).length;
}

function teamOf(
  context: WorldContext,
  data: GameData,
  players: Players,
  template: Pool,
  wanted: string | undefined,
): number {
  const { teams } = context;
  if (wanted !== undefined && !teams.includes(wanted))
    throw new Error(`There is no team ${quote(wanted)}. ${suggest(wanted, teams)}`);
  if (wanted !== undefined) return teams.indexOf(wanted);
  if (!isDealt(data, template, wanted)) return template.teams.usual;
  const listed = dealtTeams(context, data, template);
  const sizes = listed.map((team) => sizeOf(players, team));
  return listed[sizes.indexOf(Math.min(...sizes))];
}

function paramsOf({ population, kind }: Pool, given: NonNullable<Seating["params"]>): Seating["params"] {
  const { params } = population.machine.model;
  const checked = Object.entries(given).map(([name, value]) => {
    const param = params.get(name);
    if (!param || param.isField)
      throw new Error(`A ${kind.name} has no param ${quote(name)}. ${suggest(name, params.keys())}`);
    return [name, toPlain(param.type, toDatum(param, value))];
  });
  return Object.fromEntries(checked);
}
