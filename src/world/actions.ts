import type { Action, Shape } from "../fsm/index.js";
import type { Actor } from "./actor.js";

function action<Argument>(takes: Shape, act: (actor: Actor, argument: Argument) => void): Action {
  return { takes, run: (self, argument) => act(self.owner, argument) };
}

/** What every game's machines can do. Speeds are in pixels a second. */
export const worldActions: Record<string, Action> = {
  stop: action("nothing", (actor) => actor.stop()),
  turn: action("nothing", (actor) => actor.turn()),
  faceTarget: action("nothing", (actor) => actor.faceTarget()),
  respawn: action("nothing", (actor) => actor.respawn()),
  walk: action("number", (actor, speed: number) => actor.walk(speed)),
  move: action("number", (actor, speed: number) => actor.move(speed)),
  brake: action("number", (actor, deceleration: number) => actor.brake(deceleration)),
  jump: action("number", (actor, speed: number) => actor.jump(speed)),
  patrol: action("number", (actor, speed: number) => actor.patrol(speed)),
  goHome: action("number", (actor, speed: number) => actor.goHome(speed)),
  goToCall: action("number", (actor, speed: number) => actor.goToCall(speed)),
  chase: action("number", (actor, speed: number) => actor.chase(speed)),
  flee: action("number", (actor, speed: number) => actor.flee(speed)),
  strike: action({ damage: "number", reach: "number", around: "boolean?", effect: "string?" }, (actor, strike: never) =>
    actor.strike(strike),
  ),
  shoot: action({ damage: "number", speed: "number", range: "number", effect: "string?" }, (actor, shot: never) =>
    actor.shoot(shot),
  ),
  alert: action({ trigger: "string", radius: "number" }, (actor, alert: never) => actor.alert(alert)),
};
