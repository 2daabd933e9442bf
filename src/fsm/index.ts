export { extend } from "./define/extend.js";
export { defineMachine, type Machine } from "./define/machine.js";
export { Population, type PopulationOptions } from "./run/population.js";
export { DefinitionError, type Problem } from "./define/problems.js";
export type { Snapshot } from "./save/snapshot.js";
export type {
  Action,
  Behaviour,
  Code,
  Element,
  Fault,
  Guard,
  MachineDefinition,
  Names,
  ParamEvent,
  Scalar,
  Self,
  Shape,
  SyncScope,
  Task,
  TaskError,
  TransitionEvent,
  Value,
  Warning,
} from "./types.js";
