export { Checkpoint, Entity, GameState, Input, KindInfo, Leaf, Params, PlayerInfo, Shot, States } from "./schemas.js";
export { type ActiveState, activeStates, type StateChange, StateReader, syncedParams } from "./states.js";
