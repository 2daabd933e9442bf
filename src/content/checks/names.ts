import { quote, type Raw, suggest, type Trigger } from "../../fsm/internal.js";
import { type GameData, teamNames } from "../../world/internal.js";
import type { LoadedKind } from "../room/kinds.js";
import type { CheckedRoom } from "../room/room-file.js";
import type { SourceLocation, Sources } from "../source/sources.js";

const RESERVED = new Map([
  ["players", "the group of all players"],
  ["match", "the match"],
]);
const EXPRESSION_WORDS = ["self", "allies", "enemies"];

/** The names that a game's machines can use: its groups, its matches, its maps and their objects. */
export class GameNames {
  readonly teams: string[];
  /** Every kind but the match. */
  readonly bodies: LoadedKind[];
  readonly matches: LoadedKind[];
  readonly places: Set<string>;
  /** Those of them that have an inside. */
  readonly areas: Set<string>;
  /** False if a generator has failed, so that any name may be one of its objects. */
  readonly knowsPlaces: boolean;
  /** The groups of kinds that tables make. */
  readonly tableGroups: string[];
  private readonly indexes = new Map<string, Map<unknown, unknown[]>>();

  constructor(
    readonly data: GameData,
    readonly kinds: LoadedKind[],
    /** The data of each map, and for a generated one a sample if it gave any. */
    readonly maps: Map<string, GameData | undefined>,
    private readonly sources: Sources,
    private readonly reached = [...maps.keys()],
  ) {
    this.teams = teamNames(data);
    this.bodies = kinds.filter(({ role }) => role !== "match");
    this.matches = kinds.filter(({ maps }) => maps?.some((name) => reached.includes(name)));
    this.tableGroups = [...new Set(kinds.flatMap(({ row }) => row?.group ?? []))];
    const places = reached.flatMap((map) => maps.get(map)?.places ?? []);
    this.places = new Set(places.map(({ name }) => name));
    this.areas = new Set(places.filter(({ isArea }) => isArea).map(({ name }) => name));
    this.knowsPlaces = reached.every((map) => maps.get(map));
  }

  /** The names that a machine can use if it runs only on these maps. */
  on(maps: string[]): GameNames {
    return new GameNames(this.data, this.kinds, this.maps, this.sources, maps);
  }

  get groups(): string[] {
    return ["players", ...this.bodies.map(({ name }) => name), ...this.tableGroups, ...this.teams];
  }

  /** What any machine gives to this action, as it is written. */
  argumentsOf(action: string): Raw[] {
    return this.lookUp("calls", action, () =>
      this.kinds.flatMap(({ machine }) => machine.model.calls.map(({ name, argument }) => [name, Object(argument)])),
    );
  }

  /** The trigger of this name, of each of these kinds that has one. */
  triggersOf(kinds: LoadedKind[], name: string): Trigger[] {
    if (kinds !== this.bodies) return kinds.flatMap(({ machine }) => machine.model.triggers.get(name) ?? []);
    return this.lookUp("triggers", name, () => kinds.flatMap(({ machine }) => [...machine.model.triggers]));
  }

  /** More than one is a clash. */
  bodiesNamed(name: string): LoadedKind[] {
    return this.lookUp("bodies", name, () => this.bodies.map((kind) => [kind.name, kind]));
  }

  /** The kinds that can be in a group. Anyone may change teams. */
  membersOf(group: string): LoadedKind[] {
    if (this.teams.includes(group)) return this.bodies;
    const groupsOf = ({ name, role, row }: LoadedKind) =>
      new Set([name, row?.group ?? name, role === "player" ? "players" : name]);
    return this.lookUp("groups", group, () =>
      this.bodies.flatMap((kind) => Array.from(groupsOf(kind), (name) => [name, kind])),
    );
  }

  /** The kinds of the NPCs whose spawns have this name. */
  npcsNamed(name: string): LoadedKind[] {
    const kinds = this.lookUp<string>("spawns", name, () =>
      this.reached.flatMap((map) => this.maps.get(map)?.spawns ?? []).map((spawn) => [spawn.name, spawn.kind]),
    );
    return [...new Set(kinds)].flatMap((kind) => this.bodiesNamed(kind)).filter(({ role }) => role === "npc");
  }

  /** Makes each index when it is first needed. Without them, each of a thousand kinds would go through all the others. */
  private lookUp<T>(index: string, key: string, entries: () => [key: string | undefined, value: T][]): T[] {
    if (!this.indexes.has(index)) {
      const lists = new Map<unknown, T[]>();
      for (const [own, value] of entries()) (lists.get(own) ?? lists.set(own, []).get(own)!).push(value);
      this.indexes.set(index, lists);
    }
    return (this.indexes.get(index)!.get(key) ?? []) as T[];
  }

  /** All that a name stands for, outside any one machine. */
  meaningsOf(name: string): string[] {
    return [...this.groupMeaningsOf(name), ...(this.places.has(name) ? ["an object of the map"] : [])];
  }

  private groupMeaningsOf(name: string): string[] {
    const kinds = this.bodiesNamed(name);
    return [
      ...(RESERVED.has(name) ? [RESERVED.get(name)!] : []),
      ...kinds.map(({ role }) => (role === "npc" ? "a kind of NPC" : "a class of player")),
      ...(this.tableGroups.includes(name) ? ["a group of kinds"] : []),
      ...(this.teams.includes(name) ? ["a team"] : []),
    ];
  }

  reportClash(name: string, [one, other]: string[], location: SourceLocation | undefined): undefined {
    const message = one === other ? `${quote(name)} is ${one} twice.` : `${quote(name)} is both ${one} and ${other}.`;
    return this.sources.error(location, message, "Rename one.");
  }

  checkTeam(name: string, location: SourceLocation | undefined): void {
    if (!this.teams.includes(name))
      this.sources.error(location, `Unknown team ${quote(name)}.`, suggest(name, this.teams));
  }

  /** Reports names with two meanings, and unknown teams. A map's object clashes only where a machine names it. */
  checkRoomFile({ room, locationOf }: CheckedRoom): void {
    const check = (name: string, location: SourceLocation) => {
      const meanings = this.groupMeaningsOf(name);
      if (meanings.length > 1) this.reportClash(name, meanings, location);
    };
    this.bodies.forEach((kind, index) => {
      check(kind.name, kind.locationOf());
      const { team } = this.data.kinds[index];
      if (team !== undefined) this.checkTeam(team, kind.locationOf("team"));
    });
    for (const name of this.tableGroups) check(name, locationOf(["npcs", name]));
    room.teams?.forEach((name, index) => RESERVED.has(name) && check(name, locationOf(["teams", index])));
    for (const name of Object.keys(room.tables ?? {})) {
      const other = EXPRESSION_WORDS.includes(name) ? "a word of expressions" : this.groupMeaningsOf(name)[0];
      if (other) this.reportClash(name, ["a table", other], locationOf(["tables", name]));
    }
  }
}
