// One five-state sentry in three libraries, each written as its own users would, with the same behaviour tick for tick.
import { assign, createActor, setup } from "xstate";
import { type GameEntity, State, StateMachine } from "yuka";
import { defineMachine, Population } from "../../src/fsm/index.js";

export interface Sentries {
  set(id: number, hp: number, distance: number): void;
  step(): void;
  state(id: number): string;
}

const [SIGHT, REACH, IDLE_TICKS, PATROL_TICKS] = [200, 40, 60, 120];

const machine = defineMachine({
  id: "sentry",
  params: { hp: 100, distance: 1000 },
  tuning: { sight: SIGHT, reach: REACH },
  any: [{ to: "dead", when: "hp <= 0" }],
  states: {
    idle: {
      transitions: [
        { to: "chase", when: "distance < sight" },
        { to: "patrol", after: "2s" },
      ],
    },
    patrol: {
      transitions: [
        { to: "chase", when: "distance < sight" },
        { to: "idle", after: "4s" },
      ],
    },
    chase: {
      transitions: [
        { to: "attack", when: "distance < reach" },
        { to: "idle", when: "distance >= sight" },
      ],
    },
    attack: { transitions: [{ to: "chase", when: "distance >= reach" }] },
    dead: { transitions: [{ to: "idle", when: "hp > 0" }] },
  },
});

export function tickstate(count: number): Sentries {
  const sentries = new Population(machine, { tickRate: 30 });
  for (let id = 0; id < count; id++) sentries.spawn();
  return {
    set(id, hp, distance) {
      sentries.set(id, "hp", hp);
      sentries.set(id, "distance", distance);
    },
    step: () => sentries.step(),
    state: (id) => sentries.states(id)[0],
  };
}

/** Not a GameEntity, whose matrices and vectors would only slow Yuka down here. */
class Owner {
  hp = 100;
  distance = 1000;
  ticks = 0;
  state = "idle";
  readonly machine = new StateMachine(this as unknown as GameEntity);

  go(state: string) {
    this.ticks = 0;
    this.state = state;
    this.machine.changeTo(state);
  }
}

type Entity = GameEntity & Owner;
class Mortal extends State<Entity> {
  override execute(sentry: Entity) {
    if (sentry.hp <= 0 && sentry.state !== "dead") sentry.go("dead");
  }
}
class Idle extends State<Entity> {
  override execute(sentry: Entity) {
    if (sentry.distance < SIGHT) sentry.go("chase");
    else if (++sentry.ticks >= IDLE_TICKS) sentry.go("patrol");
  }
}
class Patrol extends State<Entity> {
  override execute(sentry: Entity) {
    if (sentry.distance < SIGHT) sentry.go("chase");
    else if (++sentry.ticks >= PATROL_TICKS) sentry.go("idle");
  }
}
class Chase extends State<Entity> {
  override execute(sentry: Entity) {
    if (sentry.distance < REACH) sentry.go("attack");
    else if (sentry.distance >= SIGHT) sentry.go("idle");
  }
}
class Attack extends State<Entity> {
  override execute(sentry: Entity) {
    if (sentry.distance >= REACH) sentry.go("chase");
  }
}
class Dead extends State<Entity> {
  override execute(sentry: Entity) {
    if (sentry.hp > 0) sentry.go("idle");
  }
}

export function yuka(count: number): Sentries {
  const states = Object.entries({
    idle: new Idle(),
    patrol: new Patrol(),
    chase: new Chase(),
    attack: new Attack(),
    dead: new Dead(),
  });
  const mortal = new Mortal();
  const owners = Array.from({ length: count }, () => {
    const owner = new Owner();
    for (const [name, state] of states) owner.machine.add(name, state);
    owner.machine.globalState = mortal;
    owner.go("idle");
    return owner;
  });
  return {
    set(id, hp, distance) {
      owners[id].hp = hp;
      owners[id].distance = distance;
    },
    step() {
      for (let id = 0; id < count; id++) owners[id].machine.update();
    },
    state: (id) => owners[id].state,
  };
}

interface Senses {
  hp: number;
  distance: number;
}

const dies = { target: "dead", guard: "isDead" } as const;
const chart = setup({
  types: {
    context: {} as { senses: Senses; enteredAt: number },
    events: {} as { type: "tick"; tick: number },
    input: {} as Senses,
  },
  actions: { noteEntry: assign({ enteredAt: ({ event }) => event.tick ?? 0 }) },
  guards: {
    isDead: ({ context }) => context.senses.hp <= 0,
    isAlive: ({ context }) => context.senses.hp > 0,
    sees: ({ context }) => context.senses.distance < SIGHT,
    lostSight: ({ context }) => context.senses.distance >= SIGHT,
    inReach: ({ context }) => context.senses.distance < REACH,
    outOfReach: ({ context }) => context.senses.distance >= REACH,
    rested: ({ context, event }) => event.tick - context.enteredAt >= IDLE_TICKS,
    tired: ({ context, event }) => event.tick - context.enteredAt >= PATROL_TICKS,
  },
}).createMachine({
  context: ({ input }) => ({ senses: input, enteredAt: 0 }),
  initial: "idle",
  states: {
    idle: {
      entry: "noteEntry",
      on: { tick: [dies, { target: "chase", guard: "sees" }, { target: "patrol", guard: "rested" }] },
    },
    patrol: {
      entry: "noteEntry",
      on: { tick: [dies, { target: "chase", guard: "sees" }, { target: "idle", guard: "tired" }] },
    },
    chase: { on: { tick: [dies, { target: "attack", guard: "inReach" }, { target: "idle", guard: "lostSight" }] } },
    attack: { on: { tick: [dies, { target: "chase", guard: "outOfReach" }] } },
    dead: { on: { tick: { target: "idle", guard: "isAlive" } } },
  },
});

export function xstate(count: number): Sentries {
  const senses = Array.from({ length: count }, () => ({ hp: 100, distance: 1000 }));
  const actors = senses.map((input) => createActor(chart, { input }).start());
  let tick = 0;
  return {
    set(id, hp, distance) {
      Object.assign(senses[id], { hp, distance });
    },
    step() {
      const event = { type: "tick", tick: ++tick } as const;
      for (const actor of actors) actor.send(event);
    },
    state: (id) => actors[id].getSnapshot().value,
  };
}
