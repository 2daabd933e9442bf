import { Encoder, type Schema, StateView } from "@colyseus/schema";

/**
 * With views, a state that outgrows the encoder's buffer corrupts clients without a warning. This holds a view of
 * several thousand entities; pages that are never written cost nothing. It must be set before any room exists.
 */
Encoder.BUFFER_SIZE = Math.max(Encoder.BUFFER_SIZE, 512 * 1024);

/** How an `Interest` makes and removes schema objects. */
export interface InterestOptions<Key, Item> {
  /** Makes the schema object for a key that someone now sees, and puts it in the room's state. */
  create(key: Key): Item;
  /** Takes it out again once nobody does. */
  dispose(key: Key, item: Item): void;
}

interface Shared<Item> {
  item: Item;
  viewers: number;
}

/** Tracks which views hold which keys. A key has a schema object only while some view holds it. */
export class Interest<Key, Item extends Schema> {
  private readonly shared = new Map<Key, Shared<Item>>();
  /** For each view, the round in which it was last shown each key. */
  private readonly views = new Map<StateView, Map<Key, number>>();
  private readonly unseen: Key[] = [];
  private round = 0;

  /** Starts with no views. */
  constructor(private readonly options: InterestOptions<Key, Item>) {}

  /** Whether the view holds this key. */
  sees(view: StateView, key: Key): boolean {
    return this.views.get(view)?.has(key) ?? false;
  }

  /** Makes `keys` all that this view holds. */
  show(view: StateView, keys: Iterable<Key>): void {
    const seen = this.views.get(view) ?? new Map<Key, number>();
    this.views.set(view, seen);
    const round = ++this.round;
    let shown = 0;
    for (const key of keys) {
      const last = seen.get(key);
      if (last === round) continue;
      seen.set(key, round);
      shown++;
      if (last === undefined) view.add(this.acquire(key));
    }
    if (shown === seen.size) return;
    seen.forEach((last, key) => {
      if (last === round) return;
      seen.delete(key);
      view.remove(this.release(key));
    });
  }

  /** Releases all that a view holds. Call it when its client leaves. */
  forget(view: StateView): void {
    for (const key of this.views.get(view)?.keys() ?? []) this.release(key);
    this.views.delete(view);
  }

  /** Disposes of the objects that no view holds. Call it after each patch, which has told clients of their removal. */
  sweep(): void {
    for (const key of this.unseen) {
      const shared = this.shared.get(key);
      if (shared?.viewers !== 0) continue;
      this.shared.delete(key);
      this.options.dispose(key, shared.item);
    }
    this.unseen.length = 0;
  }

  private acquire(key: Key): Item {
    let shared = this.shared.get(key);
    if (!shared) {
      shared = { item: this.options.create(key), viewers: 0 };
      this.shared.set(key, shared);
    }
    shared.viewers++;
    return shared.item;
  }

  private release(key: Key): Item {
    const shared = this.shared.get(key)!;
    if (--shared.viewers === 0) this.unseen.push(key);
    return shared.item;
  }
}
