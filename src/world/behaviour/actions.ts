import type { Action, Shape } from "../../fsm/index.js";
import { hurtOf, shootingOf, strikeOf } from "../combat/blows.js";
import type { Effect } from "../effects/effects.js";
import type { Pool } from "../entities/pool.js";
import { isStunned, slow, stun } from "../movement/pace.js";
import { Actor } from "./actor.js";
import { alertOf, exchangeOf, sendOf, spawnOf, travelOf } from "./messages.js";
import { OPTIONS } from "./options.js";

/** An action whose form is known to the type checker. */
type Taking<S extends Shape> = { takes: S; run: Extract<Action, { takes: Shape }>["run"] };

function action<const S extends Shape, Argument>(takes: S, act: (actor: Actor, argument: Argument) => void): Taking<S> {
  return { takes, run: (self, argument) => act(self.owner, argument) };
}

/** Its names were checked at load, so it does without the checks that `Actor` makes for code. */
function effect<const S extends Shape, Argument>(
  takes: S,
  make: (pool: Pool, id: number, argument: Argument) => Effect | undefined,
): Taking<S> {
  return action(takes, ({ pool, id }, argument: Argument) => {
    // The owner in a machine test has no pool.
    const made = pool && make(pool, id, argument);
    if (made) pool.context.enqueue(made);
  });
}

/** An effect that a stun prevents. */
function blow<const S extends Shape, Argument>(
  takes: S,
  make: (pool: Pool, id: number, argument: Argument) => Effect,
): Taking<S> {
  return effect(takes, (pool, id, argument: Argument) =>
    isStunned(pool.body(id)) ? undefined : make(pool, id, argument),
  );
}

const ACTIONS = {
  stop: action("nothing", (actor) => actor.stop()),
  turn: action("nothing", (actor) => actor.turn()),
  faceTarget: action("nothing", (actor) => actor.faceTarget()),
  turnTo: action("number", (actor, angle: number) => actor.turnTo(angle)),
  showTo: action("string", (actor, audience: never) => actor.showTo(audience)),
  respawn: action("nothing", (actor) => actor.respawn()),
  walk: action("number", (actor, speed: number) => actor.walk(speed)),
  move: action("number", (actor, speed: number) => actor.move(speed)),
  brake: action("number", (actor, deceleration: number) => actor.brake(deceleration)),
  jump: action("number", (actor, speed: number) => actor.jump(speed)),
  drop: action("nothing", (actor) => actor.drop()),
  patrol: action("number", (actor, speed: number) => actor.patrol(speed)),
  goHome: action("number", (actor, speed: number) => actor.goHome(speed)),
  goToCall: action("number", (actor, speed: number) => actor.goToCall(speed)),
  chase: action("number", (actor, speed: number) => actor.chase(speed)),
  flee: action("number", (actor, speed: number) => actor.flee(speed)),
  strike: blow(OPTIONS.strike, strikeOf),
  shoot: blow(OPTIONS.shoot, shootingOf),
  hurt: effect(OPTIONS.hurt, hurtOf),
  alert: effect(OPTIONS.alert, alertOf),
  spawn: effect(OPTIONS.spawn, spawnOf),
  follow: action("number", (actor, speed: number) => actor.follow(speed)),
  moveTo: action(OPTIONS.moveTo, (actor, goal: never) => actor.moveToUnchecked(goal)),
  despawn: action("nothing", (actor) => actor.despawn()),
  send: effect(OPTIONS.send, sendOf),
  exchange: effect(OPTIONS.exchange, exchangeOf),
  travel: effect(OPTIONS.travel, travelOf),
  setTarget: action("number", (actor, ref: number) => actor.setTarget(ref)),
  velocity: action(OPTIONS.velocity, (actor, velocity: never) => actor.velocityUnchecked(velocity)),
  slow: action("number", ({ pool, id }, factor: number) => pool && slow(pool.movement, pool.body(id), factor)),
  stun: action("nothing", ({ pool, id }) => pool && stun(pool.body(id))),
  teleport: action("reference", (actor, place: never) => actor.teleport(place)),
  setHome: action("nothing", (actor) => actor.setHome()),
  team: action("name", (actor, name: string) => {
    actor.team = name;
  }),
  lock: action("nothing", (actor) => actor.lock()),
  unlock: action("nothing", (actor) => actor.unlock()),
  close: action("nothing", (actor) => actor.close()),
  reset: action("nothing", (actor) => actor.reset()),
};

/** What a game's machines can do. Speeds are in pixels a second. */
export const worldActions: Record<string, Action> = ACTIONS;

/** The form of each one's argument, from which a game in TypeScript gets its types. */
export type WorldShapes = { [Name in keyof typeof ACTIONS]: (typeof ACTIONS)[Name]["takes"] };

/** An action of the game's own code, which also tells the world that it ran. */
export function reportingRuns(name: string, own: Action): Action {
  const act = typeof own === "function" ? own : own.run.bind(own);
  const run: typeof act = (self, argument) => {
    if (self.owner instanceof Actor) self.owner.noteAction(name);
    return act(self, argument);
  };
  return typeof own === "function" ? run : { takes: own.takes, run };
}
