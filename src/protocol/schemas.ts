import { schema, type SchemaType, t } from "@colyseus/schema";

/*
 * Written out field by field, because schema-codegen drops spread fields. Generated decoders know a field by its
 * index, so new ones go last, and are optional so that programs which construct these still compile. docs/protocol.md explains each.
 */

export const Input = schema(
  {
    moveX: t.int8(),
    moveY: t.int8(),
    buttons: t.uint16(),
    aim: t.uint16().optional(),
    moment: t.uint32().optional(),
  },
  "Input",
);
export type Input = SchemaType<typeof Input>;

export const KindInfo = schema(
  {
    name: t.string(),
    states: t.array("string"),
    flags: t.array("string").optional(),
  },
  "KindInfo",
);
export type KindInfo = SchemaType<typeof KindInfo>;

export const Leaf = schema(
  {
    state: t.uint16(),
    since: t.uint32(),
  },
  "Leaf",
);
export type Leaf = SchemaType<typeof Leaf>;

/** One machine's active states, for a room's own schema to hold. */
export const States = schema(
  {
    kind: t.uint8(),
    state: t.uint16(),
    since: t.uint32(),
    more: t.map(Leaf).optional(),
    trail: t.string(),
    params: t.map("float64").optional(),
  },
  "States",
);
export type States = SchemaType<typeof States>;

/** Synced params that have no `States` to travel in, such as those for a player's own client alone. */
export const Params = schema(
  {
    params: t.map("float64").optional(),
  },
  "Params",
);
export type Params = SchemaType<typeof Params>;

/** Starts with the fields of `States`, and not with one of them as a child, which would cost an object more. */
export const Entity = schema(
  {
    kind: t.uint8(),
    state: t.uint16(),
    since: t.uint32(),
    more: t.map(Leaf).optional(),
    trail: t.string(),
    x: t.int32(),
    y: t.int32(),
    vx: t.int16(),
    movedAt: t.uint32(),
    facing: t.int8(),
    hp: t.number(),
    maxHp: t.number(),
    faulted: t.boolean(),
    ref: t.uint32().optional(),
    teleports: t.uint8().optional(),
    params: t.map("float64").optional(),
    team: t.uint8().optional(),
    vy: t.int16().optional(),
    solid: t.boolean().optional(),
    aim: t.uint16().optional(),
    heading: t.uint16().optional(),
  },
  "Entity",
);
export type Entity = SchemaType<typeof Entity>;

/** A player as the whole room knows it, in view or not. */
export const PlayerInfo = schema(
  {
    ref: t.uint32(),
    name: t.string(),
    kind: t.uint8(),
    team: t.uint8(),
    params: t.map("float64").optional(),
  },
  "PlayerInfo",
);
export type PlayerInfo = SchemaType<typeof PlayerInfo>;

export const Shot = schema(
  {
    x: t.int32(),
    y: t.int32(),
    vx: t.int16(),
    movedAt: t.uint32(),
    vy: t.int16().optional(),
    doer: t.uint32().optional(),
  },
  "Shot",
);
export type Shot = SchemaType<typeof Shot>;

export const Checkpoint = schema(
  {
    // Whole numbers, which this type writes exactly and mostly in fewer than four bytes.
    words: t.array("number"),
  },
  "Checkpoint",
);
export type Checkpoint = SchemaType<typeof Checkpoint>;

export const GameState = schema(
  {
    tick: t.uint32(),
    tickRate: t.uint8(),
    paused: t.boolean(),
    revision: t.uint32(),
    buttons: t.array("string"),
    kinds: t.array(KindInfo),
    entities: t.map(Entity).view(),
    shots: t.map(Shot).view(),
    checkpoints: t.map(Checkpoint).view(),
    teams: t.array("string").optional(),
    players: t.map(PlayerInfo).optional(),
    own: t.map(Params).view(),
    match: t.ref(States).optional(),
  },
  "GameState",
);
export type GameState = SchemaType<typeof GameState>;
