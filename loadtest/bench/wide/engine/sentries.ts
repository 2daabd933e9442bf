// One five-state sentry in three libraries and by hand, each written as its own users would, with the same behaviour tick for tick.
import { assign, createActor, setup } from "xstate";
import { type GameEntity, State, StateMachine } from "yuka";
import { defineMachine, type MachineDefinition, Population, type Self } from "../../../../src/fsm/index.js";

export interface Sentries {
  set(id: number, hp: number, distance: number): void;
  get(id: number): number;
  step(): void;
  state(id: number): string;
}

const [SIGHT, REACH, EARSHOT, IDLE_TICKS, PATROL_TICKS] = [200, 40, 500, 60, 120];

/** With `regions` it also has a mood. With `update` it counts its ticks. With `guard`, code says what it sees. */
export type Variant = "plain" | "regions" | "update" | "guard";

const describe = (state: string, isWary: boolean, age: number) => `${state} ${isWary} ${age}`;

function definitionOf(variant: Variant): MachineDefinition {
  const sees = variant === "guard" ? "sees()" : "distance < sight";
  const duty = {
    any: [{ to: "dead", when: "hp <= 0" }],
    states: {
      idle: {
        transitions: [
          { to: "chase", when: sees },
          { to: "patrol", after: "2s" },
        ],
      },
      patrol: {
        transitions: [
          { to: "chase", when: sees },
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
  };
  const mood = {
    states: {
      calm: { transitions: [{ to: "wary", when: `distance < ${EARSHOT}` }] },
      wary: { transitions: [{ to: "calm", when: `distance >= ${EARSHOT}` }] },
    },
  };
  return {
    id: "sentry",
    params: { hp: 100, distance: 1000, ...(variant === "update" && { age: 0 }) },
    tuning: { sight: SIGHT, reach: REACH },
    ...(variant === "regions" ? { regions: { duty, mood } } : duty),
    ...(variant === "update" && { update: [{ set: { age: "age + 1" } }] }),
  };
}

export function tickstate(count: number, variant: Variant): Sentries {
  const guards = { sees: (self: Self) => (self.get("distance") as number) < SIGHT };
  const sentries = new Population(defineMachine(definitionOf(variant), { guards }), { tickRate: 30 });
  for (let id = 0; id < count; id++) sentries.spawn();
  return {
    set(id, hp, distance) {
      sentries.set(id, "hp", hp);
      sentries.set(id, "distance", distance);
    },
    get: (id) => sentries.get(id, "distance") as number,
    step: () => sentries.step(),
    state(id) {
      const [state, mood] = sentries.states(id);
      return describe(state, mood === "wary", variant === "update" ? (sentries.get(id, "age") as number) : 0);
    },
  };
}

const STATES = ["idle", "patrol", "chase", "attack", "dead"];
const [IDLE, PATROL, CHASE, ATTACK, DEAD] = STATES.keys();

function nextState({ state, hp, distance, ticks }: Record<"state" | "hp" | "distance" | "ticks", number>): number {
  if (hp <= 0) return DEAD;
  switch (state) {
    case IDLE:
      return distance < SIGHT ? CHASE : ticks >= IDLE_TICKS ? PATROL : IDLE;
    case PATROL:
      return distance < SIGHT ? CHASE : ticks >= PATROL_TICKS ? IDLE : PATROL;
    case CHASE:
      return distance < REACH ? ATTACK : distance >= SIGHT ? IDLE : CHASE;
    case ATTACK:
      return distance >= REACH ? CHASE : ATTACK;
    default:
      return IDLE;
  }
}

export function byHand(count: number, variant: Variant): Sentries {
  const all = Array.from({ length: count }, () => ({
    hp: 100,
    distance: 1000,
    state: IDLE,
    ticks: 0,
    age: 0,
    isWary: false,
  }));
  return {
    set(id, hp, distance) {
      all[id].hp = hp;
      all[id].distance = distance;
    },
    get: (id) => all[id].distance,
    step() {
      for (const one of all) {
        one.ticks++;
        const next = nextState(one);
        if (next !== one.state) one.ticks = 0;
        one.state = next;
        if (variant === "regions") one.isWary = one.distance < EARSHOT;
        if (variant === "update") one.age++;
      }
    },
    state: (id) => describe(STATES[all[id].state], all[id].isWary, all[id].age),
  };
}

/** Not a GameEntity, whose matrices and vectors would only slow Yuka down here. */
class Owner {
  hp = 100;
  distance = 1000;
  ticks = 0;
  age = 0;
  state = "idle";
  mood: StateMachine<GameEntity> | undefined;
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
class Calm extends State<Entity> {
  override execute(sentry: Entity) {
    if (sentry.distance < EARSHOT) sentry.mood!.changeTo("wary");
  }
}
class Wary extends State<Entity> {
  override execute(sentry: Entity) {
    if (sentry.distance >= EARSHOT) sentry.mood!.changeTo("calm");
  }
}

export function yuka(count: number, variant: Variant): Sentries {
  const states = Object.entries({
    idle: new Idle(),
    patrol: new Patrol(),
    chase: new Chase(),
    attack: new Attack(),
    dead: new Dead(),
  });
  const [mortal, calm, wary] = [new Mortal(), new Calm(), new Wary()];
  const owners = Array.from({ length: count }, () => {
    const owner = new Owner();
    for (const [name, state] of states) owner.machine.add(name, state);
    owner.machine.globalState = mortal;
    owner.go("idle");
    if (variant === "regions")
      owner.mood = new StateMachine(owner as Entity as GameEntity).add("calm", calm).add("wary", wary).changeTo("calm");
    return owner;
  });
  return {
    set(id, hp, distance) {
      owners[id].hp = hp;
      owners[id].distance = distance;
    },
    get: (id) => owners[id].distance,
    step() {
      for (const owner of owners) {
        owner.machine.update();
        owner.mood?.update();
        if (variant === "update") owner.age++;
      }
    },
    state: (id) => describe(owners[id].state, owners[id].mood?.currentState === wary, owners[id].age),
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
    get: (id) => senses[id].distance,
    step() {
      const event = { type: "tick", tick: ++tick } as const;
      for (const actor of actors) actor.send(event);
    },
    state: (id) => describe(actors[id].getSnapshot().value, false, 0),
  };
}
