export { extend } from "./extend.js";
export { defineMachine, type Machine } from "./machine.js";
export { Population, type PopulationOptions } from "./population.js";
export { DefinitionError, type Problem } from "./problems.js";
export type { Snapshot } from "./snapshot.js";
export type {
  Action,
  Behaviour,
  Code,
  Fault,
  Guard,
  MachineDefinition,
  Names,
  ParamEvent,
  Self,
  Shape,
  TransitionEvent,
  Value,
} from "./types.js";
