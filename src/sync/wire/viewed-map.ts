import { Metadata, OPERATION, type Schema } from "@colyseus/schema";
import { Bytes } from "./bytes.js";
import { type Ids, Pool } from "./ids.js";
import { layoutOf, type StructLayout } from "./layout.js";
import { type Replica, replicaOf } from "./replica.js";

const { ADD, CLEAR, DELETE } = OPERATION;
const ROOT_ID = 0;

/** Each entry's bytes are written here once, and copied to all who need them. */
const scratch = new Bytes(4096);

/** One entry of a viewed map. A subclass has the fields of the map's type as plain properties. */
export abstract class Entry {
  readonly viewers: View[] = [];
  /* The rest belongs to the map. */
  replica: Replica | undefined = undefined;
  index = -1;
  isTouched = false;
  mark = 0;
  /** Those who get it whole in this patch. */
  newViewers: View[] | undefined = undefined;

  constructor(
    readonly map: ViewedMap,
    /** Undefined for any key that no other entry has. */
    public key: string | undefined,
    /** Whether it is named on the wire many times a second. */
    readonly isBusy = false,
  ) {}

  /** Call when a field may have changed. */
  touch(): void {
    if (this.isTouched) return;
    this.isTouched = true;
    this.map.touched.push(this);
  }

  /** Called when nobody sees it any more. */
  onUnseen(): void {}
}

/** What one client sees of a map. */
export class View {
  /** What it was last shown with `show`. */
  shown: Entry[] = [];
  /** The indexes of those that leave it in this patch. */
  readonly removed: number[] = [];
  hasChanged = false;
  /** Whether its client has been given the map itself. */
  hasMap = false;

  constructor(
    /** Its client's next patch. */
    readonly out: Bytes,
  ) {}
}

/** A map in the root of a state, of which each client sees a part. What changes is encoded once, however many see it. */
export class ViewedMap {
  readonly touched: Entry[] = [];
  private readonly field: number;
  private readonly layout: StructLayout;
  private readonly id: number;
  private readonly indexes: Pool;
  private readonly changedViews: View[] = [];
  private readonly arriving: Entry[] = [];
  private readonly leaving: Entry[] = [];
  private marks = 0;

  constructor(
    root: new () => Schema,
    name: string,
    private readonly ids: Ids,
  ) {
    const types = Metadata.getFields(root);
    this.field = Object.keys(types).indexOf(name);
    this.layout = layoutOf(types[name].map);
    this.id = ids.poolFor({ form: "map", of: this.layout }, true).take();
    let count = 0;
    this.indexes = new Pool(() => count++);
  }

  /** An entry may be added to a view or removed from it once before each `flush`. */
  add(view: View, entry: Entry): void {
    if (!entry.newViewers) this.arriving.push(entry);
    (entry.newViewers ??= []).push(view);
    this.noteChange(view);
  }

  remove(view: View, entry: Entry): void {
    this.forget(view, entry);
    view.removed.push(entry.index);
    this.noteChange(view);
  }

  /** The same for a client that has gone. It writes nothing. */
  forget(view: View, entry: Entry): void {
    const { viewers } = entry;
    const last = viewers.pop()!;
    if (last !== view) viewers[viewers.indexOf(view)] = last;
    if (viewers.length === 0) this.leaving.push(entry);
  }

  /** Adds and removes what makes `entries` all that the view is shown. It keeps the array. */
  show(view: View, entries: Entry[]): void {
    const [held, kept] = [++this.marks, ++this.marks];
    for (const entry of view.shown) entry.mark = held;
    for (const entry of entries) {
      if (entry.mark !== held) this.add(view, entry);
      entry.mark = kept;
    }
    for (const entry of view.shown) if (entry.mark === held) this.remove(view, entry);
    view.shown = entries;
  }

  /** Forgets all that the view was shown. */
  close(view: View): void {
    for (const entry of view.shown) this.forget(view, entry);
    view.shown = [];
  }

  /** Gives a client the map with nothing in it, whatever its decoder had before. */
  writeEmpty(view: View): void {
    this.introduce(view);
    view.out.switchTo(this.id);
    view.out.byte(CLEAR);
  }

  /** Adds to each client's patch. */
  flush(): void {
    const { touched, changedViews, arriving, leaving } = this;
    for (const entry of touched) this.sendChanges(entry);
    // Each view that changes is switched to the map once, for all its removals and additions.
    for (const view of changedViews) this.sendRemovals(view);
    for (const entry of arriving) this.sendAddition(entry);
    for (const entry of arriving) this.sendWhole(entry);
    for (const entry of leaving) if (entry.viewers.length === 0 && entry.replica) this.dispose(entry);
    // Setting a length is slow, even to what it was.
    for (const list of [touched, changedViews, arriving, leaving]) if (list.length > 0) list.length = 0;
  }

  private noteChange(view: View): void {
    if (!view.hasChanged) this.changedViews.push(view);
    view.hasChanged = true;
  }

  private sendChanges(entry: Entry): void {
    entry.isTouched = false;
    scratch.offset = 0;
    entry.replica?.update(entry, scratch);
    if (scratch.offset > 0) for (const { out } of entry.viewers) out.append(scratch);
  }

  private sendRemovals(view: View): void {
    const { out, removed } = view;
    view.hasChanged = false;
    if (!view.hasMap) this.introduce(view);
    out.switchTo(this.id);
    while (removed.length > 0) {
      out.byte(DELETE);
      out.number(removed.pop()!);
    }
  }

  private sendAddition(entry: Entry): void {
    const replica = entry.replica ?? this.create(entry);
    scratch.offset = 0;
    scratch.byte(ADD);
    scratch.number(entry.index);
    scratch.string(entry.key!);
    scratch.number(replica.id);
    for (const { out } of entry.newViewers!) out.append(scratch);
  }

  private sendWhole(entry: Entry): void {
    scratch.offset = 0;
    entry.replica!.writeWhole(scratch);
    for (const view of entry.newViewers!) {
      view.out.append(scratch);
      entry.viewers.push(view);
    }
    entry.newViewers = undefined;
  }

  private introduce(view: View): void {
    view.hasMap = true;
    view.out.switchTo(ROOT_ID);
    view.out.byte(ADD | this.field);
    view.out.number(this.id);
  }

  private create(entry: Entry): Replica {
    entry.index = this.indexes.take();
    entry.key ??= entry.index.toString(36);
    entry.replica = replicaOf(this.layout, this.ids, entry, entry.isBusy);
    scratch.offset = 0;
    entry.replica.update(entry, scratch);
    return entry.replica;
  }

  private dispose(entry: Entry): void {
    entry.replica!.release();
    entry.replica = undefined;
    this.indexes.release(entry.index);
    entry.onUnseen();
  }
}
