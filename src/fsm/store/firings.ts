import { type Model, NO_COLUMN, type Trigger, type Variable } from "../define/model.js";
import type { Datum } from "../values/types.js";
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
  values: Datum[];
}

/** Where a trigger's fields go. Those that are numbers have consecutive operands, and the others consecutive columns. */
interface Layout {
  firstOperand: number;
  numbers: Float64Array;
  firstColumn: number;
  data: Datum[];
}

function layoutOf({ fields }: Trigger): Layout {
  const numbers = [...fields!.values()].filter(({ column }) => column === NO_COLUMN);
  const data = [...fields!.values()].filter(({ column }) => column !== NO_COLUMN);
  return {
    firstOperand: numbers[0]?.operand ?? 0,
    numbers: Float64Array.from(numbers, ({ initial }) => initial as number),
    firstColumn: data[0]?.column ?? 0,
    data: data.map(({ initial }) => initial),
  };
}

/** The queued firings of triggers with data: a linked list for each instance, with nodes from one pool. */
export class Firings {
  /** The fields of all nodes: the numbers, and by node the others. */
  private values = new Float64Array(0);
  private readonly data = new Map<number, Datum[]>();
  /** The node that `begin` took, until `add` queues it; else 0. */
  private draft = 0;
  private draftLayout: Layout | undefined = undefined;
  private nodes = new Int32Array(0);
  private heads = new Int32Array(0);
  private tails = new Int32Array(0);
  private free = 0;
  private end = 1;
  private readonly maxFields: number;
  private readonly layouts: Layout[];

  constructor(private readonly model: Model) {
    this.layouts = model.dataTriggers.map(layoutOf);
    this.maxFields = Math.max(0, ...this.layouts.map(({ numbers }) => numbers.length));
  }

  reserve(capacity: number): void {
    if (this.layouts.length === 0) return;
    this.heads = copiedInto(new Int32Array(capacity), this.heads);
    this.tails = copiedInto(new Int32Array(capacity), this.tails);
  }

  has(id: number): boolean {
    return id < this.heads.length && this.heads[id] !== 0;
  }

  /** Begins a firing with default fields, in place of any that was begun and not added. */
  begin(trigger: Trigger): void {
    if (this.draft !== 0) this.release(this.draft);
    const node = (this.draft = this.allocate());
    const { numbers, data } = (this.draftLayout = this.layouts[trigger.slot]);
    for (let i = 0; i < numbers.length; i++) this.values[node * this.maxFields + i] = numbers[i];
    if (data.length > 0) this.data.set(node, [...data]);
  }

  /** Sets a field of the firing that was begun. */
  set({ operand, column }: Variable, value: Datum): void {
    const { firstOperand, firstColumn } = this.draftLayout!;
    // Adding 0 turns -0 into 0, which is all that JSON keeps.
    if (column === NO_COLUMN) this.values[this.draft * this.maxFields + operand - firstOperand] = (value as number) + 0;
    else this.data.get(this.draft)![column - firstColumn] = value;
  }

  /** Queues the firing that was begun. */
  add(id: number, trigger: Trigger, tick: number, from: number, receipt: number): void {
    const { nodes, draft: node } = this;
    this.draft = 0;
    const at = node * NODE_WORDS;
    nodes[at + NEXT] = 0;
    nodes[at + TRIGGER] = trigger.slot;
    nodes[at + TICK] = tick;
    nodes[at + FROM] = from;
    nodes[at + RECEIPT] = receipt;
    if (this.heads[id] === 0) this.heads[id] = node;
    else nodes[this.tails[id] * NODE_WORDS + NEXT] = node;
    this.tails[id] = node;
  }

  /** Whether the instance's first queued firing was fired before this tick. */
  isReady(id: number, tick: number): boolean {
    return this.heads[id] !== 0 && this.nodes[this.heads[id] * NODE_WORDS + TICK] < tick;
  }

  firstReceipt(id: number): number {
    return this.nodes[this.heads[id] * NODE_WORDS + RECEIPT];
  }

  /** Dequeues the instance's first firing, and copies its fields into its columns and the row whose params start at `start`. */
  shift(id: number, params: Float64Array, start: number, columns: Datum[][]): Trigger {
    const node = this.heads[id];
    const index = this.nodes[node * NODE_WORDS + TRIGGER];
    const { firstOperand, numbers, firstColumn, data } = this.layouts[index];
    for (let i = 0; i < numbers.length; i++) params[start + firstOperand + i] = this.values[node * this.maxFields + i];
    for (let i = 0; i < data.length; i++) columns[firstColumn + i][id] = this.data.get(node)![i];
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
      const { firstOperand, firstColumn } = this.layouts[trigger.slot];
      const values = Array.from(trigger.fields!.values(), ({ operand, column }) =>
        column === NO_COLUMN
          ? this.values[node * this.maxFields + operand - firstOperand]
          : this.data.get(node)![column - firstColumn],
      );
      firings.push({ trigger, tick: nodes[at + TICK], from: nodes[at + FROM], receipt: nodes[at + RECEIPT], values });
    }
    return firings;
  }

  /** Queues a firing as `list` gave it. */
  put(id: number, { trigger, tick, from, values }: Firing, receipt = 0): void {
    this.begin(trigger);
    [...trigger.fields!.values()].forEach((field, index) => this.set(field, values[index]));
    this.add(id, trigger, tick, from, receipt);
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
    if (this.data.size > 0) this.data.delete(node);
    return next;
  }
}
