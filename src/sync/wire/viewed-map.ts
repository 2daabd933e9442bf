import { Metadata, OPERATION, type Schema } from "@colyseus/schema";
import { type DirectField, FieldWriter } from "./field-writer.js";
import type { Primitive } from "./bytes.js";
import { type Ids, IdPool, Traffic } from "./ids.js";
import { ALL_FIELDS, layoutOf, type StructLayout } from "./layout.js";
import type { Patch, Recipient } from "./patch.js";
import { StructReplica } from "./replica.js";

const { ADD, CLEAR, DELETE } = OPERATION;
const ROOT_ID = 0;

/** One entry of a viewed map. A subclass has the fields of the map's type as plain properties. */
export abstract class Entry {
  readonly viewers: Recipient[] = [];
  /* Only the map writes the remaining fields. */
  replica: StructReplica | undefined = undefined;
  /** The id of its replica. */
  id = -1;
  index = -1;
  /** The bits of the fields that may have changed. */
  touched = 0;
  /** Whether it is listed for the next `flush`. */
  isListed = false;
  /** The viewers that get the whole entry in this patch. */
  newViewers: Recipient[] | undefined = undefined;

  constructor(
    readonly map: ViewedMap,
    /** If undefined, the map makes up a unique key. */
    public key: string | undefined,
    readonly traffic = Traffic.Low,
  ) {}

  /** Call when fields may have changed. `bitsOf` gives their bits. With none, it is only asked to `read`. */
  touch(fields = ALL_FIELDS): void {
    if (!this.isListed) this.map.touched.push(this);
    this.isListed = true;
    this.touched |= fields;
  }

  /** Called as a touched entry is encoded. It brings its map's direct fields up to date, and writes those that change. */
  read(_out: FieldWriter): void {}

  /** Called when nobody sees it any more. */
  onUnseen(): void {}
}

/** A map in the root of a state, of which each client sees a part. What changes is encoded once, however many see it. */
export class ViewedMap {
  touched: Entry[] = [];
  private readonly field: number;
  private readonly layout: StructLayout;
  private readonly id: number;
  private readonly indexes: IdPool;
  private readonly writer: FieldWriter;
  /** The bits of the fields that are not direct. */
  private readonly replicated: number;
  private arriving: Entry[] = [];
  private leaving: Entry[] = [];

  constructor(
    root: new () => Schema,
    name: string,
    private readonly ids: Ids,
    private readonly patch: Patch,
    /** Replicas keep no copy of these, so an entry in which nothing else changes is encoded without its replica. */
    private readonly direct: DirectField[] = [],
  ) {
    this.writer = new FieldWriter(patch);
    this.replicated = direct.reduce((bits, { index }) => bits & ~(1 << index), ALL_FIELDS);
    const types = Metadata.getFields(root);
    this.field = Object.keys(types).indexOf(name);
    this.layout = layoutOf(types[name].map);
    this.id = ids.poolFor({ form: "map", of: this.layout }, Traffic.High).take();
    let count = 0;
    this.indexes = new IdPool(() => count++);
  }

  /** An entry may be added for a viewer or removed for it once before each `flush`. */
  add(viewer: Recipient, entry: Entry): void {
    if (!entry.newViewers) this.arriving.push(entry);
    (entry.newViewers ??= []).push(viewer);
  }

  remove(viewer: Recipient, entry: Entry): void {
    this.forget(viewer, entry);
    this.sendRemoval(entry, [viewer]);
  }

  removeForAll(entry: Entry): void {
    if (entry.viewers.length === 0) return;
    this.sendRemoval(entry, entry.viewers.splice(0));
    this.leaving.push(entry);
  }

  /** For a viewer that has gone. It writes nothing. */
  forget(viewer: Recipient, entry: Entry): void {
    const { viewers } = entry;
    const last = viewers.pop()!;
    if (last !== viewer) viewers[viewers.indexOf(viewer)] = last;
    if (viewers.length === 0) this.leaving.push(entry);
  }

  /** Gives a client the map with nothing in it, whatever its decoder had before. */
  sendEmpty(viewer: Recipient): void {
    const start = this.open([viewer]);
    this.patch.byte(CLEAR);
    this.patch.share(start, [viewer], this);
  }

  /** Completes this map's part of the patch. */
  flush(): void {
    const { touched, arriving, leaving } = this;
    // Additions come straight after the removals, so that the map is selected once. Sending the changes then fills the
    // replicas of new entries. Whole entries come last, so that a new viewer is not also sent the changes.
    for (const entry of arriving) this.sendAddition(entry);
    for (const entry of touched) this.sendChanges(entry);
    for (const entry of arriving) this.sendWhole(entry);
    for (const entry of leaving) if (entry.viewers.length === 0 && entry.replica) this.dispose(entry);
    if (touched.length > 0) this.touched = [];
    if (arriving.length > 0) this.arriving = [];
    if (leaving.length > 0) this.leaving = [];
  }

  /** Selects this map in each viewer's decoder. Returns the offset at which the map's operations start. */
  private open(viewers: Recipient[]): number {
    const { patch } = this;
    for (const viewer of viewers) {
      if (viewer.openMap === this) continue;
      const start = patch.offset;
      if ((viewer.knownMaps & (1 << this.field)) === 0) {
        viewer.knownMaps |= 1 << this.field;
        patch.switchTo(ROOT_ID);
        patch.byte(ADD | this.field);
        patch.number(this.id);
      }
      patch.switchTo(this.id);
      viewer.add(start, patch.offset, this);
    }
    return patch.offset;
  }

  private sendRemoval(entry: Entry, viewers: Recipient[]): void {
    const { patch } = this;
    const start = this.open(viewers);
    patch.byte(DELETE);
    patch.number(entry.index);
    patch.share(start, viewers, this);
  }

  private sendAddition(entry: Entry): void {
    const { patch } = this;
    const replica = entry.replica ?? this.create(entry);
    const start = this.open(entry.newViewers!);
    patch.byte(ADD);
    patch.number(entry.index);
    patch.string(entry.key!);
    patch.number(replica.id);
    patch.share(start, entry.newViewers!, this);
  }

  private sendChanges(entry: Entry): void {
    const { patch, writer } = this;
    const start = patch.offset;
    writer.begin(entry.id);
    entry.read(writer);
    if (entry.touched !== 0) entry.replica?.update(entry, patch, entry.touched & this.replicated, writer.hasBegun);
    entry.isListed = false;
    entry.touched = 0;
    patch.share(start, entry.viewers);
  }

  private sendWhole(entry: Entry): void {
    const { patch, writer } = this;
    const start = patch.offset;
    writer.begin(entry.id);
    for (const field of this.direct) {
      const value = (entry as unknown as Record<string, Primitive | undefined>)[field.name];
      if (value !== undefined) writer.write(field, value);
    }
    entry.replica!.writeWhole(patch, writer.hasBegun);
    patch.share(start, entry.newViewers!);
    for (const viewer of entry.newViewers!) entry.viewers.push(viewer);
    entry.newViewers = undefined;
  }

  private create(entry: Entry): StructReplica {
    entry.index = this.indexes.take();
    entry.key ??= entry.index.toString(36);
    entry.replica = new StructReplica(this.layout, this.ids, entry.traffic);
    entry.id = entry.replica.id;
    // `sendChanges` then fills the replica. It has no viewers yet, so those bytes go to nobody.
    entry.touch();
    return entry.replica;
  }

  private dispose(entry: Entry): void {
    entry.replica!.release();
    entry.replica = undefined;
    this.indexes.release(entry.index);
    entry.onUnseen();
  }
}
