/* What the other folders may use, beside the public names of index.ts. */
export { ACTION_NAMES } from "./define/actions.js";
export { originOf } from "./define/extend.js";
export {
  type FORMS,
  INVOKE_KEYS,
  isIdentifier,
  isOwnRegion,
  isRaw,
  type Keys,
  LIMITS,
  MACHINE_KEYS,
  type Raw,
  ownRegionName,
  STATE_KEYS,
  SYNC_SCOPES,
  TRANSITION_KEYS,
} from "./define/grammar.js";
export {
  type Call,
  initialOf,
  type Input,
  type Model,
  type QueryUse,
  type State,
  type Transition,
  type Trigger,
  type Use,
  type Variable,
} from "./define/model.js";
export { type Edge, type Outline, outline } from "./define/outline.js";
export {
  formatProblem,
  Mistake,
  oneLine,
  quote,
  type Site,
  suggest,
  unknownName,
  withStop,
} from "./define/problems.js";
export type { Column, Table } from "./define/table.js";
export { checkOptions, type KeysOf } from "./options.js";
export { FUNCTION_NAMES } from "./expression/calls.js";
export { constantNode, type Node, type NodeOf, someNode } from "./expression/node.js";
export { formatValue } from "./expression/print.js";
export type { Asker, HostFunction, Query, Vocabulary } from "./expression/vocabulary.js";
export { DataMap, emptyOf, isEqual } from "./values/data-map.js";
export { readDeclaration } from "./values/declare.js";
export { LimitError } from "./values/limits.js";
export { carriedOver, keyFromText, toDatum, toPlain } from "./values/plain.js";
export {
  BOOLEAN,
  type Datum,
  defaultOf,
  describeType,
  isNumeric,
  isScalar,
  isSameType,
  listOf,
  NUMBER,
  SIZES,
  TEXT,
} from "./values/types.js";
export type { ElementType, ListType, MapType, RecordType, ScalarType, Type } from "./values/types.js";
export { CALCULATIONS } from "./expression/calculations.js";
export { parseSeconds } from "./define/time.js";
export { timesOf } from "./define/units.js";
export { copiedInto, packedArray, viewAs } from "./store/arrays.js";
export { Probe } from "./explain/probe.js";
export { type StateCounts, countStates } from "./explain/state-counts.js";
export { Driver, type Host } from "./run/driver.js";
export { assertBeforeLastTick } from "./store/due.js";
export { checkFields, type FieldValues } from "./store/fields.js";
export type { Job, Outcome } from "./run/tasks.js";
export { fraction, mix } from "./store/random.js";
export { errorOf } from "./run/scheduler.js";
export { type Verdict, whyNot } from "./explain/why-not.js";
export { hashInstance, hashShared, mixNumber, mixText } from "./save/hash.js";
export { dataVariablesOf } from "./save/instance.js";
export { Restoration, type SavedPopulation, savePopulation } from "./save/restore.js";
export { type Legend, legendOf } from "./save/table.js";
export { Cipher, type RandomKeys } from "./store/cipher.js";
export type { ActionList, NamesOf, StateBody, TransitionDefinition, Triggers, Values, Widen } from "./types.js";
