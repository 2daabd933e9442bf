import { describeType, Mistake, NUMBER, quote, suggest, TEXT, type Type, type Variable } from "../../fsm/internal.js";
import type { CheckedRoom } from "../room/room-file.js";
import type { Sources } from "../source/sources.js";
import type { GameNames } from "./names.js";

/** Refuses an entry of `choices` that names no field, or a source that clients lack or that does not fit the field. */
export function checkChoices(names: GameNames, { room, locationOf }: CheckedRoom, sources: Sources): void {
  const triggers = names.kinds
    .filter(({ role }) => role !== "npc")
    .flatMap(({ machine }) => (room.commands ?? []).flatMap((name) => machine.model.triggers.get(name) ?? []));
  const fields = new Map(triggers.flatMap(({ fields }) => [...(fields?.values() ?? [])]).map((one) => [one.name, one]));
  for (const [name, source] of Object.entries(room.choices ?? {})) {
    try {
      const field = fields.get(name);
      if (!field)
        throw new Mistake(
          `${quote(name)} is no field of a command.`,
          suggest(name, fields.keys(), "Write command.field."),
        );
      const types = Array.isArray(source)
        ? source.map((value) => (typeof value === "number" ? NUMBER : TEXT))
        : [typeOfSource(source, field, names)];
      const wrong = types.find(({ kind }) => kind !== pickedOf(field.type).kind);
      if (wrong)
        throw new Mistake(
          `${quote(name)} is ${describeType(field.type)}, so it cannot be picked from ${quote(source)}.`,
          `Each of those is ${describeType(wrong)}.`,
        );
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      sources.error(locationOf(["choices", name]), error.message, error.remedy);
    }
  }
}

/** A list is put together from picked elements, and a map from picked keys. */
function pickedOf(type: Type): Type {
  return type.kind === "list" ? type.of : type.kind === "map" ? type.key : type;
}

function typeOfOthers(param: string, bodies: GameNames["bodies"]): Type {
  const seen = bodies.flatMap(({ machine }) => [...machine.model.synced].filter(([, scope]) => scope !== "owner"));
  const found = seen.find(([{ name }]) => name === param);
  if (found) return found[0].type;
  throw new Mistake(`No kind syncs ${quote(param)} to others.`, "List it under sync, as view or room.");
}

function typeOfSource(source: string, field: Variable, { kinds, groups, bodies, data }: GameNames): Type {
  const params = kinds.flatMap(({ role, machine: { model } }) =>
    [...(role === "npc" ? [] : model.params.values())].map((param) => {
      const scope = model.synced.get(param);
      const name = role === "match" ? `match.${param.name}` : param.name;
      return { name, type: param.type, isSent: scope !== undefined && (role === "player" || scope !== "owner") };
    }),
  );
  const { type } = params.find(({ name, isSent }) => name === source && isSent) ?? {};
  // A number picks from any list, by its index.
  if (type?.kind === "list") return field.type.kind === "number" ? NUMBER : type.of;
  if (type?.kind === "map") return type.key;
  if (type) throw new Mistake(`${quote(source)} is ${describeType(type)}.`, "Name a list or a map.");
  const [through, read] = source.split(".");
  if (
    read !== undefined &&
    params.some(({ name, type, isSent }) => name === through && type.kind === "number" && isSent)
  )
    return typeOfOthers(read, bodies);
  const { tables = {} } = data;
  if (Object.hasOwn(tables, source)) {
    if (tables[source].isPublic) return typeof tables[source].keys[0] === "number" ? NUMBER : TEXT;
    throw new Mistake(
      `Clients are not sent the table ${quote(source)}.`,
      "Give it public: true, or list the values here.",
    );
  }
  if (groups.includes(source)) return NUMBER;
  if (params.some(({ name }) => name === source))
    throw new Mistake(`Clients are not sent ${quote(source)}.`, "List it under sync.");
  const known = [...params.filter(({ isSent }) => isSent).map(({ name }) => name), ...Object.keys(tables), ...groups];
  throw new Mistake(`${quote(source)} is no table, param or group.`, suggest(source, known));
}
