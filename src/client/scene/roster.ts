import {
  activeStates,
  type Entity,
  type GameState,
  type StateChange,
  StateReader,
  syncedParams,
} from "../../protocol/index.js";
import type { EntityState } from "../../world/index.js";
import { displacement } from "../../world/internal.js";
import { Timeline } from "./timeline.js";

/** An entity has entered a leaf state. */
export interface Transition extends StateChange {
  /** The entity, as in `Game.entities`. */
  entity: EntityState;
}

/** A player as the whole room knows it, in view or not. */
export type PlayerView = Pick<EntityState, "id" | "ref" | "name" | "kind" | "team" | "params">;

/** The match's active leaf states and synced params. */
export interface MatchView extends Pick<EntityState, "states" | "params"> {
  /** For each of `states`, the tick in which it was entered. */
  since: number[];
}

export interface TrackedEntity {
  entity: EntityState;
  wire: Entity;
  reader: StateReader;
  timeline: Timeline;
  /** Whether the last patch had synced params for it. */
  hadParams: boolean;
}

/** The entities in view, the players of the room and the match, as of the last patch. */
export class Roster {
  readonly entities = new Map<string, EntityState>();
  readonly known = new Map<string, TrackedEntity>();
  readonly players = new Map<string, PlayerView>();
  match: MatchView | undefined;

  constructor(private readonly ownId: string) {}

  get own(): TrackedEntity | undefined {
    return this.known.get(this.ownId);
  }

  /** Reads a patch, and returns the transitions since the last one, in order. */
  update(state: GameState): Transition[] {
    this.updatePlayers(state);
    this.updateMatch(state);
    return this.updateEntities(state);
  }

  private updatePlayers({ players, entities, own, kinds, teams }: GameState): void {
    players?.forEach((wire, id) => {
      const params = syncedParams(kinds, wire, entities?.get(id), own?.get(id));
      const player = {
        id,
        ref: wire.ref,
        name: wire.name,
        kind: kinds[wire.kind].name,
        team: teams![wire.team],
        params,
      };
      this.players.set(id, Object.assign(this.players.get(id) ?? {}, player));
    });
    for (const id of this.players.keys()) if (!players?.has(id)) this.players.delete(id);
  }

  private updateMatch({ match, kinds }: GameState): void {
    if (!match) {
      this.match = undefined;
      return;
    }
    const leaves = activeStates(kinds, match);
    this.match = Object.assign(this.match ?? {}, {
      states: leaves.map(({ name }) => name),
      since: leaves.map(({ since }) => since),
      params: syncedParams(kinds, match),
    });
  }

  private updateEntities({ entities: wires, own, kinds, teams, tick, tickRate }: GameState): Transition[] {
    const transitions: Transition[] = [];
    // A schema's array is a proxy, which is slow to index.
    const teamNames = [...(teams ?? [])];
    wires?.forEach((wire, id) => {
      let known = this.known.get(id);
      const isNew = known?.wire !== wire;
      if (!known || isNew) {
        // After a reconnect the schema objects are new, but the caller's entity objects must stay the same.
        // A crash undoes up to a second, so the same ref may now belong to an entity of another kind.
        const isSame = known?.entity.ref === wire.ref && known?.entity.kind === kinds[wire.kind].name;
        const kept = isSame ? known!.entity : undefined;
        const entity = kept ?? {
          id,
          ref: wire.ref!,
          name: id,
          kind: kinds[wire.kind].name,
          team: "",
          x: 0,
          y: 0,
          facing: 1,
          hp: 0,
          states: [],
          params: {},
        };
        known = { entity, wire, reader: new StateReader(kinds, wire), timeline: new Timeline(), hadParams: false };
        this.known.set(id, known);
        this.entities.set(id, entity);
      }
      const { entity, reader, timeline } = known;
      const before = reader.states;
      for (const change of reader.read()) transitions.push({ entity, ...change });
      const { states } = reader;
      if (isNew || states !== before) entity.states = states.map(({ name }) => name);
      const ownParams = own?.get(id);
      const hasParams = wire.params !== undefined || wire.data !== undefined || ownParams !== undefined;
      if (isNew || hasParams || known.hadParams) entity.params = syncedParams(kinds, wire, ownParams);
      known.hadParams = hasParams;
      const { movedAt, facing, aim = 0, heading = 0, teleports = 0 } = wire;
      const x = (entity.x = wire.x + displacement(wire.vx, movedAt, tick, tickRate));
      const y = (entity.y = wire.y + displacement(wire.vy ?? 0, movedAt, tick, tickRate));
      entity.name = this.players.get(id)?.name ?? id;
      entity.team = teamNames[wire.team ?? 0];
      entity.facing = facing;
      entity.hp = wire.hp;
      timeline.add({ tick, x, y, facing, aim, heading, teleports, states });
    });
    for (const id of this.known.keys()) {
      if (wires?.has(id) || id === this.ownId) continue;
      this.known.delete(id);
      this.entities.delete(id);
    }
    return transitions.sort((a, b) => a.tick - b.tick);
  }
}
