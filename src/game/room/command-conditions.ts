import {
  CALCULATIONS,
  constantNode,
  isNumeric,
  type Model,
  type Node,
  NUMBER,
  type State,
  type Variable,
} from "../../fsm/internal.js";
import type { ConditionSubject, PublicExpression } from "../../protocol/internal.js";

type Models = { me: Model; match?: Model };

const all = (...values: PublicExpression[]): PublicExpression => ({ call: "min", values });
const any = (...values: PublicExpression[]): PublicExpression => ({ call: "max", values: [0, ...values] });
const not = (value: PublicExpression): PublicExpression => ({ call: "==", values: [0, value] });

/**
 * For each command of a class, a condition that is false only while no transition can take it. A test of a hidden
 * value or of the command's own fields is left out, since it could give away a secret, such as the answer to a quiz.
 */
export function commandConditions(commands: string[], models: Models): Record<string, PublicExpression> {
  const entries = commands.flatMap((name) => {
    const of = models.me.triggers.has(name) ? "me" : "match";
    return models[of]?.triggers.has(name) ? [[name, new ConditionWriter(models, of, name).write()]] : [];
  });
  return Object.fromEntries(entries);
}

class ConditionWriter {
  private readonly model: Model;

  constructor(
    private readonly models: Models,
    private readonly of: ConditionSubject,
    private readonly command: string,
  ) {
    this.model = models[of]!;
  }

  write(): PublicExpression {
    const trigger = this.model.triggers.get(this.command)!;
    // A buffered command may be taken by a later state.
    if (trigger.bufferSeconds > 0) return 1;
    const takers = this.model.states
      .flatMap((state) => [...state.any, ...state.transitions])
      .filter((transition) => transition.trigger === trigger);
    return any(
      ...takers.map(({ source, condition }) =>
        all(
          // A client never sees an instant state active.
          source.instant || !source.parent ? 1 : this.isActive(this.of, source),
          condition?.node ? this.mayBe(true, condition.node) : 1,
        ),
      ),
    );
  }

  /** Holds unless public values show that `node` is not `wanted`. */
  private mayBe(wanted: boolean, node: Node): PublicExpression {
    if (node.kind === "not") return this.mayBe(!wanted, node.values[0]);
    if (node.kind === "binary" && ["&&", "||"].includes(node.operator)) {
      const needsBoth = (node.operator === "&&") === wanted;
      return (needsBoth ? all : any)(...node.values.map((side) => this.mayBe(wanted, side)));
    }
    const value = this.expression(node);
    if (value === undefined) return 1;
    return wanted ? value : not(value);
  }

  /** Undefined if it reads anything that is not public. */
  private expression(node: Node): PublicExpression | undefined {
    if (!isNumeric(node.type)) return undefined;
    switch (node.kind) {
      case "constant":
        return node.value as number;
      case "variable":
        return this.variable(node.variable);
      case "in":
        return this.isActive(this.of, node.state);
      case "negate":
        return this.call("-", [constantNode(NUMBER, 0), ...node.values]);
      case "binary":
        return this.call(node.operator, node.values);
      case "function":
        return this.call(node.name, node.values);
      default:
        return undefined;
    }
  }

  private call(call: string, nodes: Node[]): PublicExpression | undefined {
    const values = nodes.flatMap((node) => this.expression(node) ?? []);
    return Object.hasOwn(CALCULATIONS, call) && values.length === nodes.length ? { call, values } : undefined;
  }

  private variable(variable: Variable): PublicExpression | undefined {
    const { of, model } = this;
    if (variable.name === (of === "me" ? "ref" : `${this.command}.player`) && model.params.has(variable.name))
      return "ref";
    const input = model.inputs.find((candidate) => candidate.variable === variable);
    if (!input) return this.param(of, variable.name);
    const [first, second] = input.names;
    if (input.form === ".") return this.param("match", second);
    if (input.form === "in") return this.isActive("match", this.models.match!.statesByName.get(second)!);
    return input.form === "team" && of === "me" ? { team: first } : undefined;
  }

  private param(of: ConditionSubject, param: string): PublicExpression | undefined {
    const { params, synced } = this.models[of]!;
    const scope = synced.get(params.get(param)!);
    // The match has no owner.
    return scope && (of === "me" || scope !== "owner") ? { of, param } : undefined;
  }

  private isActive(of: ConditionSubject, state: State): PublicExpression {
    const leaves = this.models[of]!.states.filter((other) => other.isLeaf && state.contains(other));
    return { of, leaves: leaves.map(({ name }) => name) };
  }
}
