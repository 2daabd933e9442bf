import type { Scalar, SyncScope, Value } from "../../fsm/index.js";
import type { Widen } from "../../fsm/internal.js";
import type { Classes, MachinesOf, MapNames, Matches, PlayerMachines, Teams, Written } from "./game.js";
import type { FieldsOf, Get, Keys, LeavesOf, Linked, ParamsOf, Unless, ValuesOf } from "./names.js";

/** The `GameTypes` of a game in TypeScript. What is in other files than modules takes any name. */
export interface Sent<W extends Written> {
  player: Kinds<Classes<W>, W>;
  npc: Kinds<W["npcs"], W>;
  match: Match<Matches<W>> | NoMatch<W>;
  team: Teams<W["team"]>;
  map: MapNames<W>;
  controls: { [Name in Axes<W> | W["button"] | "cancel"]: Name extends W["button"] | "cancel" ? boolean : number };
  commands: { [Name in W["command"]]: CommandFields<PlayerMachines<W>, Linked<Matches<W>>, Name> };
  tables: {
    [Name in Keys<W["tables"]> as true extends Get<Get<W["tables"], Name>, "public"> ? Name : never]: Rows;
  };
}

type Rows = Readonly<Record<string, Readonly<Record<string, Scalar>>>>;

type Axes<W extends Written> =
  | "moveX"
  | "moveY"
  | (true extends W["aim"] ? "aim" : never)
  | (true extends W["pointer"] ? "pointerX" | "pointerY" : never);

type Kinds<All, W extends Written> = {
  [Name in Keys<All>]: Machine<Get<All, Name> extends { table: string } ? string : Name, MachinesOf<Get<All, Name>, W>>;
}[Keys<All>];

type Match<Definition> = Definition extends unknown ? Machine<"match", Linked<Definition>> : never;
type NoMatch<W extends Written> = [W["match"]] extends [never]
  ? [W["maps"]] extends [never]
    ? undefined
    : ValuesOf<W["maps"]> extends { match: unknown }
      ? never
      : undefined
  : never;

interface Machine<Kind, M> {
  kind: Kind;
  state: Unless<M, string, LeavesOf<M>>;
  room: Unless<M, Record<string, Value>, Synced<M, "room">>;
  view: Unless<M, object, Synced<M, "view">>;
  owner: Unless<M, object, Synced<M, "owner">>;
}

type Synced<M, Scope extends SyncScope> = Widen<{
  [Param in keyof ParamsOf<M> as Scope extends Get<Get<M, "sync">, Param> ? Param : never]: ParamsOf<M>[Param];
}>;

/** The server fills in the match's field `player`. */
type CommandFields<Players, Match, Name> = Unless<
  Players | Match,
  Record<string, Value>,
  Widen<FieldsOf<Players, Name> & Omit<FieldsOf<Match, Name>, "player">>
>;
