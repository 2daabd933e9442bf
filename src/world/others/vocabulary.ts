import type { MachineDefinition } from "../../fsm/index.js";
import {
  type Asker,
  BOOLEAN,
  describeType,
  type HostFunction,
  listOf,
  Mistake,
  NUMBER,
  type Query,
} from "../../fsm/internal.js";
import { quote, type Type, unknownName, type Vocabulary } from "../../fsm/internal.js";
import { BUILT_IN_TEAMS } from "../match/teams.js";
import {
  type Attribute,
  attributeOf,
  isPosition,
  isTrait,
  type Onlooker,
  type OthersQuery,
  TRAITS,
} from "./attributes.js";
import { MAP_FUNCTIONS } from "./map-functions.js";
import { declaredType, type GameOutline } from "./outline.js";
import { PERCEPTION } from "./perception.js";
import { tableQuery } from "./tables.js";

const REFS = listOf(NUMBER);
/** Groups in every game. A kind or a team of the same name comes first. */
export const BUILT_IN_GROUPS = ["players", "allies", "enemies"];
/** The senses that hold a ref. */
const REF_SENSES = ["target", "spawner"];

const hostOf = (asker: Asker) => asker.host as Onlooker | undefined;

/** What a game's expressions can read beside their own values: the match, tables, groups and others. */
export class WorldVocabulary implements Vocabulary {
  readonly functions = new Map<string, HostFunction>([
    ...PERCEPTION,
    ...MAP_FUNCTIONS,
    [
      "near",
      { takes: [NUMBER, "name"], required: 1, example: "near(100, allies)", query: ([group]) => this.near(group) },
    ],
  ]);

  constructor(
    private readonly outline: GameOutline,
    private readonly own: MachineDefinition,
  ) {}

  input(form: string, names: string[]): { type: Type; shared: boolean } | undefined {
    const [owner, name] = names;
    if (form === "ref")
      return REF_SENSES.includes(owner) && !this.table(owner) ? { type: NUMBER, shared: false } : undefined;
    if (form === "team") {
      if (names.length !== 1) throw new Mistake("team takes one name.", "Write team(red).");
      return { type: BOOLEAN, shared: false };
    }
    if (form === "count") {
      if (names.length < 1 || names.length > 2)
        throw new Mistake("count takes a group, and maybe a state.", "Write count(wolf) or count(players, dead).");
      return { type: NUMBER, shared: true };
    }
    if (owner !== "match" || (form !== "." && form !== "in")) return undefined;
    const { match } = this.outline;
    if (!match)
      throw new Mistake("This game has no match.", "Name its machine in the room file, as match: match.yaml.");
    if (form === "in" && !match.states.includes(name)) throw unknownName("state of the match", name, match.states);
    if (form === "." && !Object.hasOwn(match.params, name))
      throw unknownName("param of the match", name, Object.keys(match.params));
    return { type: form === "in" ? BOOLEAN : declaredType(name, match.params[name]), shared: true };
  }

  name(name: string): Query | undefined {
    if (name === "self") return { type: NUMBER, isRemote: false, answer: (asker) => hostOf(asker)?.refOf(asker.id) };
    const table = this.table(name);
    if (table) return tableQuery(name, table);
    if (!this.groups().includes(name)) return undefined;
    return ofOthers(REFS, (asker) => hostOf(asker)?.others?.members(asker, name) ?? asker.abort());
  }

  names(): string[] {
    return [...Object.keys(this.outline.tables ?? {}), ...this.groups()];
  }

  member(name: string): Query {
    if (isTrait(name)) return through(attributeOf("trait", name, TRAITS[name]));
    const { kinds } = this.outline;
    if (!kinds) return through(attributeOf("param", name, declaredType(name, this.own.params?.[name] ?? 0)));
    const types = kinds.params.filter(([known]) => known === name).map(([, type]) => type);
    if (types.length === 1) return through(attributeOf("param", name, types[0]));
    if (types.length > 1) {
      const [one, other] = types.map(describeType);
      throw new Mistake(`${quote(name)} is ${one} in one kind and ${other} in another.`, "Rename one.");
    }
    const { remedy } = unknownName("param", name, [...kinds.params.map(([known]) => known), ...Object.keys(TRAITS)]);
    throw new Mistake(`No kind has the param ${quote(name)}.`, remedy);
  }

  trait(name: string): Query | undefined {
    if (!isTrait(name)) return undefined;
    const answer = (asker: Asker) => {
      // A sleeper walks on without being told.
      if (isPosition(name)) asker.dueNextStep();
      return hostOf(asker)?.traitOf(asker.id, name);
    };
    return { type: TRAITS[name], isRemote: false, answer };
  }

  state(name: string): Query {
    const states = this.outline.kinds?.states;
    if (states && !states.includes(name))
      throw new Mistake(`No kind has the state ${quote(name)}.`, unknownName("state", name, states).remedy);
    return through(attributeOf("state", name, BOOLEAN));
  }

  private near(group: string | undefined): Query {
    if (group !== undefined && !this.groups().includes(group)) throw unknownName("group", group, this.groups());
    return ofOthers(REFS, (asker, radius: number) => {
      const others = hostOf(asker)?.others;
      return others ? others.near(asker, radius, group) : asker.abort();
    });
  }

  private table(name: string) {
    const { tables = {} } = this.outline;
    return Object.hasOwn(tables, name) ? tables[name] : undefined;
  }

  private groups(): string[] {
    return [...BUILT_IN_GROUPS, ...(this.outline.kinds?.groups ?? BUILT_IN_TEAMS)];
  }
}

export function readsOthers(query: Query): query is OthersQuery {
  return "attribute" in query;
}

function ofOthers(type: Type, answer: Query["answer"], attribute?: Attribute): OthersQuery {
  return { type, isRemote: true, answer, attribute };
}

function through(attribute: Attribute): OthersQuery {
  const answer = (asker: Asker, ref: number) => {
    const others = hostOf(asker)?.others;
    return others ? others.read(asker, ref, attribute) : asker.abort();
  };
  return { ...ofOthers(attribute.type, answer, attribute), readsPlaces: isPosition(attribute.name) };
}
