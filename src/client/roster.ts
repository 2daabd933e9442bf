import { type Entity, type GameState, type StateChange, StateReader } from "../protocol/index.js";
import type { EntityState } from "../world/index.js";
import { travel } from "../world/internal.js";
import { Timeline } from "./timeline.js";

export interface Transition extends StateChange {
  entity: EntityState;
}

export interface Known {
  entity: EntityState;
  wire: Entity;
  reader: StateReader;
  timeline: Timeline;
}

/** The entities in view, by name, as of the last patch. */
export class Roster {
  readonly entities = new Map<string, EntityState>();
  readonly known = new Map<string, Known>();

  constructor(private readonly ownId: string) {}

  /** Returns what they entered since the last patch, in order. */
  update({ entities: wires, kinds, tick, tickRate }: GameState): Transition[] {
    const transitions: Transition[] = [];
    wires?.forEach((wire, id) => {
      let known = this.known.get(id);
      if (known?.wire !== wire) {
        // After a reconnect the schema objects are new, and whoever holds the entity should not notice.
        const kept = known && known.entity.ref === wire.ref ? known.entity : undefined;
        const entity = kept ?? {
          id,
          ref: wire.ref,
          name: id,
          team: "",
          params: {},
          kind: kinds[wire.kind].name,
          x: 0,
          y: 0,
          facing: 1,
          hp: 0,
          states: [],
        };
        known = { entity, wire, reader: new StateReader(kinds, wire), timeline: new Timeline() };
        this.known.set(id, known);
        this.entities.set(id, entity);
      }
      const { entity, reader, timeline } = known;
      for (const change of reader.read()) transitions.push({ entity, ...change });
      entity.x = wire.x + travel(wire.vx, wire.movedAt, tick, tickRate);
      entity.y = wire.y;
      entity.facing = wire.facing;
      entity.hp = wire.hp;
      entity.states = reader.states.map(({ name }) => name);
      const { x, y, facing } = entity;
      timeline.add({ tick, x, y, facing, teleports: wire.teleports ?? 0, states: reader.states });
    });
    for (const id of this.known.keys()) {
      if (wires?.has(id) || id === this.ownId) continue;
      this.known.delete(id);
      this.entities.delete(id);
    }
    return transitions.sort((a, b) => a.tick - b.tick);
  }
}
