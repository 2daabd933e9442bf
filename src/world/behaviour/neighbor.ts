import type { Value } from "../../fsm/index.js";
import type { Entity } from "../entities/entity.js";

/** Another entity, as `near` lists it. It is good until the action returns. */
export class Neighbor {
  readonly ref: number;
  readonly kind: string;
  readonly team: string;
  readonly x: number;
  readonly y: number;
  readonly #entity: Entity;

  /** @internal */
  constructor(entity: Entity) {
    ({ ref: this.ref, kind: this.kind, team: this.team, x: this.x, y: this.y } = entity);
    this.#entity = entity;
  }

  /** Undefined if its kind has no such param. */
  get(param: string): Value | undefined {
    return this.#entity.param(param);
  }

  /** False if its kind has no such state. */
  in(state: string): boolean {
    const { population, id } = this.#entity;
    return population.machine.model.statesByName.has(state) && population.in(id, state);
  }
}
