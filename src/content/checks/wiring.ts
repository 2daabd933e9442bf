import { distance } from "fastest-levenshtein";
import { parse } from "yaml";
import type { Machine, Value } from "../../fsm/index.js";
import { isRaw, quote, suggest, isNumeric, toDatum, toPlain, type Variable } from "../../fsm/internal.js";
import { type GameData, SENSES } from "../../world/internal.js";
import type { SourceLocation, Sources } from "../source/sources.js";

/* Checks of the names by which machines, the world and the map reach each other. */

/** A name one letter from these senses, such as `spawned` or `targets`, is a real word and not a typo. */
const EXACT_MATCH_SENSES = ["spawner", "target", "targetX", "targetY", "immune"];

export function checkSenses(
  { model, definition }: Machine,
  buttons: string[],
  room: Pick<GameData, "pointer">,
  sources: Sources,
): void {
  const senses = new Map(Object.entries(SENSES).filter(([, { needs }]) => !needs || room[needs]));
  const given = new Map<string, string>([
    ...[...senses].map(([name, { type }]) => [name, type] as const),
    ...buttons.map((name) => [name, "boolean"] as const),
  ]);
  for (const { name, type: declared } of [...model.params.values()].filter(
    ({ isField, isInput }) => !isField && !isInput,
  )) {
    const location = sources.locationOf([definition.params!, name]);
    const type = given.get(name);
    const near = [...given.keys()].find((sense) => {
      const maxTypos = sense.length > 7 ? 2 : EXACT_MATCH_SENSES.includes(sense) ? 0 : 1;
      return sense.length > 5 && distance(sense.toLowerCase(), name.toLowerCase()) <= maxTypos;
    });
    if (type && declared.kind !== type) {
      sources.error(
        location,
        `The world sets ${quote(name)} to a ${type}.`,
        `Start it at ${type === "number" ? "a number" : "false"}.`,
      );
    } else if (!type && near && !model.params.has(near)) {
      sources.warn(location, `The world does not set ${quote(name)}.`, `Did you mean ${quote(near)}?`);
    }
  }
  for (const name of [...model.tuning.keys()].filter((name) => senses.has(name))) {
    sources.warn(
      sources.locationOf([definition.tuning!, name]),
      `The world sets ${quote(name)} only as a param.`,
      "Move it to params.",
    );
  }
}

/** Refuses an NPC's param that is synced to the whole room, since a client has an NPC only while it is in view. */
export function checkSync(kind: string, { model, definition }: Machine, sources: Sources): void {
  for (const [{ name }, scope] of model.synced) {
    if (scope !== "room") continue;
    const location = sources.locationAtPath(definition.sync!, [name]);
    sources.error(
      location,
      `The NPC ${quote(kind)} cannot sync ${quote(name)} to the whole room.`,
      `Write sync: { ${name}: view } in its own file.`,
    );
  }
}

/** Warns of a button that every player's machine ignores, and of a key that does two things. */
export function checkButtons(
  players: Machine[],
  { buttons, keys }: GameData,
  locationOf: (button: string) => SourceLocation,
  sources: Sources,
): void {
  const names = players.flatMap(({ model }) => [...model.params.keys(), ...model.triggers.keys()]);
  for (const button of buttons.slice(1)) {
    if (!names.includes(button)) {
      sources.warn(locationOf(button), `The player has no param or trigger ${quote(button)}.`, suggest(button, names));
    }
    const other = Object.keys(keys).find(
      (control) => control !== button && keys[control].some((key) => keys[button].includes(key)),
    );
    if (other)
      sources.warn(locationOf(button), `${quote(button)} shares a key with ${quote(other)}.`, "Give each its own.");
  }
}

/** Warns of a strike's effect or an alert that no machine of the game listens for. */
export function checkMessages(machines: Machine[], sources: Sources): void {
  const declaredTriggers = new Set(machines.flatMap(({ model }) => [...model.triggers.keys()]));
  const visit = (value: unknown): void => {
    if (Array.isArray(value)) return value.forEach(visit);
    if (!isRaw(value)) return;
    for (const [action, key] of [
      ["strike", "effect"],
      ["shoot", "effect"],
      ["hurt", "effect"],
      ["alert", "trigger"],
    ]) {
      const argument = value[action];
      if (!isRaw(argument) || typeof argument[key] !== "string" || declaredTriggers.has(argument[key])) continue;
      const remedy = suggest(argument[key], declaredTriggers, "Declare it in the machines that should react.");
      sources.warn(sources.locationOf([argument, key]), `No machine has the trigger ${quote(argument[key])}.`, remedy);
    }
    Object.values(value).forEach(visit);
  };
  for (const { definition } of machines) visit(definition);
}

/** Tiled's default type of property is text, and it has no lists or maps, so text is read as what the param holds. */
function fromProperty({ type }: Variable, written: unknown): unknown {
  if (type.kind === "text") return typeof written === "number" ? String(written) : written;
  if (typeof written !== "string") return written;
  if (!isNumeric(type)) return parse(written);
  return /^\s*(true|false|-?\d+(\.\d+)?)\s*$/.test(written) ? JSON.parse(written) : written;
}

/** Converts a spawn's properties to params. An unknown one is only a warning, since it may be for another tool. */
export function spawnParams(
  given: [string, unknown][],
  machines: Machine[],
  location: () => SourceLocation,
  sources: Sources,
) {
  const params: [string, Value][] = [];
  for (const [name, written] of given) {
    const { model } = machines.find(({ model }) => model.params.has(name)) ?? machines[0];
    const param = model.params.get(name);
    if (!param) {
      const remedy = model.tuning.has(name) ? "It is tuning; make it a param." : suggest(name, model.params.keys());
      sources.warn(location(), `${quote(model.id)} has no param ${quote(name)}, so it is not set.`, remedy);
      continue;
    }
    try {
      params.push([name, toPlain(param.type, toDatum(param, fromProperty(param, written)))]);
    } catch (error) {
      sources.error(location(), (error as Error).message, "Change the value or its type.");
    }
  }
  return params.length > 0 ? Object.fromEntries(params) : undefined;
}
