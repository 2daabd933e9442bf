import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { Value } from "../../fsm/index.js";
import { carriedOver, type Model, toPlain } from "../../fsm/internal.js";
import { decodeLines, encodeLine } from "../../server/internal.js";
import type { Departure } from "../../world/internal.js";
import { values } from "../room/values.js";

/* The format of a stored character: one line, of a checksum and this JSON. A field may be added if its absence has a meaning. */

export const CHARACTER_FORMAT = 1;

const schema = z.looseObject({
  format: z.literal(CHARACTER_FORMAT),
  /** The `sub` of its JWT. A guest has none, and its key is stored only as the hash that names the record. */
  owner: z.string().optional(),
  kind: z.string(),
  name: z.string().optional(),
  /** Also those that the game no longer saves. */
  params: values,
  /** The values of params whose type has changed, for a return to the earlier release. */
  former: values.optional(),
  map: z.string().optional(),
  instance: z.string().optional(),
  /** The object that it is travelling to, or where it stood and in which room. With neither, it comes to the map's start. */
  at: z.string().optional(),
  place: z.object({ x: z.number(), y: z.number(), room: z.string() }).optional(),
  /** Of its latest login. */
  login: z.string(),
  /** Goes up each time that it is checked out. */
  epoch: z.int(),
  /** The room that it is checked out to. That room then has the truth, and the rest is as it was when it went in. */
  room: z.string().optional(),
});

export type Character = z.output<typeof schema>;

export class DamagedCharacter extends Error {}

export function encodeCharacter(character: Character): Buffer {
  return encodeLine(character);
}

export function decodeCharacter(bytes: Buffer): Character {
  const [line] = decodeLines<{ format?: unknown }>(bytes).lines;
  if (!line) throw new DamagedCharacter("Its checksum is wrong.");
  return readCharacter(line);
}

export function readCharacter(line: { format?: unknown }): Character {
  if (typeof line.format === "number" && line.format > CHARACTER_FORMAT)
    throw new DamagedCharacter(`It has format ${line.format}; this release reads format ${CHARACTER_FORMAT}.`);
  const { data, error } = schema.safeParse(line);
  if (error) throw new DamagedCharacter(`Its ${error.issues[0].path.join(".")} is wrong.`);
  return data;
}

/** The character as it left `room`, which was of `map` and `instance`. `model` is that of its class by then. */
export function afterDeparture(
  before: Character | undefined,
  { ticket, kind, name, params, x, y, to }: Departure,
  { room, map, instance, model }: { room: string; map?: string; instance?: string; model: Model },
): Character {
  const where = to
    ? { at: undefined, instance: undefined, ...to, place: undefined }
    : { map, instance, at: undefined, place: { x, y, room } };
  return {
    ...before,
    format: CHARACTER_FORMAT,
    // A class that is gone stands in the record, for a return to the earlier release.
    kind: before?.kind ?? kind,
    name: before?.name ?? name,
    ...(before ? withParams(model, before, params) : { params }),
    ...where,
    login: ticket.login,
    epoch: ticket.epoch,
    room: undefined,
  };
}

/** If a param's type changed during the stay, the room started it afresh, and what was stored must not be written over. */
function withParams(
  model: Model,
  before: Character,
  latest: Character["params"],
): Pick<Character, "params" | "former"> {
  const { params: fitted, former } = fittedTo(model, before);
  const params = new Map(Object.entries({ ...fitted, ...latest }));
  for (const { name, type, initial } of model.saved ?? []) {
    const isRecovered = Object.hasOwn(fitted, name) && fitted[name] !== before.params[name];
    if (isRecovered && isDeepStrictEqual(latest[name], toPlain(type, initial))) params.set(name, fitted[name]);
  }
  return { params: Object.fromEntries(params), former };
}

/** Changes the places of a stored value that the machine cannot take and a former one that it can. */
export function fittedTo({ saved = [] }: Model, character: Character): Character {
  const [params, former] = [character.params, character.former ?? {}].map(
    (one) => new Map<string, Value>(Object.entries(one)),
  );
  for (const param of saved) {
    const { name } = param;
    const [value, old] = [params.get(name), former.get(name)];
    if (value === undefined || carriedOver(param, value) !== undefined) continue;
    former.set(name, value);
    if (old !== undefined && carriedOver(param, old) !== undefined) params.set(name, old);
    else params.delete(name);
  }
  return {
    ...character,
    params: Object.fromEntries(params),
    former: former.size > 0 ? Object.fromEntries(former) : undefined,
  };
}
