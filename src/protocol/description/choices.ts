import type { Value } from "../../fsm/index.js";
import { type ConditionSubject, type Known, mayHold, type PublicExpression } from "./conditions.js";

type Scalar = number | string;

/** Where the values of a command's field come from. All of it is sent to clients anyway. */
export type Choices =
  | { values: Scalar[] }
  /** Its keys. `columns` are those that the command reads. */
  | { table: string; columns: string[] }
  /** A map's keys, or a list's elements or indexes. */
  | { of: ConditionSubject; param: string; by?: "index" }
  /** The one value that the entity whose ref is in the player's param `through` has now. */
  | { through: string; param: string }
  /** The refs of the players and of the entities in view; with a name, only `players` or that kind or team. */
  | { group: string | null };

/** How a field is filled in. With no `choices`, it is typed. */
export interface FieldInput {
  /** In characters, for text. */
  max?: number;
  choices?: Choices[];
}

/** What a client needs to offer a command. */
export interface CommandForm {
  /** False while the command is sure to be refused. */
  condition: PublicExpression;
  inputs: Record<string, FieldInput>;
}

export interface Bystander {
  ref: number;
  kind: string;
  team: string;
  isPlayer: boolean;
  params: Known["me"]["params"];
}

export interface Surroundings extends Known {
  /** The players of the room, and the NPCs in view. */
  entities(): Bystander[];
}

export interface Option {
  value: Scalar;
  from: Choices;
  /** False if the command would be refused for an amount, such as a price. */
  isPossible: boolean;
}

/** What a field can be now. A value that would be refused for more than an amount is left out. */
export function optionsFor(form: CommandForm, field: string, initial: Value, known: Surroundings): Option[] {
  const options = new Map<Scalar, Option>();
  for (const from of form.inputs[field].choices ?? []) {
    for (const found of valuesOf(from, known)) {
      const value = typeof initial === "number" ? Number(found) : found;
      // A list or a map is put together from several options.
      const fields = typeof initial === "object" ? {} : { [field]: value };
      if (options.has(value) || !mayHold(form.condition, known, fields, true)) continue;
      options.set(value, { value, from, isPossible: mayHold(form.condition, known, fields) });
    }
  }
  return [...options.values()];
}

function valuesOf(choices: Choices, known: Surroundings): Scalar[] {
  if ("values" in choices) return choices.values;
  if ("table" in choices) return known.tables![choices.table].keys;
  if ("through" in choices) {
    const other = known.entities().find(({ ref }) => ref === known.me.params[choices.through]);
    return other && Object.hasOwn(other.params, choices.param) ? [other.params[choices.param] as Scalar] : [];
  }
  if ("group" in choices) {
    const { me } = known;
    const rank = ({ ref, isPlayer }: Bystander) => (ref === me.ref ? 2 : Number(!isPlayer));
    const members = known.entities().filter((entity) => isIn(choices.group, entity));
    return members.sort((a, b) => rank(a) - rank(b) || a.ref - b.ref).map(({ ref }) => ref);
  }
  const value = known[choices.of]?.params[choices.param] ?? [];
  return Array.isArray(value) && !choices.by ? (value as Scalar[]) : Object.keys(value);
}

function isIn(group: string | null, entity: Bystander): boolean {
  if (group === "players") return entity.isPlayer;
  return group === null || group === entity.kind || group === entity.team;
}
