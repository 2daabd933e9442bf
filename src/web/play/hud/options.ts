import type { Game } from "../../../client/index.js";
import type { Value } from "../../../fsm/index.js";
import { type Bystander, ELEMENTS, type Option, rowsOf, type Surroundings } from "../../../protocol/internal.js";
import { captionOf, format, formatKey, matchOf, nameOfRef, wordFor } from "./words.js";

/** An option with what the player reads: its name, and a note such as its price. */
export interface NamedOption extends Pick<Option, "value" | "isPossible"> {
  name: string;
  note: string;
}

export function surroundingsOf(game: Game): Surroundings {
  const { predicted, match, info, players, entities } = game;
  const bystanders = (all: Iterable<Omit<Bystander, "isPlayer">>, isPlayer: boolean) =>
    [...all].map(({ ref, kind, team, params }) => ({ ref, kind, team, params, isPlayer }));
  const npcs = () => [...entities.values()].filter(({ id }) => !players.has(id));
  return {
    me: predicted,
    match,
    tables: info.tables,
    entities: () => [...bystanders(players.values(), true), ...bystanders(npcs(), false)],
  };
}

export function nameOption(game: Game, option: Option): NamedOption {
  const [name, note = ""] = describe(game, option);
  return { value: option.value, isPossible: option.isPossible, name, note };
}

function describe(game: Game, { value, from }: Option): [name: string, note?: string] {
  if ("values" in from || "through" in from) return [wordFor(game, String(value))];
  if ("group" in from) return [nameOfRef(game, value as number)];
  if ("table" in from) {
    const row = rowsOf(game.info.tables![from.table])[value];
    const columns = from.columns.filter((column) => captionOf(game, column));
    return [
      wordFor(game, String(value)),
      columns.map((column) => `${captionOf(game, column)} ${row[column]}`).join(", "),
    ];
  }
  const { kind, params } = from.of === "me" ? game.predicted : matchOf(game);
  const whole = params[from.param] as Record<string, Value>;
  const element = (part: Value) => format(game, kind, from.param + ELEMENTS, part);
  if (Array.isArray(whole)) return [element(from.by ? whole[value as number] : value)];
  return [formatKey(game, kind, from.param, String(value)), whole[value] === true ? "" : element(whole[value])];
}
