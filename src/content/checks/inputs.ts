import { DefinitionError } from "../../fsm/index.js";
import { type Input, type QueryUse, quote, suggest } from "../../fsm/internal.js";
import { defineWorldMachine, MAP_FUNCTIONS } from "../../world/internal.js";
import type { LoadedKind } from "../room/kinds.js";
import type { GameScope } from "../room/scope.js";
import type { Sources } from "../source/sources.js";
import type { GameNames } from "./names.js";

/** Checks what a kind's expressions read of the room: `team(red)`, `count(wolf)` and `match.round`. */
export function checkInputs(kind: LoadedKind, names: GameNames, scope: GameScope, sources: Sources): void {
  const isMatch = kind.role === "match";
  for (const use of kind.machine.model.queries) {
    if (use.form === "call" && MAP_FUNCTIONS.has(use.name)) checkMapFunction(use, names, sources);
    else checkQuery(use, isMatch, names, sources);
  }
  for (const input of kind.machine.model.inputs) {
    const location = sources.locationOf(input.site);
    if (input.form === "team" && isMatch) {
      sources.error(location, "The match is on no team.", `To count members, write count(${input.names[0]}).`);
    } else if (input.form === "team") {
      names.checkTeam(input.names[0], location);
    } else if (input.form === "count" && !isMatch) {
      sources.error(location, "Only the match can count.", "Keep the count in a param of the match, and read that.");
    } else if (input.form === "count") {
      checkCount(input, names, sources);
    } else if (input.form === "." && !isSynced(input.names[1], names) && isPredicted(kind, names, scope)) {
      const message = `A predicted machine reads ${input.variable.name}, which clients are not sent.`;
      sources.error(location, message, `Write sync: { ${input.names[1]}: room } in the match.`);
    }
  }
}

function checkQuery(
  { form, name, names: words, site }: QueryUse,
  isMatch: boolean,
  names: GameNames,
  sources: Sources,
): void {
  const location = sources.locationOf(site);
  const needsTeam = form === "name" && ["allies", "enemies"].includes(name) && !names.groups.includes(name);
  if (isMatch && (needsTeam || (form === "call" && name !== "connected")))
    return sources.error(location, `The match has no body, so it has no ${name}.`, "Name a group, such as players.");
  const [place] = name === "near" ? [] : words;
  if (place !== undefined && names.knowsPlaces && !names.places.has(place)) {
    const remedy = suggest(place, names.places, "Give an object of the map that name.");
    sources.error(location, `${quote(place)} is no object of the map or ref.`, remedy);
  }
}

function checkMapFunction({ name, names: [place], site }: QueryUse, names: GameNames, sources: Sources): void {
  const location = sources.locationOf(site);
  if (names.data.world === "none")
    return sources.error(location, `This game has no map, so it has no ${name}.`, "Remove it, or give the game a map.");
  if (place === undefined || !names.knowsPlaces) return;
  if (!names.places.has(place)) {
    const remedy = suggest(place, names.places, "Give an object of the map that name.");
    sources.error(location, `${quote(place)} is no object of the map.`, remedy);
  } else if (name === "inArea" && !names.areas.has(place)) {
    sources.error(location, `${quote(place)} has no inside.`, "Draw it as a rectangle or a polygon.");
  }
}

function checkCount({ names: [group, state], site }: Input, names: GameNames, sources: Sources): void {
  const location = sources.locationOf(site);
  const members = names.membersOf(group);
  if (members.length === 0)
    return sources.error(location, `Unknown group ${quote(group)}.`, suggest(group, names.groups));
  const states = new Set(members.flatMap(({ machine }) => [...machine.model.statesByName.keys()]));
  if (state !== undefined && !states.has(state))
    sources.error(location, `Nothing in ${quote(group)} has the state ${quote(state)}.`, suggest(state, states));
}

function isSynced(param: string, { matches }: GameNames): boolean {
  return matches.every(({ machine: { model } }) => {
    const declared = model.params.get(param);
    return !declared || (model.synced.get(declared) ?? "owner") !== "owner";
  });
}

/** A player is predicted unless it has a guard or a behaviour that only the server has. */
function isPredicted(
  { role, machine }: LoadedKind,
  { data }: GameNames,
  { code, shared, outline }: GameScope,
): boolean {
  if (role !== "player" || data.world === "none") return false;
  try {
    const { guards, behaviours } = shared?.code ?? {};
    defineWorldMachine(machine.definition, { ...code, guards, behaviours }, outline);
    return true;
  } catch (error) {
    if (error instanceof DefinitionError) return false;
    throw error;
  }
}
