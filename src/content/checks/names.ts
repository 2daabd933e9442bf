import { quote, type Raw, suggest } from "../../fsm/internal.js";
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
  /** False if a generator has failed, so that any name may be one of its objects. */
  readonly knowsPlaces: boolean;
  /** The groups of kinds that tables make. */
  readonly tableGroups: string[];
  private readonly arguments = new Map<string, Raw[]>();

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
    this.places = new Set(reached.flatMap((map) => maps.get(map)?.places?.map(({ name }) => name) ?? []));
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
    if (!this.arguments.has(action)) {
      const calls = this.kinds.flatMap(({ machine }) => machine.model.calls.filter(({ name }) => name === action));
      this.arguments.set(
        action,
        calls.map(({ argument }) => Object(argument)),
      );
    }
    return this.arguments.get(action)!;
  }

  /** The kinds that can be in a group. Anyone may change teams. */
  membersOf(group: string): LoadedKind[] {
    if (this.teams.includes(group)) return this.bodies;
    return this.bodies.filter(
      ({ name, role, row }) => name === group || row?.group === group || (group === "players" && role === "player"),
    );
  }

  /** The kinds of the NPCs whose spawns have this name. */
  npcsNamed(name: string): LoadedKind[] {
    const spawns = this.reached.flatMap((map) => this.maps.get(map)?.spawns ?? []);
    const named = new Set(spawns.filter((spawn) => spawn.name === name).map(({ kind }) => kind));
    return this.bodies.filter((kind) => kind.role === "npc" && named.has(kind.name));
  }

  /** All that a name stands for, outside any one machine. */
  meaningsOf(name: string): string[] {
    return [...this.groupMeaningsOf(name), ...(this.places.has(name) ? ["an object of the map"] : [])];
  }

  private groupMeaningsOf(name: string): string[] {
    const kinds = this.bodies.filter((kind) => kind.name === name);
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
