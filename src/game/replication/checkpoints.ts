import { dataVariablesOf, type Datum, type Model, type Variable } from "../../fsm/internal.js";
import type { Params } from "../../protocol/index.js";
import { Entry, ParamWriter, type Recipient, type ViewedMap } from "../../sync/internal.js";
import type { Player } from "../../world/internal.js";

/** The client reads the rest from the synced params of the same patch. */
function unsyncedData(model: Model): Variable[] {
  return dataVariablesOf(model).filter((variable) => !model.synced.has(variable));
}

/** The whole state of a player, for its own client to predict from. */
export class SyncedCheckpoint extends Entry {
  words: Int32Array = new Int32Array(0);
  data: Params["data"] = undefined;
  edits: number | undefined = undefined;
  /** Set by whatever the client cannot have predicted. */
  isStale = true;
  private readonly writer: ParamWriter;
  private sentData: Datum[] = [];

  constructor(
    map: ViewedMap,
    private readonly player: Player,
  ) {
    super(map, player.entity.name);
    this.writer = new ParamWriter(player.pool.population, 0, unsyncedData, this);
  }

  send(viewer: Recipient): void {
    const [words, data] = [this.player.save(), this.player.saveData()];
    // A client tells a new checkpoint by its words, which an edit in a paused room may leave as they were.
    if (!isSame(data, this.sentData) && isSame(words, this.words)) this.edits = ((this.edits ?? 0) + 1) % 256;
    this.words = words;
    this.sentData = data;
    this.writer.write();
    this.isStale = false;
    this.touch();
    this.map.add(viewer, this);
  }
}

function isSame(one: Int32Array | Datum[], other: ArrayLike<Datum>): boolean {
  return one.length === other.length && one.every((item, index) => item === other[index]);
}
