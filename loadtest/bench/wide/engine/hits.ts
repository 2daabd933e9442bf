// A fighter that is hit with a damage and a source, remembers its worst enemy, and staggers under a heavy blow.
import { assign, createActor, setup } from "xstate";
import { type GameEntity, State, StateMachine, type Telegram } from "yuka";
import { defineMachine, Population } from "../../../../src/fsm/index.js";

export interface Fighters {
  fire(id: number, damage: number, source: number): void;
  /** Tickstate takes its triggers here. The others take each at once. */
  step?(): void;
  state(id: number): string;
}

const HEAVY = 800;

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

export function tickstateHits(count: number): Fighters {
  const fighters = new Population(machine);
  for (let id = 0; id < count; id++) fighters.spawn();
  // A firing is copied, so one object serves them all.
  const fields = { damage: 0, source: 0 };
  const fire = (id: number, damage: number, source: number) => {
    fields.damage = damage;
    fields.source = source;
    fighters.fire(id, "hit", fields);
  };
  return {
    fire,
    step: () => fighters.step(),
    state: (id) => `${fighters.states(id)[0]} ${fighters.get(id, "worst")} ${fighters.get(id, "enemy")}`,
  };
}

export function hitsByHand(count: number): Fighters {
  const all = Array.from({ length: count }, () => ({ state: "fighting", worst: 0, enemy: 0 }));
  return {
    fire(id, damage, source) {
      const one = all[id];
      if (one.state === "staggered") {
        one.state = "fighting";
        one.worst = 0;
      } else if (damage >= HEAVY) one.state = "staggered";
      else if (damage > one.worst) {
        one.worst = damage;
        one.enemy = source;
      }
    },
    state: (id) => `${all[id].state} ${all[id].worst} ${all[id].enemy}`,
  };
}

type Fighter = GameEntity & { worst: number; enemy: number; machine: StateMachine<GameEntity> };

class Fighting extends State<Fighter> {
  override onMessage(fighter: Fighter, { data }: Telegram) {
    const { damage, source } = data as Record<string, number>;
    if (damage >= HEAVY) fighter.machine.changeTo("staggered");
    else if (damage > fighter.worst) {
      fighter.worst = damage;
      fighter.enemy = source;
    }
    return true;
  }
}
class Staggered extends State<Fighter> {
  override onMessage(fighter: Fighter) {
    fighter.worst = 0;
    fighter.machine.changeTo("fighting");
    return true;
  }
}

export function yukaHits(count: number): Fighters {
  const [fighting, staggered] = [new Fighting(), new Staggered()];
  const all = Array.from({ length: count }, () => {
    const fighter = { worst: 0, enemy: 0 } as Fighter;
    fighter.machine = new StateMachine<GameEntity>(fighter).add("fighting", fighting).add("staggered", staggered);
    fighter.machine.changeTo("fighting");
    return fighter;
  });
  return {
    fire: (id, damage, source) =>
      all[id].machine.handleMessage({ message: "hit", data: { damage, source } } as Telegram),
    state(id) {
      const { machine, worst, enemy } = all[id];
      return `${machine.currentState === fighting ? "fighting" : "staggered"} ${worst} ${enemy}`;
    },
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

export function xstateHits(count: number): Fighters {
  const actors = Array.from({ length: count }, () => createActor(chart).start());
  return {
    fire: (id, damage, source) => actors[id].send({ type: "hit", damage, source }),
    state(id) {
      const { value, context } = actors[id].getSnapshot();
      return `${value} ${context.worst} ${context.enemy}`;
    },
  };
}
