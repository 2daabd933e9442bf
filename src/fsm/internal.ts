/* What the other folders may use, beside the public names of index.ts. */
export { isIdentifier } from "./define/declarations.js";
export { originOf } from "./define/extend.js";
export {
  type FORMS,
  INVOKE_KEYS,
  isRaw,
  type Keys,
  LIMITS,
  MACHINE_KEYS,
  type Raw,
  STATE_KEYS,
  SYNC_SCOPES,
  TRANSITION_KEYS,
} from "./define/grammar.js";
export {
  type Call,
  initialOf,
  type Input,
  type Model,
  type State,
  type Transition,
  type Trigger,
  type Variable,
} from "./define/model.js";
export { type Edge, type Outline, outline } from "./define/outline.js";
export { formatProblem, Mistake, oneLine, quote, type Site, suggest, unknownName } from "./define/problems.js";
export type { Column, Table } from "./define/table.js";
export type { Node } from "./expression/parse.js";
export { CALCULATIONS } from "./explain/evaluator.js";
export { parseSeconds } from "./define/time.js";
export { timesOf } from "./define/units.js";
export { copiedInto, packedArray, viewAs } from "./store/arrays.js";
export { type StateCounts, countStates } from "./explain/state-counts.js";
export { Driver, type Host } from "./run/driver.js";
export { assertBeforeLastTick } from "./store/due.js";
export { checkFields, type FieldValues } from "./store/fields.js";
export type { Job, Outcome } from "./run/tasks.js";
export { fraction, mix } from "./store/random.js";
export { errorOf } from "./run/scheduler.js";
export { toNumber } from "./store/store.js";
export { type Verdict, whyNot } from "./explain/why-not.js";
export { hashInstance, hashShared, mixNumber, mixText } from "./save/hash.js";
export { Restoration, type SavedPopulation, savePopulation } from "./save/restore.js";
export { type Legend, legendOf } from "./save/table.js";
export { Cipher, type RandomKeys } from "./store/cipher.js";
