import { Encoder, type Schema, StateView } from "@colyseus/schema";

/**
 * With views, a state that outgrows the encoder's buffer corrupts clients without a warning. This holds a view of
 * several thousand entities; pages that are never written cost nothing. It must be set before any room exists.
 */
Encoder.BUFFER_SIZE = Math.max(Encoder.BUFFER_SIZE, 512 * 1024);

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

/** Who sees what. Only what somebody sees has a schema object. */
export class Interest<Key, Item extends Schema> {
  private readonly shared = new Map<Key, Shared<Item>>();
  /** For each view, the round in which it was last shown each key. */
  private readonly views = new Map<StateView, Map<Key, number>>();
  private readonly unseen: Key[] = [];
  private round = 0;

  constructor(private readonly options: InterestOptions<Key, Item>) {}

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

  forget(view: StateView): void {
    for (const key of this.views.get(view)?.keys() ?? []) this.release(key);
    this.views.delete(view);
  }

  /** Call after each patch, so that the views have first been told of what left them. */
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
