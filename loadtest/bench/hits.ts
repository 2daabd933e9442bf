// A fighter that is hit with a damage and a source, remembers its worst enemy, and staggers under a heavy blow.
import { assign, createActor, setup } from "xstate";
import { defineMachine, Population } from "../../src/fsm/index.js";
import type { Sentries } from "./sentries.js";

const HEAVY = 800;

/** `set` only queues a blow. Delivering it is part of `step`, and so is timed for both libraries. */
function withQueue(count: number, deliver: (id: number, damage: number, source: number) => void, step: () => void) {
  const blows = new Int32Array(3 * count);
  let end = 0;
  return {
    set(id: number, source: number, damage: number) {
      blows[end] = id;
      blows[end + 1] = damage;
      blows[end + 2] = source;
      end += 3;
    },
    step() {
      for (let at = 0; at < end; at += 3) deliver(blows[at], blows[at + 1], blows[at + 2]);
      end = 0;
      step();
    },
  };
}

const machine = defineMachine({
  id: "fighter",
  params: { worst: 0, enemy: 0 },
  triggers: [{ hit: { damage: 0, source: 0 } }],
  states: {
    fighting: {
      transitions: [
        { on: "hit", when: `hit.damage >= ${HEAVY}`, to: "staggered" },
        { on: "hit", when: "hit.damage > worst", do: [{ set: { worst: "hit.damage", enemy: "hit.source" } }] },
      ],
    },
    staggered: { transitions: [{ on: "hit", to: "fighting", do: [{ set: { worst: 0 } }] }] },
  },
});

export function tickstateHits(count: number): Sentries {
  const fighters = new Population(machine);
  for (let id = 0; id < count; id++) fighters.spawn();
  // A firing is copied, so one object serves them all.
  const fields = { damage: 0, source: 0 };
  const deliver = (id: number, damage: number, source: number) => {
    fields.damage = damage;
    fields.source = source;
    fighters.fire(id, "hit", fields);
  };
  return {
    ...withQueue(count, deliver, () => fighters.step()),
    state: (id) => `${fighters.states(id)[0]} ${fighters.get(id, "worst")} ${fighters.get(id, "enemy")}`,
  };
}

const chart = setup({
  types: {
    context: {} as { worst: number; enemy: number },
    events: {} as { type: "hit"; damage: number; source: number },
  },
}).createMachine({
  context: { worst: 0, enemy: 0 },
  initial: "fighting",
  states: {
    fighting: {
      on: {
        hit: [
          { guard: ({ event }) => event.damage >= HEAVY, target: "staggered" },
          {
            guard: ({ context, event }) => event.damage > context.worst,
            actions: assign(({ event }) => ({ worst: event.damage, enemy: event.source })),
          },
        ],
      },
    },
    staggered: { on: { hit: { target: "fighting", actions: assign({ worst: 0 }) } } },
  },
});

export function xstateHits(count: number): Sentries {
  const actors = Array.from({ length: count }, () => createActor(chart).start());
  const deliver = (id: number, damage: number, source: number) => actors[id].send({ type: "hit", damage, source });
  return {
    ...withQueue(count, deliver, () => {}),
    state(id) {
      const { value, context } = actors[id].getSnapshot();
      return `${value} ${context.worst} ${context.enemy}`;
    },
  };
}
