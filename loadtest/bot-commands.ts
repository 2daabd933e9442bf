import type { Room } from "@colyseus/sdk";
import type { Command, GameInfo } from "../src/client/internal.js";
import type { Value } from "../src/fsm/index.js";
import { activeStates, type GameState, syncedParams } from "../src/protocol/index.js";
import { type CommandForm, mayHold, optionsFor, type Surroundings } from "../src/protocol/internal.js";

/** A command's number is drawn from 0 to this. */
const MAX_DRAWN = 6;
/** How often a bot draws a command's fields, in search of some that may be taken. */
const TRIES = 8;
const PHRASES = ["hi", "good game", "over here", "well played", "anyone up for a trade?"];

type Random = () => number;

function pick<T>(items: readonly T[], random: Random): T | undefined {
  return items[Math.floor(random() * items.length)];
}

/** Draws a command that may be taken, with fields from the choices that the page would offer. Undefined if there is none. */
export function drawCommand(room: Room, info: GameInfo, random: Random): Command | undefined {
  const player = (room.state as GameState).players?.get(room.sessionId);
  const { commands = [], forms = {} } = info.kinds[player?.kind ?? 0];
  if (!player || commands.length === 0) return undefined;
  const known = surroundingsOf(room, info);
  const untried = [...commands];
  while (untried.length > 0) {
    const [command] = untried.splice(Math.floor(random() * untried.length), 1);
    const filled = fill(command, forms[command.name], known, random);
    if (filled) return filled;
  }
  return undefined;
}

function fill({ name, fields }: Command, form: CommandForm, known: Surroundings, random: Random): Command | undefined {
  if (!mayHold(form.condition, known)) return undefined;
  const draws = Object.entries(fields).map(([key, initial]) => ({
    key,
    draw: drawer(form, key, initial, known, random),
  }));
  for (let tries = 0; tries < TRIES; tries++) {
    const entries = draws.map(({ key, draw }) => [key, draw()]);
    const drawn = Object.fromEntries(entries);
    if (entries.every(([, value]) => value !== undefined) && mayHold(form.condition, known, drawn))
      return { name, fields: drawn };
  }
  return undefined;
}

function drawer(form: CommandForm, key: string, initial: Value, known: Surroundings, random: Random): () => unknown {
  const { choices, max } = form.inputs[key];
  if (choices) {
    const options = optionsFor(form, key, initial, known).filter(({ isPossible }) => isPossible);
    return () => {
      const value = pick(options, random)?.value;
      if (value === undefined || typeof initial !== "object") return value;
      return Array.isArray(initial) ? [value] : { [value]: 1 };
    };
  }
  if (typeof initial === "boolean") return () => random() < 0.5;
  if (typeof initial === "number") return () => Math.floor(random() * (MAX_DRAWN + 1));
  return () => (typeof initial === "string" ? pick(PHRASES, random)!.slice(0, max) : initial);
}

function surroundingsOf({ state, sessionId }: Room, { tables }: GameInfo): Surroundings {
  const { players, entities, own, match, kinds, teams } = state as GameState;
  const entity = entities?.get(sessionId);
  const names = (leaves: { name: string }[]) => leaves.map(({ name }) => name);
  const bystander = (id: string) => {
    const [listed, seen] = [players!.get(id), entities?.get(id)];
    const one = (listed ?? seen)!;
    const params = syncedParams(kinds, one, seen, own?.get(id));
    return { ref: one.ref!, kind: kinds[one.kind].name, team: teams![one.team ?? 0], isPlayer: !!listed, params };
  };
  return {
    me: { ...bystander(sessionId), states: entity ? names(activeStates(kinds, entity)) : [] },
    match: match && { states: names(activeStates(kinds, match)), params: syncedParams(kinds, match) },
    tables,
    entities: () => [...new Set([...players!.keys(), ...(entities?.keys() ?? [])])].map(bystander),
  };
}
