export { Checkpoint, Entity, GameState, Input, KindInfo, Leaf, Shot, States } from "./schemas.js";
export { type ActiveState, activeStates, type StateChange, StateReader } from "./states.js";
