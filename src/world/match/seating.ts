import { quote, suggest, toNumber } from "../../fsm/internal.js";
import { NO_SPAWN } from "../entities/body.js";
import type { WorldContext } from "../context.js";
import type { Pool } from "../entities/pool.js";
import type { Spawn } from "../terrain/map.js";
import { copyForPlayer, placeAt, type Placement } from "../entities/placement.js";
import type { Players } from "../entities/players.js";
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

  const { spawns, space, teams } = context;
  const lists = startsFor(context, template, team);
  const starts = lists.find((list) => list.length > 0);
  if (!starts && data.world !== "none")
    throw new Error(`The map has no start for a ${template.kind.name} of ${teams[team]}.`);
  // Teams fill in turns, so a team's own starts go by its size and not by the seat.
  const turn = starts === lists[0] ? sizeOf(players, team) : players.seats;
  const start = starts?.[turn % starts.length];
  const origin = copyForPlayer(players.seats, space.copies) * space.mapWidth;
  const place = start ? placeAt(start, spawns.indexOf(start), origin) : placeAt({ kind: "", x: 0, y: 0 }, NO_SPAWN, 0);
  return { template, placement: { ...place, team, params } };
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
  if (template.kind.team !== undefined || !data.teams?.length) return template.teams.usual;
  const all = data.teams.map((name) => teams.indexOf(name));
  // A restored room may have gained a team for which the map that it kept has no start.
  const placed = all.filter((team) => startsFor(context, template, team).some((list) => list.length > 0));
  const listed = placed.length > 0 ? placed : all;
  const sizes = listed.map((team) => sizeOf(players, team));
  return listed[sizes.indexOf(Math.min(...sizes))];
}

function paramsOf({ population, kind }: Pool, given: NonNullable<Seating["params"]>): Seating["params"] {
  const { params } = population.machine.model;
  const checked = Object.entries(given).map(([name, value]) => {
    const param = params.get(name);
    if (!param || param.isField)
      throw new Error(`A ${kind.name} has no param ${quote(name)}. ${suggest(name, params.keys())}`);
    const number = toNumber(param, value);
    return [name, param.boolean ? number !== 0 : number];
  });
  return Object.fromEntries(checked);
}
