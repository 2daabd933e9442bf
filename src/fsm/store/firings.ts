import type { Model, Trigger } from "../define/model.js";
import { copiedInto } from "./arrays.js";

/* The words of a node. Node 0 is never used, so 0 ends a list. */
const NEXT = 0;
const TRIGGER = 1;
const TICK = 2;
const FROM = 3;
const RECEIPT = 4;
const NODE_WORDS = 5;

/** The `from` of a firing that is no task's result. */
export const NO_STATE = -1;

/** A waiting firing as plain data. */
export interface Firing {
  trigger: Trigger;
  tick: number;
  /** The index of the state whose task it is the result of, or NO_STATE. */
  from: number;
  /** In the order of the trigger's fields. */
  values: number[];
}

/** The queued firings of triggers with data: a linked list for each instance, with nodes from one pool. */
export class Firings {
  /** The fields of all nodes. */
  values = new Float64Array(0);
  private nodes = new Int32Array(0);
  private heads = new Int32Array(0);
  private tails = new Int32Array(0);
  private free = 0;
  private end = 1;
  private readonly maxFields: number;
  /** For each trigger, the operand of its first field and the fields' defaults. The operands are consecutive. */
  private readonly layouts: { first: number; defaults: Float64Array }[];

  constructor(private readonly model: Model) {
    this.layouts = model.dataTriggers.map(({ fields }) => {
      const variables = [...fields!.values()];
      return { first: variables[0]?.operand ?? 0, defaults: Float64Array.from(variables, ({ initial }) => initial) };
    });
    this.maxFields = Math.max(0, ...this.layouts.map(({ defaults }) => defaults.length));
  }

  reserve(capacity: number): void {
    if (this.layouts.length === 0) return;
    this.heads = copiedInto(new Int32Array(capacity), this.heads);
    this.tails = copiedInto(new Int32Array(capacity), this.tails);
  }

  has(id: number): boolean {
    return id < this.heads.length && this.heads[id] !== 0;
  }

  /**
   * Queues a firing with default fields. Each field is then in `values`, at the number returned plus the field's
   * operand.
   */
  add(id: number, trigger: Trigger, tick: number, from: number, receipt: number): number {
    const node = this.allocate();
    const { nodes, values } = this;
    const at = node * NODE_WORDS;
    nodes[at + NEXT] = 0;
    nodes[at + TRIGGER] = trigger.slot;
    nodes[at + TICK] = tick;
    nodes[at + FROM] = from;
    nodes[at + RECEIPT] = receipt;
    if (this.heads[id] === 0) this.heads[id] = node;
    else nodes[this.tails[id] * NODE_WORDS + NEXT] = node;
    this.tails[id] = node;

    const { first, defaults } = this.layouts[trigger.slot];
    for (let i = 0; i < defaults.length; i++) values[node * this.maxFields + i] = defaults[i];
    return node * this.maxFields - first;
  }

  /** Whether the instance's first queued firing was fired before this tick. */
  isReady(id: number, tick: number): boolean {
    return this.heads[id] !== 0 && this.nodes[this.heads[id] * NODE_WORDS + TICK] < tick;
  }

  firstReceipt(id: number): number {
    return this.nodes[this.heads[id] * NODE_WORDS + RECEIPT];
  }

  /** Dequeues the instance's first firing, and copies its fields into the row whose params start at `start`. */
  shift(id: number, params: Float64Array, start: number): Trigger {
    const node = this.heads[id];
    const index = this.nodes[node * NODE_WORDS + TRIGGER];
    const { first, defaults } = this.layouts[index];
    // Adding 0 turns -0 into 0, which is all that JSON keeps.
    for (let i = 0; i < defaults.length; i++) params[start + first + i] = this.values[node * this.maxFields + i] + 0;
    this.heads[id] = this.release(node);
    return this.model.dataTriggers[index];
  }

  /** Drops an instance's firings, or only the results of one state's task. */
  drop(id: number, from?: number): void {
    if (!this.has(id)) return;
    const { nodes } = this;
    let kept = 0;
    for (let node = this.heads[id]; node !== 0;) {
      if (from !== undefined && nodes[node * NODE_WORDS + FROM] !== from) {
        kept = node;
        node = nodes[node * NODE_WORDS + NEXT];
        continue;
      }
      node = this.release(node);
      if (kept === 0) this.heads[id] = node;
      else nodes[kept * NODE_WORDS + NEXT] = node;
    }
    this.tails[id] = kept;
  }

  list(id: number): (Firing & { receipt: number })[] {
    const { nodes } = this;
    const firings = [];
    for (let node = this.has(id) ? this.heads[id] : 0; node !== 0; node = nodes[node * NODE_WORDS + NEXT]) {
      const at = node * NODE_WORDS;
      const trigger = this.model.dataTriggers[nodes[at + TRIGGER]];
      const start = node * this.maxFields;
      const values = Array.from(this.values.subarray(start, start + trigger.fields!.size), (value) => value + 0);
      firings.push({ trigger, tick: nodes[at + TICK], from: nodes[at + FROM], receipt: nodes[at + RECEIPT], values });
    }
    return firings;
  }

  /** Queues a firing as `list` gave it. */
  put(id: number, { trigger, tick, from, values }: Firing, receipt = 0): void {
    const at = this.add(id, trigger, tick, from, receipt);
    this.values.set(values, at + this.layouts[trigger.slot].first);
  }

  private allocate(): number {
    const reused = this.free;
    if (reused !== 0) {
      this.free = this.nodes[reused * NODE_WORDS + NEXT];
      return reused;
    }
    if (this.end * NODE_WORDS >= this.nodes.length) {
      this.nodes = copiedInto(new Int32Array(2 * this.end * NODE_WORDS), this.nodes);
      this.values = copiedInto(new Float64Array(2 * this.end * this.maxFields), this.values);
    }
    return this.end++;
  }

  /** Frees a node, and returns the one that followed it. */
  private release(node: number): number {
    const next = this.nodes[node * NODE_WORDS + NEXT];
    this.nodes[node * NODE_WORDS + NEXT] = this.free;
    this.free = node;
    return next;
  }
}
