import type { Value } from "../fsm/index.js";
import type { GameTypes, MachineTypes, TypedRules } from "../protocol/index.js";
import type { EntityState } from "../world/index.js";
import type { Tables } from "./connection/tables.js";
import type { Controls } from "./input/controls.js";
import type { MatchView, PlayerView, Transition } from "./scene/roster.js";
import type { Scene, Sprite } from "./scene/scene.js";

/** The rules of a game whose type is not given. Any name is then accepted. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- so that any typed Game is also a plain one
export type AnyRules = any;

/** The types of a Game's members, such as `TypesOf<typeof rules>["sprite"]`. */
export type TypesOf<Rules extends TypedRules> = unknown extends Rules ? Untyped : Typed<NonNullable<Rules["types"]>>;

interface Untyped {
  me: EntityState;
  entity: EntityState;
  player: PlayerView;
  match: MatchView | undefined;
  sprite: Sprite;
  scene: Scene;
  transition: Transition;
  effect: { from: string; to: string };
  controls: Controls;
  commands: Record<string, Record<string, Value>>;
  tables: Tables;
  map: string;
  class: unknown;
}

interface Typed<T extends GameTypes> {
  me: Me<T["player"], T>;
  entity: Entity<T["player"] | T["npc"], T>;
  player: Player<T["player"], T>;
  match: Match<NonNullable<T["match"]>> | Extract<T["match"], undefined>;
  sprite: Drawn<T["player"] | T["npc"], T>;
  scene: With<Scene, { entities: Drawn<T["player"] | T["npc"], T>[] }>;
  transition: Change<T["player"] | T["npc"], T>;
  effect: { from: T["player"]["state"]; to: T["player"]["state"] };
  controls: Partial<T["controls"]>;
  commands: { [Name in keyof T["commands"]]: Fields<T["commands"][Name]> };
  tables: T["tables"];
  map: T["map"];
  class: T["player"]["kind"];
}

/** The same members as one object, which is how an error or a tooltip then shows it. */
type Flat<T> = { [K in keyof T]: T[K] } & {};
type With<Base, Changes> = Flat<Omit<Base, keyof Changes> & Changes>;
type Fields<F> = [keyof F] extends [never] ? Record<string, never> : Partial<F>;

/** The own player is among those in view, so it may have its owner's params there. */
type InView<M extends MachineTypes> = M["room"] & M["view"] & Partial<M["owner"]>;
type Known<M extends MachineTypes, T extends GameTypes, Params> = {
  kind: M["kind"];
  team: T["team"];
  params: Flat<Params>;
};

/* Each of these is a union by `kind`, so a test of `kind` gives the states and params of that kind. */

type Me<M, T extends GameTypes> = M extends MachineTypes
  ? With<EntityState, Known<M, T, M["room"] & M["view"] & M["owner"]> & { states: M["state"][] }>
  : never;
type Entity<M, T extends GameTypes> = M extends MachineTypes
  ? With<EntityState, Known<M, T, InView<M>> & { states: M["state"][] }>
  : never;
type Player<M, T extends GameTypes> = M extends MachineTypes
  ? With<PlayerView, Known<M, T, M["room"] & Partial<M["view"] & M["owner"]>>>
  : never;
type Drawn<M, T extends GameTypes> = M extends MachineTypes
  ? With<Sprite, Known<M, T, InView<M>> & { states: { name: M["state"]; seconds: number }[] }>
  : never;

type Change<M extends MachineTypes, T extends GameTypes> = With<
  Transition,
  { entity: Entity<M, T>; from: M["state"]; to: M["state"] }
>;

/** Matches have no `kind` to tell them apart, so a param that only some maps' matches have is optional. */
type Match<M extends MachineTypes> = [M] extends [never]
  ? never
  : With<MatchView, { states: M["state"][]; params: Merged<M extends unknown ? M["room"] & M["view"] : never> }>;
type Merged<Union> = Flat<
  Pick<Union, keyof Union> & { [K in Union extends unknown ? keyof Union : never]?: ValueIn<Union, K> }
>;
type ValueIn<Union, K> = Union extends unknown ? Union[K & keyof Union] : never;
