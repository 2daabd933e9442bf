import { CALCULATIONS, constantNode, defaultOf, isNumeric, isScalar, type Node, NUMBER } from "../../fsm/internal.js";
import { type RecordType, someNode, type State, toPlain, type Variable } from "../../fsm/internal.js";
import { type ConditionSubject, isInequality, type PublicExpression } from "../../protocol/internal.js";
import type { PublicValues } from "./public-values.js";

const all = (...values: PublicExpression[]): PublicExpression => ({ call: "all", values });
const any = (...values: PublicExpression[]): PublicExpression => ({ call: "any", values });
const not = (value: PublicExpression): PublicExpression => ({ call: "==", values: [0, value] });

/**
 * A condition that is false only while no transition can take the command. A test of a hidden value is left out. So is
 * one that could give away what to fill in, such as the answer to a quiz. `menus` are the fields whose constants are no
 * secret.
 */
export function commandCondition(known: PublicValues, menus: Set<string>): PublicExpression {
  return new ConditionWriter(known, menus).write();
}

class ConditionWriter {
  constructor(
    private readonly known: PublicValues,
    private readonly menus: Set<string>,
  ) {}

  write(): PublicExpression {
    const { trigger, takers, of } = this.known;
    // A buffered command may be taken by a later state.
    if (trigger.bufferSeconds > 0) return 1;
    return any(
      ...takers.map(({ source, condition }) =>
        all(
          // A client never sees an instant state active.
          source.instant || !source.parent ? 1 : this.isActive(of, source),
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
    const value = this.isSecret(node) ? undefined : this.expression(node);
    if (value === undefined) return 1;
    return wanted ? value : not(value);
  }

  /** A field may be a key, be bounded by public amounts, or be compared with its sender or with the items of its menu. */
  private isSecret(test: Node): boolean {
    const { known } = this;
    const isConstant = ({ kind }: Node) => kind === "constant" || kind === "literal";
    if (test.values.some((side) => this.menus.has(known.fieldOf(side)!)) && test.values.some(isConstant)) return false;
    if (someNode(test, (node) => this.isGuessTest(node))) return true;
    if (!this.readsField(test)) return false;
    if (test.kind !== "binary") return true;
    if (!isInequality(test.operator)) return !test.values.some((side) => known.isSender(side));
    return someNode(test, (node) => node.kind === "constant" && node.value !== 0 && node.value !== 1);
  }

  /** Other than as the key of something. */
  private readsField(node: Node): boolean {
    const isLookup = node.kind === "element" || (node.kind === "collection" && node.name === "has");
    const parts = isLookup && node.values[0].kind !== "literal" ? [node.values[0]] : node.values;
    return this.known.fieldOf(node) !== undefined || parts.some((part) => this.readsField(part));
  }

  /** Whether it compares constant text with a param in which some trigger's field is kept. */
  private isGuessTest({ values }: Node): boolean {
    const hasText = (node: Node) =>
      node.kind === "literal" || (node.kind === "constant" && node.type.kind === "text" && node.value !== "");
    const keepsField = (variable: Variable) =>
      this.known.model.uses.some(
        ({ node, change }) =>
          change?.target.kind === "variable" &&
          change.target.variable === variable &&
          someNode(node, (part) => part.kind === "variable" && part.variable.isField),
      );
    return values.some(hasText) && values.some((side) => side.kind === "variable" && keepsField(side.variable));
  }

  /** Undefined if it reads anything that is not public. */
  private expression(node: Node): PublicExpression | undefined {
    const { known } = this;
    const [field, table, param] = [known.fieldOf(node), known.tableOf(node), known.paramOf(node)];
    if (known.isSender(node)) return "ref";
    if (field !== undefined) return { field };
    if (table !== undefined) return { table };
    if (param) return param;
    const [first, second] = node.values;
    switch (node.kind) {
      case "constant":
        if (isNumeric(node.type)) return Number.isFinite(node.value) ? (node.value as number) : undefined;
        return { value: toPlain(node.type, node.value) };
      case "literal":
        return node.type.kind === "list" && node.values.every(({ kind }) => kind === "constant")
          ? { value: node.values.map((element) => (element as Node & { value: string }).value) }
          : undefined;
      case "variable":
        return this.input(node.variable);
      case "in":
        return this.isActive(known.of, node.state);
      case "negate":
        return this.call("-", [constantNode(NUMBER, 0), first]);
      case "binary":
        return isScalar(first.type) ? this.calculation(node.operator, node.values) : undefined;
      case "function":
        return this.calculation(node.name, node.values);
      case "collection":
        return node.name === "size" || (node.name === "has" && isScalar(second.type))
          ? this.call(node.name, node.values)
          : undefined;
      case "element": {
        const { type } = first;
        const absent = type.kind === "map" && !type.table ? [constantNode(type.of, defaultOf(type.of))] : [];
        return this.call("at", [first, second, ...absent]);
      }
      case "field": {
        const record = this.expression(first);
        const { name } = (first.type as RecordType).fields[node.index];
        return record && { call: "at", values: [record, { value: name }] };
      }
      default:
        return undefined;
    }
  }

  private calculation(name: string, nodes: Node[]): PublicExpression | undefined {
    return Object.hasOwn(CALCULATIONS, name) ? this.call(name, nodes) : undefined;
  }

  private call(call: string, nodes: Node[]): PublicExpression | undefined {
    const values = nodes.flatMap((node) => this.expression(node) ?? []);
    return values.length === nodes.length ? { call, values } : undefined;
  }

  private input(variable: Variable): PublicExpression | undefined {
    const { known } = this;
    const input = known.inputOf(variable);
    if (input?.form === "in") {
      // A state of another map's match is never active here.
      const state = known.models.match?.statesByName.get(input.names[1]);
      return state ? this.isActive("match", state) : 0;
    }
    return input?.form === "team" && known.of === "me" ? { team: input.names[0] } : undefined;
  }

  private isActive(of: ConditionSubject, state: State): PublicExpression {
    const leaves = this.known.models[of]!.states.filter((other) => other.isLeaf && state.contains(other));
    return { of, leaves: leaves.map(({ name }) => name) };
  }
}
