import { OPERATION } from "@colyseus/schema";
import type { Bytes, Primitive } from "./bytes.js";
import { type Ids, Traffic } from "./ids.js";
import { ALL_FIELDS, type Layout, type ListLayout, type MapLayout, type StructLayout } from "./layout.js";
import { TrackedMap } from "./tracked-map.js";

/*
 * A replica is what clients hold of one object. It turns the changes of a plain value into the operations of
 * @colyseus/schema:
 *
 *   255, id                       what follows is of this object
 *   operation | index, value      a field of a struct
 *   operation, index, key, value  an entry of a map, with its key only when it is added
 *   operation, index, value       an element of an array
 *
 * A value that is an object is written as its id. Its own operations come later, since a decoder must have met the id.
 */

const { ADD, DELETE, DELETE_AND_ADD, REPLACE } = OPERATION;

type Held = Primitive | Replica | undefined;

abstract class Replica {
  abstract readonly layout: Layout;
  /** Whether the current `update` has written this object's id yet. */
  private hasBegun = false;

  constructor(
    private readonly ids: Ids,
    readonly id: number,
  ) {}

  /** Writes the operations that turn the previous value into this one. Of a struct, only `fields` are compared. */
  update(value: unknown, out: Bytes, fields = ALL_FIELDS, hasBegun = false): void {
    this.hasBegun = hasBegun;
    this.writeChanges(value, out, fields);
  }

  /** Gives up the ids of what it holds. Its own belongs to its holder. */
  release(): void {
    for (const held of this.contents()) if (held instanceof Replica) this.drop(held);
  }

  /** Writes the whole value, for a client that has only just been given its id. */
  abstract writeWhole(out: Bytes): void;

  /** False if the value needs a new object, as an array of another length does. */
  fits(_value: unknown): boolean {
    return true;
  }

  protected abstract writeChanges(value: unknown, out: Bytes, fields: number): void;

  protected abstract contents(): Iterable<Held>;

  protected writeOperation(operation: number, out: Bytes): void {
    if (!this.hasBegun) out.switchTo(this.id);
    this.hasBegun = true;
    out.byte(operation);
  }

  protected hold(layout: Layout, value: unknown): Held {
    if (layout.form === "primitive") return value as Primitive;
    const { ids } = this;
    const id = ids.poolFor(layout, Traffic.Low).take();
    if (layout.form === "struct") return new StructReplica(layout, ids, id);
    if (layout.form === "map") return new MapReplica(layout, ids, id);
    return new ListReplica(layout, ids, id, value as ArrayLike<Primitive>);
  }

  protected drop(child: Replica): void {
    this.ids.releaseAfterPatch(this.ids.poolFor(child.layout, Traffic.Low), child.id);
    child.release();
  }
}

function writeHeld(layout: Layout, held: Held, out: Bytes): void {
  if (layout.form === "primitive") out.value(layout.write, held as Primitive);
  else out.number((held as Replica).id);
}

export class StructReplica extends Replica {
  private readonly held: Held[];

  constructor(
    readonly layout: StructLayout,
    ids: Ids,
    id: number,
  ) {
    super(ids, id);
    this.held = layout.names.map(() => undefined);
  }

  writeWhole(out: Bytes, hasBegun = false): void {
    const { held, layout } = this;
    if (!hasBegun) out.switchTo(this.id);
    for (let index = 0; index < held.length; index++) {
      if (held[index] === undefined) continue;
      out.byte(ADD | index);
      writeHeld(layout.fields[index], held[index], out);
    }
    for (const child of held) if (typeof child === "object") child.writeWhole(out);
  }

  protected writeChanges(struct: Record<string, unknown>, out: Bytes, touched: number): void {
    const { held } = this;
    const { names, fields } = this.layout;
    let hasChildren = false;
    for (let index = 0; index < held.length; index++) {
      if ((touched & (1 << index)) === 0) continue;
      const value = struct[names[index]];
      const old = held[index];
      if (value === old) continue;
      hasChildren ||= typeof value === "object";
      const isChild = typeof old === "object";
      if (isChild && value !== undefined && old.fits(value)) continue;
      if (isChild) this.drop(old);
      if (value === undefined) {
        held[index] = undefined;
        this.writeOperation(DELETE | index, out);
      } else {
        held[index] = this.hold(fields[index], value);
        this.writeOperation((isChild ? DELETE_AND_ADD : ADD) | index, out);
        writeHeld(fields[index], held[index], out);
      }
    }
    for (let index = 0; hasChildren && index < held.length; index++) {
      const child = touched & (1 << index) && held[index];
      if (typeof child === "object") child.update(struct[names[index]], out);
    }
  }

