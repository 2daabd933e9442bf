import { schema, type SchemaType, t } from "@colyseus/schema";

/*
 * Written out field by field, because schema-codegen drops spread fields. Generated decoders know a field by its
 * index, so new ones go last.
 *
 * The type `number` writes a whole number in one byte below 128, and in three below 65,536. A tick would pass that after
 * half an hour and then take five, so ticks have four throughout.
 */

/** Raise it with any change here. A client that is connected through an upgrade must then fetch the schemas again. */
export const SCHEMA_VERSION = 2;

/** One frame of a player's input. */
export const Input = schema(
  {
    /** -1, 0 or 1. Right is positive. */
    moveX: t.int8(),
    /** -1, 0 or 1. Down is positive. */
    moveY: t.int8(),
    /** Bit n is set while `state.buttons[n]` is held. */
    buttons: t.uint16(),
    /** In a game with `aim`: degrees from 0 to 359, with 0 to the right and 90 down. */
    aim: t.uint16().optional(),
    /** In a game with `rewind`: 8 times the tick at which the client draws the others, or 0. */
    moment: t.uint32().optional(),
    /** In a game with `pointer`: the x that the player points at, in the world's pixels. */
    pointerX: t.int32().optional(),
    /** The y that it points at. */
    pointerY: t.int32().optional(),
  },
  "Input",
);
/** An instance of the schema `Input`. */
export type Input = SchemaType<typeof Input>;

/** The names behind the numbers in a kind's `States`. */
export const KindInfo = schema(
  {
    /** The kind's name. */
    name: t.string(),
    /** The names of its leaf states. A reload only appends to them. */
    states: t.array("string"),
    /** The names of its synced params that are booleans. */
    flags: t.array("string").optional(),
  },
  "KindInfo",
);
/** An instance of the schema `KindInfo`. */
export type KindInfo = SchemaType<typeof KindInfo>;

/** An active leaf state after the first. */
export const Leaf = schema(
  {
    /** An index into its kind's `states`. */
    state: t.number(),
    /** The tick at which it was entered. */
    since: t.uint32(),
  },
  "Leaf",
);
/** An instance of the schema `Leaf`. */
export type Leaf = SchemaType<typeof Leaf>;

/** A synced param that is text, a list or a map. It has one of those three fields. */
export const Data = schema(
  {
    /** Goes up with each change. */
    version: t.number(),
    /** The text. */
    text: t.string().optional(),
    /** A list's elements, under whole numbers that rise in the list's order. An element keeps its number. */
    list: t.map("string").optional(),
    /** A map's values, each under a colon and its key. */
    map: t.map("string").optional(),
    /** Whether the elements are written as JSON. Otherwise they are text. */
    json: t.boolean().optional(),
  },
  "Data",
);
/** An instance of the schema `Data`. */
export type Data = SchemaType<typeof Data>;

/** One machine's active states, for a room's own schema to hold. */
export const States = schema(
  {
    /** An index into the room's `kinds`. */
    kind: t.number(),
    /** The first active leaf, as an index into its kind's `states`. */
    state: t.number(),
    /** The tick at which that leaf was entered. */
    since: t.uint32(),
    /** With regions, the further active leaves, under the keys "1", "2" and so on. */
    more: t.map(Leaf).optional(),
    /**
     * Each leaf entered since the last patch, as `from,to,tick`. It changes only when the leaves do not show them all.
     */
    trail: t.string(),
    /** Synced numbers by name, and booleans as 0 and 1. */
    params: t.map("float64").optional(),
    /** Synced text, lists and maps by name. */
    data: t.map(Data).optional(),
  },
  "States",
);
/** An instance of the schema `States`. */
export type States = SchemaType<typeof States>;

/** Synced params that are sent apart from a `States`, such as those for a player's own client alone. */
export const Params = schema(
  {
    /** Synced numbers by name, and booleans as 0 and 1. */
    params: t.map("float64").optional(),
    /** Synced text, lists and maps by name. */
    data: t.map(Data).optional(),
  },
  "Params",
);
/** An instance of the schema `Params`. */
export type Params = SchemaType<typeof Params>;

/**
 * A player or NPC in view. It repeats the fields of `States`, because a nested one would be one more object to send.
 */
