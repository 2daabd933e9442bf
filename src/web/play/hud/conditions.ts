import type { Game } from "../../../client/index.js";
import { CALCULATIONS } from "../../../fsm/internal.js";
import type { PublicExpression } from "../../../protocol/internal.js";

/** False only if the server is sure to refuse the command, whatever its fields. */
export function mayBeTaken(game: Game, command: string): boolean {
  const { conditions } = game.info.kinds.find(({ name }) => name === game.me.kind)!;
  return evaluate(game, conditions![command]) !== 0;
}

function evaluate(game: Game, expression: PublicExpression): number {
  if (typeof expression === "number") return expression;
  if (expression === "ref") return game.me.ref;
  if ("team" in expression) return Number(game.me.team === expression.team);
  if ("call" in expression)
    return Number(CALCULATIONS[expression.call](...expression.values.map((value) => evaluate(game, value))));
  const { states, params } = expression.of === "me" ? game.predicted : game.match!;
  if ("param" in expression) return Number(params[expression.param]);
  return Number(states.some((state) => expression.leaves.includes(state)));
}
