import type { z } from "zod";
import type { Code, Names, Self, Shape, Value } from "../../fsm/index.js";
import type { Actor, Rules, Seating } from "../../world/index.js";
import type { Generator } from "../room/generate.js";
import type { roomFile } from "../room/room-file.js";
import type { Exactly, Machine } from "./machine.js";
import type { FieldsOf, Get, Items, Keys, Linked, NamesIn, ParamsOf, TriggersOf, Unless, ValuesOf } from "./names.js";

/** The parts of a game that declare names, each as `defineGame` inferred it. One that is left out is `never`. */
export interface Written {
  player: unknown;
  players: unknown;
  npcs: unknown;
  match: unknown;
  maps: unknown;
  include: unknown;
  tables: unknown;
  team: string;
  command: string;
  button: string;
  aim: boolean;
  pointer: boolean;
  module: string;
  action: string;
  behaviour: string;
  task: string;
  generator: string;
}

export type Classes<W extends Written> = [W["player"]] extends [never] ? W["players"] : { player: W["player"] };
/** The machine of a kind with its parts. The rows of a table may each name a file. */
export type MachinesOf<Kind, W extends Written> = Kind extends unknown
  ? Linked<(Kind extends { machine: infer M } ? M : string) | Items<Get<Kind, "include"> | W["include"]>>
  : never;
export type PlayerMachines<W extends Written> = MachinesOf<ValuesOf<Classes<W>>, W>;
type NpcMachines<W extends Written> = MachinesOf<ValuesOf<W["npcs"]>, W>;
export type Matches<W extends Written> = W["match"] | Get<ValuesOf<W["maps"]>, "match">;
type AllMachines<W extends Written> = PlayerMachines<W> | NpcMachines<W> | Linked<Matches<W>>;

export type Teams<Own> = "heroes" | "monsters" | "neutral" | Own;
export type MapNames<W extends Written> = [W["maps"]] extends [never] ? string : Keys<W["maps"]>;
/** The kinds of a table are in its file. */
type NpcKinds<W extends Written> = [Get<ValuesOf<W["npcs"]>, "table">] extends [never] ? Keys<W["npcs"]> : string;
/** The names of a `module` are in its file. */
type OfCode<W extends Written, Name> = [W["module"]] extends [never] ? Name : string;

interface NamesOfGame<W extends Written> {
  npc: NpcKinds<W>;
  npcParam: Unless<NpcMachines<W>, string, Keys<ParamsOf<NpcMachines<W>>>>;
  trigger: Unless<AllMachines<W>, string, TriggersOf<AllMachines<W>>>;
  field: Unless<AllMachines<W>, string, Keys<FieldsOf<AllMachines<W>, TriggersOf<AllMachines<W>>>>>;
  team: Teams<W["team"]>;
  map: MapNames<W>;
  action: OfCode<W, W["action"]>;
  behaviour: OfCode<W, W["behaviour"]>;
  task: OfCode<W, W["task"]>;
}

/** The keys of a room file, from the schema that checks them. */
type Room = Frozen<z.input<typeof roomFile>>;
type Frozen<T> = T extends object ? { readonly [Key in keyof T]: Frozen<T[Key]> } : T;
type KindSettings = NonNullable<Room["player"]>;
type MapSettings = Exclude<ValuesOf<Room["maps"]>, string>;

/** A file, or a definition that may use the names of the machines `M`. */
type MachineAmong<Definition, M, W extends Written> = FileOr<Exactly<Definition, Machine<NamesIn<M>, NamesOfGame<W>>>>;
/** A conditional type leaves no name behind, so an error does not spell out its arguments. */
type FileOr<Definition> = [Definition] extends [unknown] ? string | Definition : never;

interface Kind<K, W extends Written> extends Omit<KindSettings, "machine" | "include" | "team" | "poses" | "touches"> {
  /** Its machine: a definition, or the name of a file. */
  machine?: MachineAmong<Get<K, "machine">, MachinesOf<K, W>, W>;
  /** Machines to add to its own, as further regions. */
  include?: readonly MachineAmong<Items<Get<K, "include">>, MachinesOf<K, W>, W>[];
  team?: Teams<W["team"]>;
  poses?: { [State in NamesIn<MachinesOf<K, W>>["state"]]?: ValuesOf<KindSettings["poses"]> };
  touches?: readonly ("players" | "allies" | "enemies" | Teams<W["team"]> | Keys<Classes<W>> | NpcKinds<W>)[];
}

interface NpcKind<K, W extends Written> extends Kind<K, W> {
  /** A table, each of whose rows is a kind. */
  table?: Keys<W["tables"]>;
}

interface Spawn<W extends Written> extends Omit<Items<Room["spawns"]>, "kind" | "params"> {
  kind: NpcKinds<W> | Keys<Classes<W>> | Teams<W["team"]> | "player";
  params?: { [Param in NamesOfGame<W>["npcParam"]]?: Frozen<Value> };
}

