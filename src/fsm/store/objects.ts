import type { State } from "../define/model.js";
import type { Behaviour } from "../types.js";

type ObjectFields = Record<string, unknown>;

/** A behaviour's data: its own fields, without methods written as arrow functions. */
export function fieldsOf(object: Behaviour): ObjectFields {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => typeof value !== "function"));
}

interface Pooled {
  object: Behaviour;
  initialFields: ObjectFields;
}

/** The per-instance objects of class behaviours, pooled for each state. */
export class BehaviourObjects {
  private readonly held: (Pooled | undefined)[][] = [];
  private readonly spare: Pooled[][] = [];

  of(id: number, state: State): Behaviour {
    return this.held[state.lane][id]!.object;
  }

  acquire(id: number, state: State): void {
    let pooled = this.spare[state.index]?.pop();
    if (pooled) {
      const object = pooled.object as ObjectFields;
      for (const key in object)
        if (!(key in pooled.initialFields) && typeof object[key] !== "function") delete object[key];
      Object.assign(object, pooled.initialFields);
    } else {
      const object = new state.behaviourClass!();
      pooled = { object, initialFields: fieldsOf(object) };
    }
    (this.held[state.lane] ??= [])[id] = pooled;
  }

  release(id: number, state: State): void {
    const pooled = this.held[state.lane]?.[id];
    if (!pooled) return;
    (this.spare[state.index] ??= []).push(pooled);
    this.held[state.lane][id] = undefined;
  }
}
