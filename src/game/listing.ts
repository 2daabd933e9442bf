import type { StateView } from "@colyseus/schema";
import { type GameState, Params, PlayerInfo } from "../protocol/index.js";
import type { StateMirror } from "../sync/index.js";
import type { Entity } from "../world/internal.js";

/** What is sent of a player beside its entity: its line in the room's list, and the params for its own client alone. */
export class Listing {
  private readonly info: PlayerInfo;
  private readonly stopInfo: () => void;
  private stopOwn: (() => void) | undefined;

  constructor(
    private readonly entity: Entity,
    private readonly state: GameState,
    private readonly mirror: StateMirror,
  ) {
    const { ref, title, herd, teamIndex } = entity;
    this.info = new PlayerInfo({ ref, name: title, kind: herd.kindIndex, team: teamIndex });
    this.stopInfo = mirror.trackParams(entity.population, entity.id, "room", this.info);
    state.players?.set(entity.name, this.info);
  }

  /** Before a patch. `view` is its client's, while that is connected. */
  update(view: StateView | undefined): void {
    const { name, population, id, teamIndex } = this.entity;
    if (this.info.team !== teamIndex) this.info.team = teamIndex;
    const { synced } = population.machine.model;
    if (!view || this.stopOwn || synced.size === 0 || ![...synced.values()].includes("owner")) return;
    const own = new Params();
    this.stopOwn = this.mirror.trackParams(population, id, "owner", own);
    this.state.own.set(name, own);
    view.add(own);
  }

  /** When its client has dropped. They are sent whole once it is back. */
  withdrawOwn(): void {
    if (!this.stopOwn) return;
    this.stopOwn();
    this.stopOwn = undefined;
    this.state.own.delete(this.entity.name);
  }

  remove(): void {
    this.withdrawOwn();
    this.stopInfo();
    this.state.players?.delete(this.entity.name);
  }
}