  protected contents(): Held[] {
    return this.held;
  }
}

class MapReplica extends Replica {
  private readonly entries = new Map<string, { index: number; held: Held }>();
  private nextIndex = 0;
  /** The map that it last copied, if that one notes its changes. */
  private source: TrackedMap<unknown> | undefined = undefined;

  constructor(
    readonly layout: MapLayout,
    ids: Ids,
    id: number,
  ) {
    super(ids, id);
  }

  writeWhole(out: Bytes): void {
    out.switchTo(this.id);
    for (const [key, { index, held }] of this.entries) {
      out.byte(ADD);
      out.number(index);
      out.string(key);
      writeHeld(this.layout.of, held, out);
    }
    for (const { held } of this.entries.values()) if (typeof held === "object") held.writeWhole(out);
  }

  override release(): void {
    super.release();
    if (this.source) this.source.changed = undefined;
  }

  protected writeChanges(map: ReadonlyMap<string, unknown>, out: Bytes): void {
    const { entries, source } = this;
    if (map === source) {
      for (const key of source.changed!) {
        if (map.has(key)) this.writeEntry(key, map.get(key), out);
        else if (entries.has(key)) this.writeRemoval(key, out);
      }
      if (source.changed!.size > 0) source.changed!.clear();
    } else {
      map.forEach((value, key) => this.writeEntry(key, value, out));
      if (entries.size > map.size) for (const key of entries.keys()) if (!map.has(key)) this.writeRemoval(key, out);
      this.source = map instanceof TrackedMap ? map : undefined;
      if (this.source) this.source.changed = new Set();
    }
    if (this.layout.of.form !== "primitive")
      entries.forEach(({ held }, key) => (held as Replica).update(map.get(key), out));
  }

  protected contents(): Held[] {
    return this.layout.of.form === "primitive" ? [] : Array.from(this.entries.values(), ({ held }) => held);
  }

  private writeEntry(key: string, value: unknown, out: Bytes): void {
    const { of } = this.layout;
    const known = this.entries.get(key);
    if (known && (of.form !== "primitive" || known.held === value)) return;
    const entry = known ?? { index: this.nextIndex++, held: undefined };
    entry.held = this.hold(of, value);
    this.entries.set(key, entry);
    this.writeOperation(known ? REPLACE : ADD, out);
    out.number(entry.index);
    if (!known) out.string(key);
    writeHeld(of, entry.held, out);
  }

  private writeRemoval(key: string, out: Bytes): void {
    const { index, held } = this.entries.get(key)!;
    this.entries.delete(key);
    if (typeof held === "object") this.drop(held);
    this.writeOperation(DELETE, out);
    out.number(index);
  }
}

/** An array of fixed length. One that grows or shrinks is replaced. */
class ListReplica extends Replica {
  private readonly held: (Primitive | undefined)[];

  constructor(
    readonly layout: ListLayout,
    ids: Ids,
    id: number,
    { length }: ArrayLike<Primitive>,
  ) {
    super(ids, id);
    this.held = Array.from({ length });
  }

  override fits({ length }: ArrayLike<Primitive>): boolean {
    return length === this.held.length;
  }

  writeWhole(out: Bytes): void {
    out.switchTo(this.id);
    this.held.forEach((value, index) => {
      out.byte(ADD);
      out.number(index);
      out.value(this.layout.of.write, value!);
    });
  }

  protected writeChanges(list: ArrayLike<Primitive>, out: Bytes): void {
    const { held } = this;
    for (let index = 0; index < held.length; index++) {
      if (list[index] === held[index]) continue;
      this.writeOperation(held[index] === undefined ? ADD : REPLACE, out);
      out.number(index);
      out.value(this.layout.of.write, list[index]);
      held[index] = list[index];
    }
  }

  protected contents(): Held[] {
    return [];
  }
}
