import type { Action, Shape } from "../../fsm/index.js";
import { hurtOf, shootingOf, strikeOf } from "../combat/blows.js";
import type { Effect } from "../effects/effects.js";
import type { Pool } from "../entities/pool.js";
import { isStunned, slow, stun } from "../movement/pace.js";
import { Actor } from "./actor.js";
import { alertOf, exchangeOf, sendOf, spawnOf, travelOf } from "./messages.js";

function action<Argument>(takes: Shape, act: (actor: Actor, argument: Argument) => void): Action {
  return { takes, run: (self, argument) => act(self.owner, argument) };
}

/** Its names were checked at load, so it does without the checks that `Actor` makes for code. */
function effect<Argument>(
  takes: Shape,
  make: (pool: Pool, id: number, argument: Argument) => Effect | undefined,
): Action {
  return action(takes, ({ pool, id }, argument: Argument) => {
    // The owner in a machine test has no pool.
    const made = pool && make(pool, id, argument);
    if (made) pool.context.enqueue(made);
  });
}

/** An effect that a stun prevents. */
function blow<Argument>(takes: Shape, make: (pool: Pool, id: number, argument: Argument) => Effect): Action {
  return effect(takes, (pool, id, argument: Argument) =>
    isStunned(pool.body(id)) ? undefined : make(pool, id, argument),
  );
}

const SPAWN: Shape = {
  kind: "name",
  count: "number?",
  dx: "number?",
  dy: "number?",
  at: "reference?",
  params: "values?",
};
/** `check` sees to it that there is a `kind`, or else `damage` and `range`. */
const SHOOT: Shape = {
  damage: "number?",
  speed: "number",
  range: "number?",
  effect: "string?",
  angle: "reference?",
  kind: "name?",
  params: "values?",
};
const SEND: Shape = { to: "recipients", trigger: "string", with: "values?" };
const MOVE_TO: Shape = { x: "number?", y: "number?", place: "reference?", speed: "number" };
const VELOCITY: Shape = { x: "number?", y: "number?", angle: "number?", speed: "number?" };

/** What a game's machines can do. Speeds are in pixels a second. */
export const worldActions: Record<string, Action> = {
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
  strike: blow(
    {
      damage: "number",
      reach: "number",
      around: "boolean?",
      through: "boolean?",
      effect: "string?",
      angle: "reference?",
    },
    strikeOf,
  ),
  shoot: blow(SHOOT, shootingOf),
  hurt: effect({ to: "recipients", damage: "number", effect: "string?" }, hurtOf),
  alert: effect({ trigger: "string", radius: "number" }, alertOf),
  spawn: effect(SPAWN, spawnOf),
  follow: action("number", (actor, speed: number) => actor.follow(speed)),
  moveTo: action(MOVE_TO, (actor, goal: never) => actor.moveTo(goal)),
  despawn: action("nothing", (actor) => actor.despawn()),
  send: effect(SEND, sendOf),
  exchange: effect({ with: "number", give: "amounts?", take: "amounts?" }, exchangeOf),
  travel: effect({ map: "name", at: "name?", instance: "reference?" }, travelOf),
  setTarget: action("number", (actor, ref: number) => actor.setTarget(ref)),
  velocity: action(VELOCITY, (actor, velocity: never) => actor.velocity(velocity)),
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

/** An action of the game's own code, which also tells the world that it ran. */
export function reportingRuns(name: string, own: Action): Action {
  const act = typeof own === "function" ? own : own.run.bind(own);
  const run: typeof act = (self, argument) => {
    if (self.owner instanceof Actor) self.owner.noteAction(name);
    return act(self, argument);
  };
  return typeof own === "function" ? run : { takes: own.takes, run };
}
