/** A map that notes which of its keys change, so that its replica need not compare them all. */
export class TrackedMap<Item> extends Map<string, Item> {
  /** Undefined while it has no replica. */
  changed: Set<string> | undefined = undefined;

  override set(key: string, item: Item): this {
    this.changed?.add(key);
    return super.set(key, item);
  }

  override delete(key: string): boolean {
    this.changed?.add(key);
    return super.delete(key);
  }
}
