import { formatProblem, quote, suggest } from "../../fsm/internal.js";
import type { Art } from "../../protocol/internal.js";
import type { Rules } from "../../world/index.js";
import { type GameData, joinOutlines, outlineMatch, teamNames, Tile } from "../../world/internal.js";
import { Images } from "../art/images.js";
import { resolveBeside } from "../machines/machines.js";
import { Sources } from "../source/sources.js";
import { type GameMap, mapFrom, readMap } from "../tiled/map.js";
import { generateFile, type Generator } from "./generate.js";
import { type ListedKind, type LoadedKind } from "./kinds.js";
import type { MapEntry } from "./maps.js";
import { type RoomFile, settingsOfMap, type UncheckedRoom } from "./room-file.js";
import type { GameScope } from "./scope.js";
import { gatherPlaces, gatherSpawns } from "./spawns.js";

const EMPTY: GameMap = {
  tiles: { columns: 1, rows: 1, tileWidth: 32, tileHeight: 32, runs: [Tile.Empty, 1] },
  origin: { x: 0, y: 0 },
  spawns: [],
  objects: [],
  places: [],
};

/** The data that all of a game's maps share. Its kinds have the matches of all. */
export type CommonData = Omit<GameData, "map" | "spawns">;

/** What every map of a game is read with. */
export interface MapContext {
  file: string;
  written: UncheckedRoom;
  kinds: ListedKind[];
  scope: GameScope;
}

/** Reads one of a game's maps, from its file or its generator, and makes the rules of its rooms. */
export class MapLoader {
  constructor(
    readonly entry: MapEntry,
    private readonly game: MapContext,
  ) {}

  get isGenerated(): boolean {
    return typeof this.entry.settings.generate === "string";
  }

  /** A generated map is empty until it has a room. */
  read(images: Images, sources: Sources): GameMap | undefined {
    const { file, written } = this.game;
    const { map } = this.entry.settings;
    if (this.isGenerated) return this.generator(sources) && EMPTY;
    if (written.raw.world === "none") return EMPTY;
    if (typeof map !== "string") return undefined;
    return readMap(resolveBeside(file, map), this.mapSettings(images), sources, this.locationOf("map"));
  }

  /** Call only for a game whose room file and machines have loaded. */
  rulesWith(map: GameMap, common: CommonData, sources: Sources): Rules {
    const { name } = this.entry;
    const { scope, written } = this.game;
    const room: RoomFile = written.room!;
    const all = this.game.kinds as LoadedKind[];
    const isHere = ({ maps }: LoadedKind) => maps?.includes(name) ?? true;
    const [kinds, others] = [all.filter(isHere), all.filter((kind) => !isHere(kind))];
    const otherMatches = joinOutlines(others.map(({ machine }) => outlineMatch(machine.definition)));
    const { spawns, maxPlayers = common.maxPlayers } = settingsOfMap(room, name);
    const data: GameData = {
      ...common,
      mapName: name,
      ...(this.isGenerated && { isGenerated: true }),
      maxPlayers,
      kinds: common.kinds.filter((_, index) => isHere(all[index])),
      map: map.tiles,
      spawns: [],
      ...(otherMatches && { otherMatches }),
    };
    if (!this.isGenerated || map !== EMPTY) {
      data.spawns = gatherSpawns(map, { spawns, locationOf: this.locationOf }, data, kinds, sources);
      data.places = gatherPlaces(map, data.spawns);
    }
    const { code, shared, onJoin, onLeave } = scope;
    return { data, machines: kinds.map(({ machine }) => machine), code, shared, onJoin, onLeave };
  }

  /** The rules of one room of a generated map. Rejects with the cause. Its images are added to `served`. */
  async generate(seed: number, common: CommonData, served: Images, sources = new Sources()): Promise<Rules> {
    const name = String(this.entry.settings.generate);
    const images = new Images(sources);
    try {
      const file = await generateFile({ name, generator: this.generator(sources)! }, seed, this.game.file, sources);
      const map = file && mapFrom(file, this.mapSettings(images), sources);
      const rules = map && this.rulesWith(map, common, sources);
      const problem = sources.problems.find(({ severity }) => severity === "error");
      if (problem) throw new Error(formatProblem({ ...problem, file: undefined, line: undefined }));
      for (const [path, image] of images.files) served.files.set(path, image);
      const art: Pick<Art, "images" | "map"> = { images: images.list, map: map!.art };
      rules!.data.mapArt = JSON.stringify(art);
      return rules!;
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      throw new Error(`The generator ${quote(name)} failed for the seed ${seed}: ${cause}`, { cause: error });
    }
  }

  readonly locationOf = (key: string, ...path: PropertyKey[]) =>
    this.game.written.locationOf([...this.entry.pathOf(key), ...path]);

  private generator(sources: Sources): Generator | undefined {
    const { exports = {} } = this.game.scope;
    const name = String(this.entry.settings.generate);
    const functions = Object.keys(exports).filter((key) => typeof exports[key] === "function");
    if (functions.includes(name)) return exports[name] as Generator;
    const remedy = suggest(name, functions, "Export it from the file that module names.");
    return sources.error(this.locationOf("generate"), `The module exports no function ${quote(name)}.`, remedy);
  }

  private mapSettings(images: Images) {
    const { kinds, written } = this.game;
    const { raw, room } = written;
    const bodies = kinds.filter(({ role }) => role !== "match").map(({ name }) => name);
    const teams = teamNames({ teams: Array.isArray(raw.teams) ? raw.teams.map(String) : [] });
    const solid = room && settingsOfMap(room, this.entry.name).solid;
    return {
      kinds: [...new Set(["player", ...bodies, ...teams])],
      images,
      isTop: raw.world === "top",
      solid: solid?.map((name, index) => ({ name, location: this.locationOf("solid", index) })),
      usedNames: new Set(kinds.flatMap(({ machine }) => machine?.model.writtenNames ?? [])),
    };
  }
}
