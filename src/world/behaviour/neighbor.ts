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
    const value = this.#entity.param(param);
    if (value === undefined) this.#entity.pool.context.names?.checkParam(param);
    return value;
  }

  /** Whether it is in a state. False if its kind has no such state. */
  in(state: string): boolean {
    const { population, id } = this.#entity;
    if (population.machine.model.statesByName.has(state)) return population.in(id, state);
    this.#entity.pool.context.names?.checkState(state);
    return false;
  }
}
