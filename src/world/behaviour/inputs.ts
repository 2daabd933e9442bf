import type { Code, MachineDefinition } from "../../fsm/index.js";
import { isRaw, Mistake, type Raw, unknownName } from "../../fsm/internal.js";

/* What a game's expressions can read beside their own values: `team(red)`, `count(wolf)`, `match.round`, `in(match.play)`. */

/** What other machines can read of the match. */
export interface MatchOutline {
  /** Each with its starting value, which gives its type. */
  params: Record<string, unknown>;
  states: string[];
}

/** It takes a definition that has not been checked, since the match may read itself. */
export function outlineMatch(definition: MachineDefinition): MatchOutline {
  const statesOf = (body: unknown): string[] => {
    const { states, regions } = isRaw(body) ? body : ({} as Raw);
    return Object.entries(Object(states ?? regions)).flatMap(([name, child]) => [name, ...statesOf(child)]);
  };
  return { params: { ...definition.params }, states: statesOf(definition) };
}

/** @internal */
export function inputsFor(match: MatchOutline | undefined): Code["input"] {
  return (form, names) => {
    if (form === "team") {
      if (names.length !== 1) throw new Mistake("team takes one name.", "Write team(red).");
      return { boolean: true, shared: false };
    }
    if (form === "count") {
      if (names.length < 1 || names.length > 2)
        throw new Mistake("count takes a group, and maybe a state.", "Write count(wolf) or count(players, dead).");
      return { boolean: false, shared: true };
    }
    const [owner, name] = names;
    if (owner !== "match" || (form !== "." && form !== "in")) return undefined;
    if (!match)
      throw new Mistake("This game has no match.", "Name its machine in the room file, as match: match.yaml.");
    if (form === "in" && !match.states.includes(name)) throw unknownName("state of the match", name, match.states);
    if (form === "." && !Object.hasOwn(match.params, name))
      throw unknownName("param of the match", name, Object.keys(match.params));
    return { boolean: form === "in" || typeof match.params[name] === "boolean", shared: true };
  };
}
