import type { Model } from "../../fsm/internal.js";
import type { Refs } from "../../inspect/index.js";
import type { WorldView } from "../../world/internal.js";
import { Slots } from "../description/slots.js";

const slots = new WeakMap<Model, Set<string>>();

/** The refs of a world, for an inspector to name. */
export function refsOf(worldOf: () => WorldView): Refs {
  return {
    slotsOf({ model }) {
      if (!slots.has(model)) for (const [one, found] of new Slots(worldOf()).refs()) slots.set(one, found);
      return slots.get(model) ?? new Set();
    },
    referent(ref) {
      const entity = Number.isInteger(ref) ? worldOf().byRef(ref) : undefined;
      if (!entity) return { ref };
      return { ref, entity: entity.name, title: entity.title === entity.name ? undefined : entity.title };
    },
  };
}
