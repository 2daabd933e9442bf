import { Entry, type Recipient, type ViewedMap } from "../../sync/internal.js";
import type { Player } from "../../world/internal.js";

/** The whole state of a player, for its own client to predict from. */
export class SyncedCheckpoint extends Entry {
  words: Int32Array = new Int32Array(0);
  /** Set by whatever the client cannot have predicted. */
  isStale = true;

  constructor(
    map: ViewedMap,
    private readonly player: Player,
  ) {
    super(map, player.entity.name);
  }

  send(viewer: Recipient): void {
    this.words = this.player.save();
    this.isStale = false;
    this.touch();
    if (this.viewers.length === 0) this.map.add(viewer, this);
  }
}
