import { DataMap, type Datum, describeType, type ElementType, quote, toPlain, type Type } from "../fsm/internal.js";
import type { Data } from "../protocol/index.js";
import { KEY_PREFIX } from "../protocol/internal.js";
import { elementsFor, outgrowsViews, showWithParent } from "./parts.js";

/** After so many vain searches in one list, as in a shuffle, the rest is compared place by place. */
const MAX_VAIN_SEARCHES = 32;
/** Two ways to line up a list with its last value are compared over this many elements. */
const LOOKAHEAD = 16;
/** What an element takes beside its key and its text: the operation, the index and two lengths. */
const FRAMING_BYTES = 8;

type List = readonly Datum[];

/** Keeps a `Data` equal to a value, by changing only the elements that differ. */
export class DataWriter {
  private sent: Datum | undefined;
  /** For each element of a list that was sent, its key. */
  private keys: string[] = [];
  private nextKey = 0;
  /** How much the elements take on the wire, roughly. */
  private bytes = 0;
  private hasWarned = false;
  private readonly elements: Data["list"];
  private readonly typeName: string;

  constructor(
    private readonly name: string,
    private readonly type: Type,
    private readonly data: Data,
  ) {
    this.typeName = describeType(type);
    if (type.kind !== "text") data.text = undefined;
    data.list = type.kind === "list" ? elementsFor(data) : undefined;
    data.map = type.kind === "map" ? elementsFor(data) : undefined;
    this.elements = data.list ?? data.map;
    data.json = "of" in type && type.of.kind !== "text" ? true : undefined;
  }

  /** Whether it can go on with a param of this type, after a reload. */
  fits(type: Type): boolean {
    return describeType(type) === this.typeName;
  }

  /** Returns whether the value is another than the last. */
  write(datum: Datum): boolean {
    const { type, data, sent } = this;
    if (datum === sent) return false;
    if (type.kind === "list") this.writeList(type.of, (sent ?? []) as List, datum as List);
    else if (type.kind === "map") this.writeMap(type.of, (sent ?? DataMap.from([])) as DataMap, datum as DataMap);
    else data.text = datum as string;
    showWithParent(this.elements);
    if (!this.hasWarned && outgrowsViews(data, this.bytes)) this.warn();
    data.version++;
    this.sent = datum;
    return true;
  }

  private writeMap(of: ElementType, old: DataMap, { keys, values }: DataMap): void {
    let at = 0;
    for (let i = 0; i < keys.length; i++) {
      while (at < old.keys.length && old.keys[at] < keys[i]) this.remove(KEY_PREFIX + old.keys[at++]);
      const before = old.keys[at] === keys[i] ? old.values[at++] : undefined;
      if (values[i] !== before) this.put(KEY_PREFIX + keys[i], spell(of, values[i]));
    }
    while (at < old.keys.length) this.remove(KEY_PREFIX + old.keys[at++]);
  }

  /** Keys must rise, so an element is removed, replaced or appended, and never inserted. */
  private writeList(of: ElementType, old: List, elements: List): void {
    const keys: string[] = [];
    let at = 0;
    let searchesLeft = MAX_VAIN_SEARCHES;
    for (let i = 0; i < elements.length; i++, at++) {
      if (at < old.length && old[at] !== elements[i] && searchesLeft > 0) {
        const found = old.indexOf(elements[i], at);
        const hasMovedUp = found >= 0 && runOf(old, found, elements, i) >= runOf(old, at + 1, elements, i + 1);
        if (hasMovedUp) while (at < found) this.remove(this.keys[at++]);
        else searchesLeft--;
      }
      keys.push(this.keys[at] ?? String(this.nextKey++));
      if (old[at] !== elements[i]) this.put(keys[i], spell(of, elements[i]));
    }
    while (at < old.length) this.remove(this.keys[at++]);
    this.keys = keys;
  }

  private put(key: string, element: string): void {
    this.bytes += bytesOf(key, element) - bytesOf(key, this.elements!.get(key));
    this.elements!.set(key, element);
  }

  private remove(key: string): void {
    this.bytes -= bytesOf(key, this.elements!.get(key));
    this.elements!.delete(key);
  }

  private warn(): void {
    this.hasWarned = true;
    console.warn(
      `Tickstate: the synced param ${quote(this.name)} takes ${this.bytes} bytes. With views, a state that outgrows ` +
        "Encoder.BUFFER_SIZE corrupts clients. Raise that before any room exists, or lower the param's max.",
    );
  }
}

function bytesOf(key: string, element: string | undefined): number {
  return element === undefined ? 0 : FRAMING_BYTES + Buffer.byteLength(key) + Buffer.byteLength(element);
}

/** How many elements are the same in both lists, from these places on. */
function runOf(one: List, from: number, other: List, otherFrom: number): number {
  let run = 0;
  while (run < LOOKAHEAD && from + run < one.length && one[from + run] === other[otherFrom + run]) run++;
  return run;
}

function spell(type: ElementType, element: Datum): string {
  return type.kind === "text" ? (element as string) : JSON.stringify(toPlain(type, element));
}
