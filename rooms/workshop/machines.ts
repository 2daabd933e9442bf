import { defineMachine, type Self } from "tickstate/fsm";

export interface Body {
  x: number;
  y: number;
}

/** What a golem's machine is given as its owner. */
export interface Golem extends Body {
  master?: Body;
}

const STEP = 4;

/** Declared as data, with one action. A blow must be wound up for half a second, and dazes those it hits. */
export const smith = defineMachine(
  {
    id: "smith",
    params: { moveX: 0, moveY: 0, hammer: false, cancel: false, forged: 0, bruises: 0 },
    sync: { bruises: "view" },
    triggers: [{ hit: { damage: 0 } }],
    any: [{ to: "dazed", on: "hit", reenter: true, do: [{ set: { bruises: "bruises + hit.damage" } }] }],
    states: {
      free: {
        transitions: [{ to: "windup", when: "hammer" }],
        states: {
          standing: { transitions: [{ to: "walking", when: "moveX != 0 or moveY != 0" }] },
          walking: {
            physics: [{ walk: { x: "moveX", y: "moveY" } }],
            transitions: [{ to: "standing", when: "moveX == 0 and moveY == 0" }],
          },
        },
      },
      windup: {
        transitions: [
          { to: "strike", when: "not hammer and not cancel", after: "0.5s" },
          { to: "free", when: "not hammer" },
        ],
      },
      strike: { enter: [{ set: { forged: "forged + 1" } }], transitions: [{ to: "free", after: "0.2s" }] },
      dazed: { transitions: [{ to: "free", after: "1s" }] },
    },
  },
  {
    actions: {
      walk: {
        takes: { x: "number", y: "number" },
        run({ owner }: { owner: Body }, { x, y }: Body) {
          owner.x += x * STEP;
          owner.y += y * STEP;
        },
      },
    },
  },
);

/** A class: each golem has its own count, which starts afresh at every entry. */
class Following {
  steps = 0;

  onUpdate({ owner }: Pick<Self, "owner">) {
    const { master } = owner as Golem;
    if (!master || ++this.steps > 60) return "resting" as const;
    owner.x += Math.sign(master.x - owner.x);
    owner.y += Math.sign(master.y - owner.y);
  }
}

/** An object, shared by all golems. */
const waiting = { onUpdate: ({ owner }: { owner: Golem }) => (owner.master ? ("following" as const) : undefined) };

export const golem = defineMachine(
  {
    id: "golem",
    states: {
      waiting: { behaviour: "waiting" },
      following: { behaviour: "following" },
      resting: { transitions: [{ to: "waiting", after: "1s..2s" }] },
    },
  },
  { behaviours: { waiting, following: Following } },
);
