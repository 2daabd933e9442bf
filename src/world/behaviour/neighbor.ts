import type { Value } from "../../fsm/index.js";
import { Entity } from "../entities/entity.js";
import type { Pool } from "../entities/pool.js";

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
  readonly #pool: Pool;
  readonly #id: number;

  /** @internal */
  constructor(pool: Pool, id: number, x: number, y: number) {
    this.ref = pool.body(id).ref;
    this.kind = pool.kind.name;
    this.team = pool.context.teams[pool.teams.of(id)];
    this.x = x;
    this.y = y;
    this.#pool = pool;
    this.#id = id;
  }

  /** Reads one of its params. Undefined if its kind has no such param. */
  get(param: string): Value | undefined {
    const value = new Entity(this.#pool, this.#id).param(param);
    if (value === undefined) this.#pool.context.names?.checkParam(param);
    return value;
  }

  /** Whether it is in a state. False if its kind has no such state. */
  in(state: string): boolean {
    const { population } = this.#pool;
    if (population.machine.model.statesByName.has(state)) return population.in(this.#id, state);
    this.#pool.context.names?.checkState(state);
    return false;
  }
}
