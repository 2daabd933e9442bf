import { Metadata, OPERATION, type Schema } from "@colyseus/schema";
import { difference, exclude, include, includeDiffering, includes, isEmpty, isSame } from "../bit-set.js";
import { type DirectField, FieldWriter } from "./field-writer.js";
import type { Primitive } from "./bytes.js";
import { type Ids, IdPool, Traffic } from "./ids.js";
import { ALL_FIELDS, layoutOf, type StructLayout } from "./layout.js";
import { type Audience, NOBODY, type Patch, type Recipient } from "./patch.js";
import { StructReplica } from "./replica.js";

const { ADD, CLEAR, DELETE } = OPERATION;
const ROOT_ID = 0;
const NO_ID = -1;

/** One entry of a viewed map. A subclass has the fields of the map's type as plain properties. */
export abstract class Entry {
  /* Only the map writes these fields. */
  /** Those who had it after the last patch. Entries may share one. */
  viewers = NOBODY;
  /** Those who are to have it after the next, if they may be others. */
  nextViewers: Audience | undefined = undefined;
  /** Of the fields that are not direct. It is made when one of them is first touched. */
  replica: StructReplica | undefined = undefined;
  /** Its id on the wire, while somebody has it. */
  id = NO_ID;
  index = -1;
  /** The bits of the fields that may have changed. */
  touched = 0;
  /** Whether it is listed for the next `flush`. */
  isListed = false;

  constructor(
    readonly map: ViewedMap,
    /** If undefined, the map makes up a unique key. */
    public key: string | undefined,
    readonly traffic = Traffic.Low,
  ) {}

  /** The bits of the fields that may have a value. */
  get fieldsInUse(): number {
    return ALL_FIELDS;
  }

  isSeenBy({ index }: Recipient): boolean {
    return includes(this.nextViewers ?? this.viewers, index);
  }

  /** Call when fields may have changed. `bitsOf` gives their bits. With none, it is only asked to `read`. */
  touch(fields = this.fieldsInUse): void {
    if (!this.isListed) this.map.touched.push(this);
    this.isListed = true;
    this.touched |= fields;
  }

  /** Called as a touched entry is encoded. It brings its map's direct fields up to date, and writes those that change. */
  read(_out: FieldWriter): void {}

  /** Called when nobody sees it any more. */
  onUnseen(): void {}
}

