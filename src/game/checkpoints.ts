import type { StateView } from "@colyseus/schema";
import { Checkpoint, type GameState } from "../protocol/index.js";
import type { Player } from "../world/internal.js";

/** Sends one client the whole state of its own player, to predict from. */
export class CheckpointWriter {
  /** Set by whatever the client cannot have predicted. */
  isDirty = true;
  private schema: Checkpoint | undefined;
  /** The same words, which are much quicker to compare than the schema array. */
  private sent: Int32Array = new Int32Array(0);

  constructor(
    private readonly player: Player,
    private readonly state: GameState,
    private readonly view: StateView,
  ) {}

  write(): void {
    const saved = this.player.save();
    if (this.schema && this.sent.length === saved.length) {
      const { words } = this.schema;
      for (let i = 0; i < saved.length; i++) if (saved[i] !== this.sent[i]) words[i] = saved[i];
    } else {
      this.schema = new Checkpoint();
      this.schema.words.push(...saved);
      this.state.checkpoints.set(this.player.entity.name, this.schema);
      this.view.add(this.schema);
    }
    this.sent = saved;
    this.isDirty = false;
  }

  withdraw(): void {
    if (this.schema) this.state.checkpoints.delete(this.player.entity.name);
    this.schema = undefined;
    this.isDirty = true;
  }
}
