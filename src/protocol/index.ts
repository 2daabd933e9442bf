export { PAUSE_MESSAGE } from "./pause.js";
export { Data, Entity, GameState, Input, KindInfo, Params, States } from "./schemas.js";
export { type ActiveState, activeStates, type StateChange, StateReader, syncedParams } from "./states.js";
export type { GameTypes, MachineTypes, TypedRules } from "./game-types.js";