function bitsOutside({ names }: StructLayout, direct: DirectField[]): number {
  const isDirect = (index: number) => direct.some((field) => field.index === index);
  return names.reduce((bits, _, index) => (isDirect(index) ? bits : bits | (1 << index)), 0);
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
  /** The entries that have `nextViewers`. */
  private moving: Entry[] = [];
  private readonly scratch: Audience = [];

  constructor(
    root: new () => Schema,
    name: string,
    private readonly ids: Ids,
    private readonly patch: Patch,
    /** Replicas keep no copy of these, so an entry that has no others needs no replica. */
    private readonly direct: DirectField[] = [],
  ) {
    this.writer = new FieldWriter(patch);
    const types = Metadata.getFields(root);
    this.field = Object.keys(types).indexOf(name);
    this.layout = layoutOf(types[name].map);
    this.replicated = bitsOutside(this.layout, direct);
    this.id = ids.poolFor({ form: "map", of: this.layout }, Traffic.High).take();
    let count = 0;
    this.indexes = new IdPool(() => count++);
  }

  add(viewer: Recipient, entry: Entry): void {
    if (!entry.isSeenBy(viewer)) include(this.nextViewersOf(entry), viewer.index);
  }

  remove(viewer: Recipient, entry: Entry): void {
    exclude(this.nextViewersOf(entry), viewer.index);
  }

  /** The entry keeps `viewers`. */
  setViewers(entry: Entry, viewers: Audience): void {
    if (!entry.nextViewers && isSame(viewers, entry.viewers)) return;
    if (!entry.nextViewers) this.moving.push(entry);
    entry.nextViewers = viewers;
  }

  viewersOf(entry: Entry): Recipient[] {
    return this.patch.membersOf(entry.nextViewers ?? entry.viewers);
  }

  /** For a viewer that has gone. It writes nothing. */
  forget(viewer: Recipient, entry: Entry): void {
    if (!entry.isSeenBy(viewer) && !includes(entry.viewers, viewer.index)) return;
    entry.viewers = difference(entry.viewers, viewer.alone, []);
    this.remove(viewer, entry);
  }

  /** Gives a client the map with nothing in it, whatever its decoder had before. */
  sendEmpty(viewer: Recipient): void {
    this.select(viewer.alone);
    const start = this.patch.offset;
    this.patch.byte(CLEAR);
    this.patch.share(start, viewer.alone);
  }

  /** Completes this map's part of the patch. */
  flush(): void {
    const { moving, touched } = this;
    if (moving.length > 0) this.sendComingsAndGoings();
    // Sending the changes fills the replicas of new entries. Whole entries come last, so that a new viewer is not also sent
    // the changes.
    for (const entry of touched) this.sendChanges(entry);
    for (const entry of moving) this.sendWhole(entry);
    for (const entry of moving) this.settle(entry);
    if (touched.length > 0) this.touched = [];
    if (moving.length > 0) this.moving = [];
  }

  private nextViewersOf(entry: Entry): Audience {
    if (!entry.nextViewers) this.moving.push(entry);
    return (entry.nextViewers ??= entry.viewers.slice());
  }

  private sendComingsAndGoings(): void {
    const { moving } = this;
    const concerned: Audience = [];
    for (const { viewers, nextViewers } of moving) includeDiffering(viewers, nextViewers!, concerned);
    this.select(concerned);
    for (const entry of moving) this.sendRemoval(entry);
    for (const entry of moving) this.sendAddition(entry);
  }

  /** Selects this map in the decoders of an audience. */
  private select(audience: Readonly<Audience>): void {
    const { patch } = this;
    const strangers: Audience = [];
    for (const viewer of patch.membersOf(audience)) {
      if ((viewer.knownMaps & (1 << this.field)) === 0) include(strangers, viewer.index);
      viewer.knownMaps |= 1 << this.field;
    }
    let start = patch.offset;
    if (strangers.length > 0) {
      patch.switchTo(ROOT_ID);
      patch.byte(ADD | this.field);
      patch.number(this.id);
      patch.share(start, strangers);
      start = patch.offset;
    }
    patch.switchTo(this.id);
    patch.share(start, audience);
  }

  private sendRemoval(entry: Entry): void {
    const { patch } = this;
    const leaving = difference(entry.viewers, entry.nextViewers!, this.scratch);
    if (isEmpty(leaving)) return;
    const start = patch.offset;
    patch.byte(DELETE);
    patch.number(entry.index);
    patch.share(start, leaving);
    entry.viewers = difference(entry.viewers, leaving, []);
  }

  private sendAddition(entry: Entry): void {
    const { patch } = this;
    const arriving = difference(entry.nextViewers!, entry.viewers, this.scratch);
    if (isEmpty(arriving)) return;
    if (entry.id === NO_ID) this.create(entry);
    const start = patch.offset;
    patch.byte(ADD);
    patch.number(entry.index);
    patch.string(entry.key!);
    patch.number(entry.id);
    patch.share(start, arriving);
  }

  private sendChanges(entry: Entry): void {
    const { patch, writer } = this;
    const start = patch.offset;
    writer.begin(entry.id);
    entry.read(writer);
    const fields = entry.touched & this.replicated;
    if (fields !== 0 && entry.id !== NO_ID) {
      entry.replica ??= new StructReplica(this.layout, this.ids, entry.id);
      entry.replica.update(entry, patch, fields, writer.hasBegun);
    }
    entry.isListed = false;
    entry.touched = 0;
    if (isEmpty(entry.viewers)) patch.offset = start;
    else patch.share(start, entry.viewers);
  }

  private sendWhole(entry: Entry): void {
    const { patch, writer } = this;
    const arriving = difference(entry.nextViewers!, entry.viewers, this.scratch);
    if (isEmpty(arriving)) return;
    const start = patch.offset;
    writer.begin(entry.id);
    for (const field of this.direct) {
      const value = (entry as unknown as Record<string, Primitive | undefined>)[field.name];
      if (value !== undefined) writer.write(field, value);
    }
    entry.replica?.writeWhole(patch, writer.hasBegun);
    patch.share(start, arriving);
  }

  private create(entry: Entry): void {
    entry.index = this.indexes.take();
    entry.key ??= entry.index.toString(36);
    entry.id = this.ids.poolFor(this.layout, entry.traffic).take();
    // `sendChanges` then fills the replica. It has no viewers yet, so those bytes go to nobody.
    entry.touch();
  }

  private settle(entry: Entry): void {
    entry.viewers = this.patch.kept(entry.nextViewers!);
    entry.nextViewers = undefined;
    if (entry.id === NO_ID || !isEmpty(entry.viewers)) return;
    this.ids.releaseAfterPatch(this.ids.poolFor(this.layout, entry.traffic), entry.id);
    entry.id = NO_ID;
    entry.replica?.release();
    entry.replica = undefined;
    this.indexes.release(entry.index);
    entry.onUnseen();
  }
}