interface GameMap<Settings, W extends Written> extends Omit<MapSettings, "match" | "spawns" | "generate"> {
  match?: MachineAmong<Get<Settings, "match">, Linked<Get<Settings, "match">>, W>;
  spawns?: readonly Spawn<W>[];
  /** One of `generators`. */
  generate?: OfCode<W, W["generator"]>;
}

/** Infers `Inferred` from a value, and checks the value against `Expected` alone, so that an error is at the wrong word. */
type Checked<Inferred, Expected> = [Inferred] extends [unknown] ? NoInfer<Expected> : Inferred;

/* eslint-disable @typescript-eslint/no-explicit-any -- arguments are the game's own types */
type Action<N extends Names> = (self: Self<N, Actor>, argument: any) => void;
type Guard<N extends Names> = (self: Self<N, Actor>, ...values: any[]) => boolean;
/* eslint-enable @typescript-eslint/no-explicit-any */

/** The game's code runs for any of its machines, so it may use the names of all. */
type CodeNames<W extends Written> = NoInfer<NamesIn<AllMachines<W>>>;
type Commanded<W extends Written> = PlayerMachines<W> | Linked<Matches<W>>;

interface Seat<Kind, Team, Params> extends Omit<Seating, "kind" | "team" | "params"> {
  kind?: Kind;
  team?: Team;
  params?: Partial<Params>;
}
type Seated<Result> = NoInfer<Result> | void | Promise<NoInfer<Result> | void>;

type Replaced = keyof Written | "teams" | "commands" | "buttons" | "spawns" | "showScores";

/** What `defineGame` takes: the keys of a room file, and the game's own code. */
export interface GameDefinition<W extends Written> extends Omit<Room, Replaced> {
  /** The one class of player. */
  player?: Checked<W["player"], Kind<W["player"], W>>;
  /** Each class of player, in place of `player`. The first is the default. */
  players?: Checked<W["players"], { [Name in keyof W["players"]]: Kind<W["players"][Name], W> }>;
  /** Each kind of NPC. */
  npcs?: Checked<W["npcs"], { [Name in keyof W["npcs"]]: NpcKind<W["npcs"][Name], W> }>;
  /** The one machine that runs the room. */
  match?: Checked<W["match"], MachineAmong<W["match"], Linked<W["match"]>, W>>;
  /** Each map, in place of `map`. A new player starts on the first. */
  maps?: Checked<W["maps"], { [Name in keyof W["maps"]]: string | GameMap<W["maps"][Name], W> }>;
  /** Machines to add to that of every player and NPC, as further regions. */
  include?: Checked<W["include"], readonly MachineAmong<Items<W["include"]>, PlayerMachines<W> | NpcMachines<W>, W>[]>;
  /** Each table that expressions read, with its file. */
  tables?: Checked<W["tables"], NonNullable<Room["tables"]>>;
  /** Each player joins the smallest. */
  teams?: readonly W["team"][];
  /** The triggers that a client may fire. */
  commands?: readonly Checked<W["command"], Unless<Commanded<W>, string, TriggersOf<Commanded<W>>>>[];
  /** Each button, with its keys. */
  buttons?: { [Name in W["button"]]: readonly string[] };
  /** Whether players aim. */
  aim?: W["aim"];
  /** Whether players point. */
  pointer?: W["pointer"];
  /** Spawns besides the map's. */
  spawns?: NoInfer<readonly Spawn<W>[]>;
  /** The leaf states of the match in which a small screen too lists the players. */
  showScores?: NoInfer<readonly NamesIn<Linked<Matches<W>>>["state"][]>;
  /** A file of code, in place of the keys below. The compiler does not know its names. */
  module?: W["module"];
  /** What action lists may call. */
  actions?: { [Name in W["action"]]: Action<CodeNames<W>> | { takes: Shape; run: Action<CodeNames<W>> } };
  /** What conditions may call. */
  guards?: Record<string, Guard<CodeNames<W>>>;
  /** What a state's `behaviour` may name. */
  behaviours?: Code<CodeNames<W>, never, W["behaviour"]>["behaviours"];
  /** What a state's `invoke` may start. */
  tasks?: Code<CodeNames<W>, never, never, W["task"]>["tasks"];
  /** What a map's `generate` may name. */
  generators?: { [Name in W["generator"]]: Generator };
  /** Runs for a player who is joining. It may return what the player starts as, or throw to refuse it. */
  onJoin?(
    joining: Parameters<Rules["onJoin"] & {}>[0],
  ): Seated<Seat<Keys<Classes<W>>, Teams<W["team"]>, NamesIn<PlayerMachines<W>>["params"]>>;
  /** Runs for a player who has left, with its kind and its last params. */
  onLeave?: Rules["onLeave"];
}
