import type { Value } from "../../fsm/index.js";
import type { Entity } from "../entities/entity.js";

/** Another entity, as `near` lists it. It is valid only until the action returns. */
export class Neighbor {
  /** Its ref, which `send`, `setTarget` and `teleport` take. */
  readonly ref: number;
  /** The name of its kind. */
  readonly kind: string;
  /** The name of its team. */
  readonly team: string;
  /** The x of its feet, in pixels. */
  readonly x: number;
  /** The y of its feet, in pixels. */
  readonly y: number;
  readonly #entity: Entity;

  /** @internal */
  constructor(entity: Entity) {
    ({ ref: this.ref, kind: this.kind, team: this.team, x: this.x, y: this.y } = entity);
    this.#entity = entity;
  }

  /** Reads one of its params. Undefined if its kind has no such param. */
  get(param: string): Value | undefined {
    return this.#entity.param(param);
  }

  /** Whether it is in a state. False if its kind has no such state. */
  in(state: string): boolean {
    const { population, id } = this.#entity;
    return population.machine.model.statesByName.has(state) && population.in(id, state);
  }
}
