import { parse } from "yaml";
import { quote, suggest, toDatum, toPlain } from "../../fsm/internal.js";
import { type Character, classOf } from "../../game/internal.js";
import type { Rules } from "../../world/index.js";

export interface Edits {
  /** Each as `gold=100`. */
  params: string[];
  name?: string;
  map?: string;
}

/** The character with these changes. Throws, with the cause, if the game could not take one. */
export function edited(character: Character, { params, name, map }: Edits, game: Rules): Character {
  if (params.length === 0 && name === undefined && map === undefined)
    throw new Error("Give something to change, such as gold=100, --name or --map.");
  const maps = [...game.maps!.keys()];
  if (map !== undefined && !maps.includes(map)) throw new Error(`Unknown map ${quote(map)}. ${suggest(map, maps)}`);
  const { saved = [] } = classOf(game, character.kind).model;
  const values = params.map((assignment) => {
    const [, key, text] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
    if (key === undefined) throw new Error(`Write ${quote(assignment)} as a param and its value, such as gold=100.`);
    const param = saved.find(({ name }) => name === key);
    const names = saved.map(({ name }) => name);
    if (!param) throw new Error(`Its class saves no param ${quote(key)}. ${suggest(key, names)}`);
    return [key, toPlain(param.type, toDatum(param, param.type.kind === "text" ? text : parse(text)))];
  });
  return {
    ...character,
    ...(name !== undefined && { name }),
    ...(map !== undefined && { map, instance: undefined, at: undefined, place: undefined }),
    params: { ...character.params, ...Object.fromEntries(values) },
  };
}
