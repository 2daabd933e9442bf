import { quote, suggest } from "../../fsm/internal.js";
import { type GameData, teamNames } from "../../world/internal.js";
import type { Loaded } from "../room/kinds.js";
import type { Room } from "../room/room-file.js";
import type { SourceLocation, Sources } from "../source/sources.js";

const RESERVED = new Map([
  ["players", "the group of all players"],
  ["match", "the match"],
]);

/** The names that a game's machines can use: its groups, the match, and the map's objects. */
export class Names {
  readonly teams: string[];
  /** Every kind but the match. */
  readonly bodies: Loaded[];
  readonly match: Loaded | undefined;
  readonly places: Set<string>;

  constructor(
    readonly data: GameData,
    readonly kinds: Loaded[],
    private readonly sources: Sources,
  ) {
    this.teams = teamNames(data);
    this.bodies = kinds.filter(({ role }) => role !== "match");
    this.match = kinds.find(({ role }) => role === "match");
    this.places = new Set(data.places?.map(({ name }) => name));
  }

  get groups(): string[] {
    return ["players", ...this.bodies.map(({ name }) => name), ...this.teams];
  }

  /** The kinds that can be in a group. Anyone may change teams. */
  membersOf(group: string): Loaded[] {
    if (this.teams.includes(group)) return this.bodies;
    return this.bodies.filter(({ name, role }) => name === group || (group === "players" && role === "player"));
  }

  /** The kinds of the NPCs whose spawns have this name. */
  npcsNamed(name: string): Loaded[] {
    const named = new Set(this.data.spawns.filter((spawn) => spawn.name === name).map(({ kind }) => kind));
    return this.bodies.filter((kind) => kind.role === "npc" && named.has(kind.name));
  }

  /** All that a name stands for, outside any one machine. */
  meaningsOf(name: string): string[] {
    const kinds = this.bodies.filter((kind) => kind.name === name);
    return [
      ...(RESERVED.has(name) ? [RESERVED.get(name)!] : []),
      ...kinds.map(({ role }) => (role === "npc" ? "a kind of NPC" : "a class of player")),
      ...(this.teams.includes(name) ? ["a team"] : []),
      ...(this.places.has(name) ? ["an object of the map"] : []),
    ];
  }

  reportClash(name: string, [one, other]: string[], place: SourceLocation | undefined): undefined {
    return this.sources.error(place, `${quote(name)} is both ${one} and ${other}.`, "Rename one.");
  }

  checkTeam(name: string, place: SourceLocation | undefined): void {
    if (!this.teams.includes(name))
      this.sources.error(place, `Unknown team ${quote(name)}.`, suggest(name, this.teams));
  }

  /** The map's objects are left out, since they clash only where a machine names one. */
  checkRoomFile({ room, placeOf }: Room): void {
    const check = (name: string, path: PropertyKey[]) => {
      const meanings = this.meaningsOf(name).slice(0, this.places.has(name) ? -1 : undefined);
      if (meanings.length > 1) this.reportClash(name, meanings, placeOf(path));
    };
    this.bodies.forEach(({ name, path }, index) => {
      check(name, path);
      const { team } = this.data.kinds[index];
      if (team !== undefined) this.checkTeam(team, placeOf([...path, "team"]));
    });
    room.teams?.forEach((name, index) => RESERVED.has(name) && check(name, ["teams", index]));
  }
}