export const Entity = schema(
  {
    /** An index into the room's `kinds`. */
    kind: t.number(),
    /** The first active leaf, as an index into its kind's `states`. */
    state: t.number(),
    /** The tick at which that leaf was entered. */
    since: t.uint32(),
    /** With regions, the further active leaves, under the keys "1", "2" and so on. */
    more: t.map(Leaf).optional(),
    /**
     * Each leaf entered since the last patch, as `from,to,tick`. It changes only when the leaves do not show them all.
     */
    trail: t.string(),
    /** Where the middle of its feet would have been at `movedAt`, at its present speed, in pixels. */
    x: t.number(),
    /** Pixels down from the top. With a `vy`, this too is as of `movedAt`. */
    y: t.number(),
    /** Its speed to the right, in pixels a second. */
    vx: t.number(),
    /** The tick from which its position is extrapolated. */
    movedAt: t.uint32(),
    /** 1 for right, or -1 for left. */
    facing: t.int8(),
    /** Its hit points; 0 for a kind that cannot be hurt. */
    hp: t.number(),
    /** Its full hit points; 0 for a kind that cannot be hurt. */
    maxHp: t.number(),
    /** Whether its machine is frozen by a fault. */
    faulted: t.boolean(),
    /** A number that no other entity of the room ever has. */
    ref: t.uint32(),
    /** Changes when it is put somewhere, as on respawning. */
    teleports: t.uint8().optional(),
    /** Synced numbers by name, and booleans as 0 and 1. */
    params: t.map("float64").optional(),
    /** An index into `teams`. */
    team: t.uint8(),
    /** Its speed downward, for a flyer and in a `top` world. */
    vy: t.number().optional(),
    /** Whether the tiles under its box are a wall. */
    solid: t.boolean().optional(),
    /** Where a player aims, in degrees. Absent means 0. */
    aim: t.uint16().optional(),
    /** In a `top` world, the way it faces, in degrees. Absent means 0. */
    heading: t.uint16().optional(),
    /** Synced text, lists and maps by name. */
    data: t.map(Data).optional(),
    /** Whether it is shown to its own team alone. */
    hidden: t.boolean().optional(),
    /** Whether `shoot` fired it. Its `heading` is then sent in either world. */
    projectile: t.boolean().optional(),
  },
  "Entity",
);
/** An instance of the schema `Entity`. */
export type Entity = SchemaType<typeof Entity>;

/** A player as the whole room knows it, in view or not. */
export const PlayerInfo = schema(
  {
    /** The `ref` of its entity. */
    ref: t.uint32(),
    /** What others see it called. */
    name: t.string(),
    /** An index into `kinds`. */
    kind: t.number(),
    /** An index into `teams`. */
    team: t.uint8(),
    /** Its numbers and booleans that are synced as `room`. */
    params: t.map("float64").optional(),
    /** Its text, lists and maps that are synced as `room`. */
    data: t.map(Data).optional(),
  },
  "PlayerInfo",
);
/** An instance of the schema `PlayerInfo`. */
export type PlayerInfo = SchemaType<typeof PlayerInfo>;

/** A shot in view. It flies straight, so it is sent once. */
export const Shot = schema(
  {
    /** Its x at `movedAt`, in pixels. */
    x: t.number(),
    /** Its y at `movedAt`, in pixels. */
    y: t.number(),
    /** Its speed to the right, in pixels a second. */
    vx: t.int16(),
    /** The tick from which its position is extrapolated. */
    movedAt: t.uint32(),
    /** Its speed downward. Absent means 0. */
    vy: t.int16().optional(),
    /** In a game with `aim` or `rewind`, the `ref` of who fired it. */
    doer: t.uint32().optional(),
    /** For Tickstate's own prediction, and only to its shooter: the ticks that it had flown by `movedAt`. */
    age: t.uint16().optional(),
    /** With `age`: the pixels from its start to the end of its range, or to the map's wall. */
    range: t.float32().optional(),
    /** With `age`: 8 times the ticks by which it is judged in the past. Absent means 0. */
    lag: t.uint16().optional(),
  },
  "Shot",
);
/** An instance of the schema `Shot`. */
export type Shot = SchemaType<typeof Shot>;

/** The whole state of a player, for its own client to predict from. */
export const Checkpoint = schema(
  {
    /** Whole numbers, which the type `number` writes exactly and mostly in fewer than four bytes. */
    words: t.array("number"),
    /** Those of its text, lists and maps that are not synced. */
    data: t.map(Data).optional(),
    /** Changes with a checkpoint that differs from the last in its text, lists and maps alone. */
    edits: t.uint8().optional(),
  },
  "Checkpoint",
);

/** The state of a game's room. */
export const GameState = schema(
  {
    /** The room's tick as of this patch. */
    tick: t.uint32(),
    /** Ticks a second. */
    tickRate: t.uint8(),
    /** Whether an admin has paused the room. */
    paused: t.boolean(),
    /** Goes up when machines are reloaded, or the room is restored. */
    revision: t.uint32(),
    /** The buttons' names, in the order of their bits. */
    buttons: t.array("string"),
    /** Each kind's names. Classes of players come first. */
    kinds: t.array(KindInfo),
    /** The entities in view, by id. A player's id is its session id. */
    entities: t.map(Entity).view(),
    /** The shots in view. */
    shots: t.map(Shot).view(),
    /** For Tickstate's own prediction. */
    checkpoints: t.map(Checkpoint).view(),
    /** The teams' names. */
    teams: t.array("string"),
    /** Everyone in the room, by session id. */
    players: t.map(PlayerInfo),
    /** Under the client's session id, its params that are synced as `owner`. */
    own: t.map(Params).view(),
    /** The match's states, if the game has one. */
    match: t.ref(States).optional(),
  },
  "GameState",
);
/** An instance of the schema `GameState`. */
export type GameState = SchemaType<typeof GameState>;
