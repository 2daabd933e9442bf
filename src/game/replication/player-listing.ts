import { type GameState, type Params } from "../../protocol/index.js";
import { PlayerInfo } from "../../protocol/internal.js";
import type { StateMirror } from "../../sync/index.js";
import { Entry, type Recipient, type ViewedMap } from "../../sync/internal.js";
import type { Entity } from "../../world/internal.js";

class OwnParams extends Entry {
  params: Params["params"] = undefined;
  data: Params["data"] = undefined;
}

/** What is sent of a player beside its entity: its entry in `state.players`, and the params for its own client alone. */
export class PlayerListing {
  readonly own: OwnParams;
  private readonly info: PlayerInfo;
  /** A copy of `info.team`, because a schema's getter is slower to read. */
  private team: number;
  private readonly stopInfo: () => void;
  private stopOwn: (() => void) | undefined;

  constructor(
    private readonly entity: Entity,
    private readonly state: GameState,
    private readonly mirror: StateMirror,
    ownMap: ViewedMap,
  ) {
    const { ref, name, title, pool, teamIndex } = entity;
    this.info = new PlayerInfo({ ref, name: title, kind: pool.kindIndex, team: teamIndex });
    this.team = teamIndex;
    this.own = new OwnParams(ownMap, name);
    this.stopInfo = mirror.trackParams(entity.population, entity.id, "room", this.info);
    state.players.set(name, this.info);
  }

  /** Before a patch. `viewer` is its client, while that is connected. */
  update(viewer: Recipient | undefined): void {
    const { population, id, teamIndex } = this.entity;
    if (this.team !== teamIndex) this.info.team = this.team = teamIndex;
    const { synced } = population.machine.model;
    if (!viewer || synced.size === 0 || this.own.isSeenBy(viewer) || ![...synced.values()].includes("owner")) return;
    this.stopOwn ??= this.mirror.trackParams(population, id, "owner", this.own as unknown as Params);
    this.own.map.add(viewer, this.own);
  }

  remove(): void {
    this.stopOwn?.();
    this.stopInfo();
    this.state.players.delete(this.entity.name);
  }
}
